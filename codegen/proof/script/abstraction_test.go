package script

import (
	"testing"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/value"
	"xcheck/driver/host/toolchain"
)

func TestSharingReachesWhatALoopHasSpared(t *testing.T) {
	in := New(symbolic.Concrete(false), &Module{}, nil)
	inner := in.array(symbolic.Seq{})
	outer := in.array(symbolic.SeqOf(inner))
	if in.ShareAll([]Value{inner}); !in.IsOwned(inner) {
		t.Fatal("the inner array is not spared")
	}
	if in.Share(outer); in.IsOwned(inner) {
		t.Error("the inner array can still be changed")
	}
}

func TestADestructuredParameterMayLackAnOptionalProperty(t *testing.T) {
	solver := smt.New(t.Context(), must(toolchain.Z3(t.Context())))
	defer solver.Close()
	solver.Reset(1e6)
	option := must(syntax.Parse("datatype Option = None | Some(value: int)")).Lookup(nil, "Option")
	note := symbolic.Unknown{Term: smt.Apply("note"), Type: symbolic.OptionalOf(option, symbolic.Number, value.Omitted)}
	answers := map[bool]bool{}
	for path := range (&symbolic.Search{Solver: solver}).Paths() {
		in := New(path, &Module{}, nil)
		_, isThere := in.ownProperty(in.Record([]string{"note"}, []Value{note}).(*Object), in.Text("note"))
		answers[isThere] = true
	}
	if len(answers) != 2 {
		t.Errorf("whether it has the property can only be %v", answers)
	}
}
