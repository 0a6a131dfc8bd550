package syntax_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"xcheck/codegen/dafny/syntax"
)

const sample = `/* a /* nested */ } */
import opened Shapes
const LIMIT := 10 * SCALE const SCALE: int := 3
type Id(==) type Names = map<string, seq<(int, Id)>>
type Digit = d: int | 0 <= d < LIMIT witness 0
newtype byte = x | 0 <= x < 256
module Shapes {
  datatype Shape<T(==, !new)> = | Dot | Box(w: int, ghost size: T) { function area(): int { 0 } }
  module Deep { function size(): int { 1 } }
}
class Counter { var n: int, m: Digit  constructor () {}  method bump() modifies this { n := this.next(); } function next(): int reads * { n + 1 } }
ghost function {:opaque} pick(x': char, f: (int, int) -> int := (a, b) => a): (r: int)
  requires Named: x' != '}' && @"a""}" != "\"{"
  ensures match Dot { case Dot => true case Box(size, _) => size > 0 }
  ensures r in {1, 2} && |set y | y in {r}| == |{r}|
{ var size := Deep.size(); size + LIMIT }
function size(s: Shape<int>): int { s.size + s.area() } by method { return 1; }
lemma shadows(LIMIT: int) ensures forall SCALE :: SCALE + LIMIT > 0
`

func TestDeclarations(t *testing.T) {
	program := parse(t, "\uFEFF"+strings.ReplaceAll(sample, "\n", "\r\n"))
	var got []string
	for _, d := range program.Decls {
		got = append(got, fmt.Sprint(d.Kind, " ", d.FullName()))
	}
	want := "import Shapes,const LIMIT,const SCALE,abstract type Id,type synonym Names,subset type Digit,newtype byte," +
		"module Shapes,datatype Shapes.Shape,function Shapes.Shape.area,module Shapes.Deep,function Shapes.Deep.size," +
		"class Counter,field Counter.n,field Counter.m,constructor Counter._ctor,method Counter.bump,function Counter.next," +
		"function pick,function size,lemma shadows"
	if diff := cmp.Diff(strings.Split(want, ","), got); diff != "" {
		t.Error(diff)
	}
	pick := program.Lookup(nil, "pick")
	for _, pair := range [][2]string{
		{pick.Params[1].Type.String(), "(int, int) -> int"},
		{pick.Results[0].Name, "r"},
		{pick.Requires()[0].String(), `x' != '}' && @"a""}" != "\"{"`},
		{pick.Ensures()[1].String(), "r in {1, 2} && |set y | y in {r}| == |{r}|"},
		{pick.Body.String(), "{ var size := Deep.size(); size + LIMIT }"},
		{program.Lookup(nil, "size").ByMethod.String(), "{ return 1; }"},
		{program.Lookup(nil, "Names").Type.String(), "map<string, seq<(int, Id)>>"},
		{program.Lookup(nil, "Digit").Constraint.String(), "0 <= d < LIMIT"},
		{program.Lookup(nil, "Box").FullName(), "Shapes.Shape"},
		{fmt.Sprint(program.Lookup(nil, "Shape").TypeParams), "[{T [== !new]}]"},
	} {
		if pair[0] != pair[1] {
			t.Errorf("got %s, want %s", pair[0], pair[1])
		}
	}
}

func TestReach(t *testing.T) {
	program := parse(t, sample)
	for root, want := range map[string]string{
		"pick":         "LIMIT SCALE Shapes.Deep.size Shapes.Shape pick",
		"size":         "Shapes.Shape Shapes.Shape.area size",
		"shadows":      "shadows",
		"Counter.bump": "Counter Counter._ctor Counter.bump Counter.m Counter.n Counter.next Digit LIMIT SCALE",
	} {
		var got []string
		for _, d := range program.Reach(program.Lookup(nil, root)) {
			got = append(got, d.FullName())
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s reaches %v, want %s", root, got, want)
		}
	}
}

func TestLoadFollowsIncludesOnce(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a é.dfy": "include \"b.dfy\"\nconst A := B /* never closed", "b.dfy": "include \"a é.dfy\"\n\nconst B := 1", "broken.dfy": "\nconst := 1",
		"lost.dfy": "include \"b.dfy\"\ninclude \"lib/src/c.dfy\"",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	program, err := syntax.Load(filepath.Join(dir, "a é.dfy"))
	if err != nil {
		t.Fatal(err)
	}
	first, _ := program.Lookup(nil, "B").Span.Lines()
	if path, line := program.Locate(first); len(program.Files) != 2 || filepath.Base(path) != "b.dfy" || line != 3 || strings.Contains(program.Text, "include") {
		t.Errorf("B is at %s:%d of %v", path, line, program.Files)
	}
	if _, err := syntax.Load(filepath.Join(dir, "broken.dfy")); err == nil || !strings.Contains(err.Error(), "broken.dfy:2: expected a name") {
		t.Error(err)
	}
	_, err = syntax.Load(filepath.Join(dir, "lost.dfy"))
	if missing, ok := errors.AsType[*syntax.MissingInclude](err); !ok || missing.Line != 2 || missing.Written != "lib/src/c.dfy" {
		t.Error(err)
	}
}

func TestSanitizeLeavesStringsAlone(t *testing.T) {
	text := `const $café := "$é\u00e9\U{1F600}" // é`
	program := parse(t, text)
	if program.Lookup(nil, syntax.SanitizeName("$café")) == nil || syntax.Restore(program.Text) != text || program.At(3).Unquote() != "$éé😀" {
		t.Error(program.Text)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"const a := " + strings.Repeat("1 + ", 3e4) + "1": "limit of 20000",
		"const a := " + strings.Repeat("!", 3e4) + "b":    "limit of 20000",
		"method m() { x := ; }":                           "expected an expression",
		"const a := (]":                                   "closes nothing",
		"banana":                                          "expected a declaration",
		strings.Repeat("(", syntax.MaxDepth+1):            "limit of 1000",
		"type T = " + strings.Repeat("a<", 2e3):           "limit of 1000",
		strings.Repeat(" ", syntax.MaxSize+1):             "limit of 16 MiB",
	} {
		if _, err := syntax.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: %v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	for line := range strings.Lines(sample) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		program, err := syntax.Parse(text)
		if err != nil {
			return
		}
		for _, d := range program.Reach(program.Decls...) {
			for n := range syntax.All(d.Nodes()...) {
				if n.Span.Start < d.Span.Start || d.Span.End < n.Span.End {
					t.Errorf("%s lies outside %s", n, d.Name)
				}
			}
		}
	})
}

func FuzzParseType(f *testing.F) {
	f.Add("map<string, seq<(int, A.B)>>")
	f.Add("((int, int)) -> () ~> bool")
	f.Fuzz(func(t *testing.T, text string) {
		if first, err := syntax.ParseType(text); err == nil {
			if second, err := syntax.ParseType(first.String()); err != nil || second.String() != first.String() {
				t.Errorf("%s reads back as %v, %v", first, second, err)
			}
		}
	})
}

func parse(t testing.TB, text string) *syntax.Program {
	t.Helper()
	program, err := syntax.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return program
}
