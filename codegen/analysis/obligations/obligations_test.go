package obligations

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// generated is as lsc writes it, but for the places at which tests add lines.
const generated = `class Box {
  var size: int

  method grow(by_: int) returns (res: int)
    //CLAUSE
  {
    var total := by_;
    //STATEMENT
    while (total < 10)
      //LOOP
    {
      total := (total + 1);
    }
    return (total + this.size);
  }
}`

const handWritten = `
lemma fact(n: int) {}
lemma {:axiom} trusted(n: int) ensures n < 100
lemma {:verify false} skipped() {}
method effect() returns (n: int) { n := 1; }`

func analyze(t *testing.T, place, added string) (*Analysis, *Unit) {
	t.Helper()
	model, err := syntax.Parse(strings.Replace(generated, place, added, 1) + handWritten)
	if err != nil {
		t.Fatal(err)
	}
	metadata := &lsc.Metadata{Generated: generated}
	metadata.Info.Dafny.EmittedNames = map[string]string{"by": "by_"}
	metadata.Info.Classes = []lsc.Class{{Name: "Box", Methods: []lsc.Function{{Name: "grow"}}}}
	metadata.Extract.Classes = []lsc.RawClass{{Name: "Box", Methods: []lsc.RawFunction{{Name: "grow"}}}}
	a, err := Analyze(Input{Model: model, Metadata: metadata, Source: &typescript.File{}, TimeLimit: time.Minute, Timeout: time.Hour})
	if err != nil {
		t.Fatal(err)
	}
	return a, a.Unit("Box.grow")
}

func TestOnlyProofMayBeAddedByHand(t *testing.T) {
	for added, proof := range map[string]bool{
		"assert total == by_ by { fact(1); }":                               true,
		"assert var t := total; t == by_; fact(total);":                     true,
		"ghost var before: seq<int> := [total]; before := [];":              true,
		"if total > 0 { fact(1); } else if total < 0 { } else { fact(2); }": true,
		"forall k | 0 <= k < 3 ensures k < 5 { fact(k); }":                  true,
		"calc { total; == by_; }":                                           true,
		"total := 0;":                                                       false,
		"total := (total + 1);":                                             false,
		"var total := 0;":                                                   false,
		"ghost var by_ := 0;":                                               true,
		"var self := this; self.size := 0;":                                 false,
		"var box := new Box;":                                               false,
		"size := 0;":                                                        false,
		"this.size := 0;":                                                   false,
		"res := 0;":                                                         false,
		"var n := effect();":                                                false,
		"var n := this.grow(1);":                                            false,
		"if total > 5 { return 0; }":                                        false,
		"if total > 5 { fact(1); } else { total := 0; }":                    false,
		"forall box | box in {this} { box.size := 0; }":                     false,
		"expect total < 5;":                                                 false,
		"skipped();":                                                        false,
		"assert {:only} true;":                                              false,
	} {
		if _, u := analyze(t, "//STATEMENT", added); (u.Unsupported == "") != proof {
			t.Errorf("%s: unsupported is %q", added, u.Unsupported)
		}
	}
	if _, u := analyze(t, "//LOOP", "invariant total in {1, 2} decreases 10 - total"); u.Unsupported != "" {
		t.Error(u.Unsupported)
	}
	if _, u := analyze(t, "//LOOP", "{ fact(1); }"); u.Unsupported == "" {
		t.Error("a block that takes the place of the loop's body passed for proof")
	}
}

func TestAssumptionsAndSpecification(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	a, u := analyze(t, "//CLAUSE\n  {", "requires by_ != 4 { trusted(1);")
	units := []*Unit{u}
	if err := a.Type(t.Context(), units); err != nil || u.Obligations() != 2 {
		t.Fatal(u.Obligations(), err)
	}
	assumptions, err := a.Assumptions(t.Context(), units)
	want := []string{"the input meets `by_ != 4`, which only the .dfy requires", "trusted: Declaration has explicit `{:axiom}` attribute"}
	if diff := cmp.Diff(want, assumptions[u]); err != nil || diff != "" {
		t.Error(err, diff)
	}
	lines := specification(a.inputsOf(u), numeric.IntOf(8))
	if diff := cmp.Diff([]string{"//@ requires -8 <= by && by <= 8", "//@ requires -8 <= this.size && this.size <= 8"}, lines); diff != "" {
		t.Error(diff)
	}
}

var (
	candidateTypes = value.Table{
		{Kind: value.Int}, {Kind: value.String}, {Kind: value.Optional}, {Kind: value.Map, Key: 1}, {Kind: value.Seq, Elem: 5},
		{Kind: value.Data, Form: value.Record, Variants: []value.Variant{{Name: "Row", Fields: []value.Field{{Name: "z"}, {Name: "name", Type: 1}}}}},
	}
	candidateTarget = manifest.Target{Signature: manifest.Signature{Params: []manifest.Param{{}, {Type: 2}, {Type: 3}, {Type: 4}, {Type: 5}}}}
	candidateUnit   = &Unit{model: &syntax.Decl{Params: []syntax.Param{{Name: "n"}, {Name: "o"}, {Name: "m"}, {Name: "rs"}, {Name: "r"}}}}
)

const candidateState = `exists boundVar0: seq<char> :: |rs| > 0 && ['k'] in m && -6 == n && Row.Row(['a', 'b'], 101) == r && ` +
	`Option<int>.Some(9) == o && 12 == m[['k']] && 44 == rs[0].z && rs[0] == Row.Row(rs[0].name, 44)`

func TestCandidateIsDecoded(t *testing.T) {
	var got []string
	for i, v := range readCandidate(candidateUnit, candidateState).Values(candidateTarget, candidateTypes) {
		got = append(got, candidateTypes.Dafny(candidateTarget.Params[i].Type, v))
	}
	if diff := cmp.Diff([]string{"-6", "Some(9)", `map["k" := 12]`, `[Row(44, "")]`, `Row(101, "ab")`}, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzCandidate(f *testing.F) {
	f.Add(candidateState)
	f.Add("1000000000 == |rs| && r == r && n == ()")
	f.Fuzz(func(t *testing.T, state string) {
		if values := readCandidate(candidateUnit, state).Values(candidateTarget, candidateTypes); len(values) != len(candidateTarget.Params) {
			t.Errorf("%d values", len(values))
		}
	})
}

func FuzzAlign(f *testing.F) {
	for _, seed := range []string{"assert var t := 1; t == 1;", "calc", "forall k ensures true {}", "match 1 { case 1 => }", "label"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, added string) {
		if _, err := syntax.Parse(strings.Replace(generated, "//STATEMENT", added, 1) + handWritten); err != nil {
			return
		}
		_, u := analyze(t, "//STATEMENT", added)
		u.inspectGenerated(func(n *syntax.Node) {
			if u.Unsupported == "" && n.Form != syntax.Group && u.counterparts[n] == nil {
				t.Errorf("the model has no %s", n)
			}
		})
	})
}
