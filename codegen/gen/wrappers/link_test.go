package wrappers

import (
	"strings"
	"testing"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/dafny/tool"
)

const importer = `datatype Line = Line(count: int)
datatype Note = Note(text: string)
function step(n: int): int { n - 1 }
function {:axiom} grow(line: Line): int
  ensures grow(line) > 0
ghost function {:axiom} read(note: Note): int
function use(line: Line): int { step(grow(line)) }
`

const imported = `datatype Line = Line(count: int)
datatype Note = Note(size: int)
function step(n: int): int { n + 1 }
function read(note: Note): int { note.size }
method grow(line: Line) returns (res: int) {
  var note: Note := Note(line.count);
  return step(note.size);
}
`

func link(t *testing.T, name string) *syntax.Program {
	t.Helper()
	var programs [2]*syntax.Program
	for i, text := range []string{importer, imported} {
		var err error
		if programs[i], err = syntax.Parse(text); err != nil {
			t.Fatal(err)
		}
	}
	return Link(programs[0], programs[0].Lookup(nil, name), programs[1].Lookup(nil, name))
}

func TestLinkKeepsNamesakesApart(t *testing.T) {
	linked := link(t, "grow")
	for _, want := range []string{"var note: LinkedNote := LinkedNote(line.count);", "return LinkedStep(note.size);", "{ step(grow(line)) }"} {
		if !strings.Contains(linked.Text, want) {
			t.Errorf("no %q in\n%s", want, linked.Text)
		}
	}
	translation, err := tool.TranslateGo(t.Context(), linked.Text, Module)
	if err != nil || translation.Errors != nil {
		t.Fatalf("%v %+v in\n%s", err, translation, linked.Text)
	}
}

func TestLinkRefusesATypeThatOnlySharesItsName(t *testing.T) {
	if linked := link(t, "read"); linked != nil {
		t.Errorf("linked:\n%s", linked.Text)
	}
}
