package invariants

import (
	"testing"

	"xcheck/codegen/dafny/syntax"
)

// Each model has the maker Init, the step Step, and Use, whose last requires clause is in question.
func TestImplies(t *testing.T) {
	const prelude = `
		datatype S = S(n: int)
		datatype Result = Ok(value: S) | Err
		ghost predicate Inv(s: S) { s.n >= 0 }
		ghost predicate Small(s: S) { s.n < 9 }
		function Use(s: S): int requires Inv(s) { 0 }
	`
	const made = prelude + "function Init(): (r: S) ensures Inv(r) { S(0) }\n"
	const step = "function Step(s: S, k: int): S { S(k) }\n"
	for name, c := range map[string]struct{ model, blamed string }{
		"ensures of the result": {made + "function Step(s: S): (r: S) requires Inv(s) ensures r.n > 0 && Inv(r) { s }", ""},
		"ensures of a method":   {made + "method Step(s: S) returns (t: S) ensures Inv(s) ==> Inv(t) { t := s; }", ""},
		"lemma":                 {made + step + "lemma L(j: int, t: S) requires Inv(t) ensures Inv(Step(t, j)) {}", ""},
		"lemma under the step's requires": {made + `function Step(s: S, k: int): S requires k > 0 { S(k) }
			lemma L(t: S, j: int) requires j > 0 ensures Inv(Step(t, j)) {}`, ""},
		"composed and conditional": {made + `function Raw(s: S): S { S(-1) } function Mend(s: S): S { S(0) }
			function Step(s: S, go: bool): S { if go then Mend(Raw(s)) else s }
			lemma L(t: S) requires Inv(t) ensures Inv(Mend(Raw(t))) {}`, ""},
		"part of a stronger invariant": {prelude + `ghost predicate Both(s: S) { Small(s) && Inv(s) }
			function Init(): (r: S) ensures Both(r) { S(0) }
			function Step(s: S): (r: S) ensures Both(s) ==> Both(r) { S(s.n) }`, ""},
		"success": {made + "function Step(s: S): (r: Result) ensures r.Ok? ==> Inv(r.value) { Err }", ""},

		"no proof for the maker": {prelude + "function Init(): S { S(0) } function Step(s: S): (r: S) ensures Inv(r) { s }", "Init"},
		"no proof for the step":  {made + step, "Step"},
		"axiom":                  {made + step + "lemma L(s: S, k: int) ensures Inv(Step(s, k))", "Step"},
		"lemma that asks more":   {made + step + "lemma L(s: S, k: int) requires k > 0 ensures Inv(Step(s, k)) {}", "Step"},
		"premise that asks more": {made + step + "lemma L(s: S, k: int) ensures k > 0 ==> Inv(Step(s, k)) {}", "Step"},
		"narrower type":          {made + step + "lemma L(s: S, k: nat) ensures Inv(Step(s, k)) {}", "Step"},
		"one argument":           {made + step + "lemma L(s: S) ensures Inv(Step(s, 1)) {}", "Step"},
		"further parameter":      {made + step + "type Empty = x: int | false witness * lemma L(s: S, k: int, e: Empty) ensures Inv(Step(s, k)) {}", "Step"},
		"disjunction":            {made + step + "lemma L(s: S, k: int) ensures Inv(Step(s, k)) || k < 0 {}", "Step"},
		"the old state":          {made + "function Step(s: S): (r: S) requires Inv(s) ensures Inv(s) { S(-1) }", "Step"},
		"one branch":             {made + "function Step(s: S, go: bool): S { if go then S(-1) else s }", "Step"},
		"equal arguments only":   {made + "function Step(s: S, a: int, b: int): S { S(a - b) } lemma L(s: S, a: int) ensures Inv(Step(s, a, a)) {}", "Step"},
		"rests on one that fails": {prelude + `function Init(): (r: S) ensures Inv(r) && Small(r) { S(0) }
			function Step(s: S): (r: S) ensures Small(s) ==> Inv(r) { S(if s.n < 9 then 9 else -1) }`, "Step"},
		"namesake in another module": {made + step + `module M { datatype S = S(n: int) ghost predicate Inv(s: S) { true }
			function Step(s: S, k: int): (r: S) ensures Inv(r) { s } }`, "Step"},
	} {
		t.Run(name, func(t *testing.T) {
			program, err := syntax.Parse(c.model)
			if err != nil {
				t.Fatal(err)
			}
			step, use := Function{Decl: program.Lookup(nil, "Step")}, Function{Decl: program.Lookup(nil, "Use")}
			if step.Decl.Results[0].Type.Name == "Result" {
				step.Success, step.Field = "Ok", "value"
			}
			found := Find(program, []Function{{Decl: program.Lookup(nil, "Init"), State: NoState}, step}, []Function{use})
			holds, unproved := found.Implies(use, use.Decl.Requires()[0])
			if holds != (c.blamed == "") || !holds && unproved.Name != c.blamed {
				t.Errorf("holds = %v, blamed on %v; want the blame on %q", holds, unproved, c.blamed)
			}
			if holds && len(found.Proofs) == 0 {
				t.Error("no proof is named")
			}
		})
	}
}

func TestMembersOfOneNameAreToldApart(t *testing.T) {
	program, err := syntax.Parse(`
		datatype A = A(n: int) { ghost predicate Valid() { n >= 0 }
			static function Init(): (r: A) ensures r.Valid() { A(0) }
			function Keep(): A requires Valid() ensures Keep().Valid() { A(n + 1) }
			function Step(): A requires Valid() { A(-1) } }
		datatype B = B(n: int) { ghost predicate Valid() { true }
			function Step(): (r: B) ensures r.Valid() { this } }`)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"A.Keep": true, "A.Step": false} {
		step := Function{Decl: program.Lookup(nil, name)}
		found := Find(program, []Function{{Decl: program.Lookup(nil, "A.Init"), State: NoState}, step}, nil)
		holds, _ := found.Implies(step, step.Decl.Requires()[0])
		if holds != want {
			t.Errorf("%s: holds = %v", name, holds)
		}
	}
}
