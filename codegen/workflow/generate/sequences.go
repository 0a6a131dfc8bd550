// What the targets of classes and of reducers have in common: operations, and sequences of calls to them.

package generate

import (
	"cmp"
	"maps"
	"slices"

	"xcheck/codegen/analysis/constructs"
	"xcheck/codegen/analysis/facts"
	"xcheck/codegen/analysis/typemap"
	"xcheck/codegen/gen/names"
	"xcheck/codegen/gen/wrappers"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

// operation is a constructor, factory, method or property of a class, or a function of a reducer.
type operation struct {
	manifest.Operation
	callable  typemap.Callable // its Decl is nil for a constructor that is read from the source, and for a look at a state
	own       *target          // that checks it alone, if there is one
	signature manifest.Signature
	wrappers  *wrappers.Function
	obstacle  *report.Obstacle
}

func (o *operation) hasReceiver() bool {
	return o.Access == manifest.ByMethod || o.Access == manifest.ByProperty
}

func awaits(callable typemap.Callable) bool {
	return callable.Annotated.Async || callable.Annotated.MaybeAsync
}

// describeSequences gives a target, which has its name, all that follows from its operations.
func (c *compilation) describeSequences(t *target, makers, members []*operation) {
	t.Signature = c.types.ObjectSignature(t.Name, signatures(makers), signatures(members))
	t.Object, t.Folder, t.wrappers = &manifest.Object{}, names.TargetFolder(c.Folder, t.Name), &wrappers.Function{}
	for variant, maker := range makers {
		t.Object.Makers, t.wrappers.Makers = append(t.Object.Makers, maker.Operation), append(t.wrappers.Makers, maker.wrappers)
		c.describeOperation(t, maker, true, variant)
	}
	for variant, member := range members {
		member.Guarded = len(member.wrappers.Requires) > 0
		t.Object.Members, t.wrappers.Members = append(t.Object.Members, member.Operation), append(t.wrappers.Members, member.wrappers)
		c.describeOperation(t, member, false, variant)
	}
	mayGiveAnyType := func(o *operation) bool {
		return o.Access != manifest.ByState && o.callable.Returns() != manifest.ReturnsValue
	}
	if !slices.ContainsFunc(members, mayGiveAnyType) && !slices.ContainsFunc(makers, func(o *operation) bool { return o.Async }) {
		t.Returns = manifest.ReturnsValue
	}
	for _, list := range []*[]string{&t.Runs, &t.Mentions, &t.Calls, &t.Instantiations} {
		*list = slices.Compact(slices.Sorted(slices.Values(*list)))
	}
	t.Assumptions = c.assumptions(t)
}

func signatures(operations []*operation) (all []typemap.Operation) {
	for _, o := range operations {
		params := o.signature.Params
		if o.hasReceiver() {
			params = params[1:]
		}
		all = append(all, typemap.Operation{Name: o.Name, Params: params, Result: o.signature.Result})
	}
	return all
}

// whyNotInSequence says why the model cannot perform an operation, or tell when it may be performed.
func (c *compilation) whyNotInSequence(o *operation) *report.Obstacle {
	if o.wrappers == nil {
		return nil
	}
	obstacle := c.obstacleOf(o.wrappers)
	if obstacle != nil {
		return obstacle
	}
	parts := []*wrappers.Wrapper{o.wrappers.Call}
	for _, clause := range o.wrappers.Requires {
		parts = append(parts, clause.Wrapper)
	}
	for _, part := range parts {
		why := c.whyNotRun(part)
		if why != "" {
			return &report.Obstacle{ReasonCode: report.UnsupportedClause, Reason: "The model has no single outcome for it: " + why + ".", NextStep: "Define that in the model."}
		}
	}
	return nil
}

func (c *compilation) describeOperation(t *target, o *operation, isMaker bool, variant int) {
	decl := o.callable.Decl
	if decl == nil {
		return
	}
	c.restOn(t, decl)
	if o.own != nil {
		c.restOn(t, o.own.proofs...)
		t.Stale, t.StaleImport = t.Stale || o.own.Stale, cmp.Or(t.StaleImport, o.own.StaleImport)
	}
	t.Instantiations = append(t.Instantiations, c.types.Instantiations(o.callable)...)
	t.Facts = append(t.Facts, o.moveFacts(facts.Of(c.program, decl, o.signature.Params, c.types.Table), isMaker, variant)...)
	if o.Function != "" && o.CheckedAlone {
		return // the rest is read from the function's own target, so that an edit to it changes one place
	}
	t.Runs = append(t.Runs, c.record(c.runs(o.wrappers.Call))...)
	for _, clause := range o.wrappers.Requires {
		t.Mentions = append(t.Mentions, c.record(c.runs(clause.Wrapper))...)
	}
	if o.callable.Raw != nil {
		own, callees := constructs.Find(c.metadata, c.source, o.callable.Name)
		t.Constructs, t.Literals = append(t.Constructs, own.Constructs...), t.Literals.With(own.Literals)
		t.Calls = append(t.Calls, slices.Collect(maps.Keys(callees))...)
	}
}

// moveFacts moves the facts about an operation's parameters to their place in the target's
// input. A member is called many times, so only its constant bounds can be kept.
func (o *operation) moveFacts(all []manifest.Fact, isMaker bool, variant int) (moved []manifest.Fact) {
	move := func(path manifest.Path) manifest.Path {
		if isMaker {
			return manifest.Path{Steps: slices.Concat([]manifest.Step{{Move: manifest.Field, Variant: variant, Index: path.Param}}, path.Steps)}
		}
		field := manifest.Step{Move: manifest.Field, Variant: variant, Index: path.Param}
		if o.hasReceiver() {
			field.Index--
		}
		return manifest.Path{Param: 1, Steps: slices.Concat([]manifest.Step{{Move: manifest.Each}, field}, path.Steps)}
	}
	for _, fact := range all {
		isBound := slices.Contains([]manifest.Relation{manifest.AtLeast, manifest.AtMost, manifest.Equal}, fact.Relation) && len(fact.Terms) == 0
		if !isMaker && (!isBound || fact.Subject.Param == o.State) {
			continue
		}
		fact.Subject, fact.Terms = move(fact.Subject), slices.Clone(fact.Terms)
		for i, term := range fact.Terms {
			fact.Terms[i] = move(term)
		}
		moved = append(moved, fact)
	}
	return moved
}
