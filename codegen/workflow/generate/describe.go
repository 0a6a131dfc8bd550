package generate

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"xcheck/codegen/analysis/constructs"
	"xcheck/codegen/analysis/facts"
	"xcheck/codegen/analysis/orders"
	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/rewrite"
	"xcheck/codegen/gen/wrappers"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// describe fills in what the search and the report need to know of a compiled target.
func (c *compilation) describe(t *target) {
	decl := t.callable.Decl
	t.Instantiations, t.Assumptions = c.types.Instantiations(t.callable), c.assumptions(t)
	t.Facts = facts.Of(c.program, decl, t.Params[:len(t.Params)-len(t.Aliases)], c.types.Table)
	t.ModelContract = c.metadata == nil

	runs := c.runs(t.wrappers.Call)
	t.Runs = c.record(runs)
	t.OrderFree = !t.ModelContract && orders.AreImmaterial(c.program, runs)

	if c.bodiless(t.wrappers.Call) != nil {
		t.ContractOnly = manifest.Extern
	}
	mentioned := slices.Concat(t.promises, runs)
	for _, clause := range t.wrappers.Requires {
		t.Requires = append(t.Requires, manifest.Clause{Text: clause.Text, Skipped: c.whyNotRun(clause.Wrapper)})
		mentioned = append(mentioned, c.runs(clause.Wrapper)...)
	}
	if t.Narrowing != nil {
		mentioned = append(mentioned, c.runs(t.wrappers.Narrowing)...)
	}
	for _, clause := range t.wrappers.Ensures {
		t.Ensures = append(t.Ensures, manifest.Clause{Text: clause.Text, Skipped: c.whyNotRun(clause.Wrapper)})
		mentioned = append(mentioned, c.runs(clause.Wrapper)...)
	}
	if slices.ContainsFunc(runs, (*syntax.Decl).LeavesValueOpen) {
		t.ContractOnly = manifest.Havoc
	}
	if c.isTheorem(t) {
		t.ContractOnly = manifest.Theorem
	}
	if !t.ModelJudgesInputs() {
		t.ContractOnly = manifest.Extern
		if t.ModelContract {
			clause := t.Requires[slices.IndexFunc(t.Requires, func(clause manifest.Clause) bool { return clause.Skipped != "" })]
			t.Obstacle = &report.Obstacle{
				ReasonCode: report.UnsupportedClause,
				Reason:     fmt.Sprintf("`requires %s` cannot run: %s.", clause.Text, clause.Skipped),
				NextStep:   "Define that in the model, or check a function of the model that does without it.",
			}
		} else if len(t.Requires) != len(t.Contract.Requires) {
			t.Obstacle = &report.Obstacle{
				ReasonCode: report.UnsupportedClause,
				Reason:     "A requires clause calls a function without a body, and the source does not have the same clauses to evaluate in its place.",
				NextStep:   "Give the function a body, or state every requires clause in the source.",
			}
		}
	}
	if t.callable.HasReceiver() && decl.Parent.AddsContracts() {
		t.Obstacle = &report.Obstacle{
			ReasonCode: report.UnsupportedClause,
			Reason:     "{:autocontracts} adds a `requires Valid()` that cannot run, so no drawn object is known to be valid.",
			NextStep:   "Rely on the class's own target, which starts from its constructor, or write the clauses out.",
		}
	}
	t.Mentions = slices.DeleteFunc(c.record(mentioned), func(name string) bool { return slices.Contains(t.Runs, name) })
	if c.metadata == nil {
		return
	}
	own, callees := constructs.Find(c.metadata, c.source, t.Name)
	t.Constructs, t.Literals, t.Calls = own.Constructs, own.Literals, slices.Sorted(maps.Keys(callees))
}

// record describes some functions of the model in the manifest, and returns their names.
func (c *compilation) record(decls []*syntax.Decl) []string {
	var recorded []string
	for _, decl := range decls {
		function := c.functions[c.scratch.Key(decl)]
		if function.Role == rewrite.Operator {
			continue
		}
		name := cmp.Or(function.Name, syntax.Restore(decl.FullName()))
		literals := c.manifest.Functions[name].Literals.With(facts.Literals([]*syntax.Decl{decl}))
		c.manifest.Functions[name], recorded = manifest.Function{Arms: c.model.Probes[name], Literals: literals}, append(recorded, name)
	}
	slices.Sort(recorded)
	return slices.Compact(recorded)
}

// runs returns the functions and constants of the model that a wrapper's Go may call. Unlike the
// references in Dafny's text, these leave out what only a proof uses.
func (c *compilation) runs(wrapper *wrappers.Wrapper) []*syntax.Decl {
	var decls []*syntax.Decl
	mentioned := c.scratch.Mentioned(wrapper) // the Go has no types by which to tell methods of one name apart
	for _, key := range c.model.Wrappers[wrapper.Name].Reaches {
		decl := c.decls[key]
		if mentioned[decl] {
			decls = append(decls, decl)
		}
	}
	return decls
}

// bodiless returns a function without a body that a wrapper may call, or nil. An extern counts only for its
// own call, which would compare the JavaScript with itself.
func (c *compilation) bodiless(wrapper *wrappers.Wrapper) *syntax.Decl {
	if at := slices.IndexFunc(c.externs, func(e *extern) bool { return e.wrappers.Call == wrapper }); at >= 0 {
		return c.externs[at].decl
	}
	for _, decl := range c.runs(wrapper) {
		if c.functions[c.scratch.Key(decl)].Role == rewrite.NoBody {
			return decl
		}
	}
	return nil
}

// whyNotRun says why the model cannot evaluate a clause, or nothing.
func (c *compilation) whyNotRun(clause *wrappers.Wrapper) string {
	extern := c.bodiless(clause)
	if extern != nil {
		return fmt.Sprintf("it calls %s, which has no body", syntax.Restore(extern.Name))
	}
	for _, decl := range c.runs(clause) {
		if decl.LeavesValueOpen() {
			return fmt.Sprintf("it depends on %s, whose value the model leaves open", syntax.Restore(decl.Name))
		}
	}
	return clause.Failure
}

// isTheorem reports whether a target only returns true, and so says all in its ensures clauses.
func (c *compilation) isTheorem(t *target) bool {
	if t.callable.Raw == nil || len(t.callable.Raw.Ensures) == 0 {
		return false
	}
	returned := false
	for _, statement := range t.callable.Raw.Body {
		switch statement.Kind {
		case "assert", "assume", "ghostLet", "ghostAssign":
		case "return":
			returned = statement.Value != nil && statement.Value.Kind == "bool" && statement.Value.Value == "true"
			if !returned {
				return false
			}
		default:
			return false
		}
	}
	return returned
}

// findProducers names, for each target, those whose results hold values of its records and unions, or are the
// text that it reads.
func (c *compilation) findProducers() {
	for _, producer := range c.targets {
		if producer.Obstacle != nil || producer.ContractOnly != "" || producer.Object != nil {
			continue
		}
		held := c.types.Table.Reach(producer.Result)
		for _, t := range c.targets {
			if t.Obstacle == nil && t.Object == nil && slices.ContainsFunc(t.Params, func(param manifest.Param) bool {
				shape := c.types.Table[param.Type]
				isWritten := param.Type == producer.Result && c.isText(param.Type) && producer != t
				return isWritten || shape.Kind == value.Data && shape.Form != value.Enum && slices.Contains(held, param.Type)
			}) {
				t.Producers = append(t.Producers, producer.Name)
			}
		}
	}
}

// isText reports whether a type is a free string, or bytes.
func (c *compilation) isText(id value.ID) bool {
	shape := c.types.Table[id]
	if shape.Kind == value.Seq {
		most := c.types.Table[shape.Elem].Max
		return most != nil && most.Equal(numeric.IntOf(math.MaxUint8))
	}
	return shape.Kind == value.String && shape.Members == nil
}
