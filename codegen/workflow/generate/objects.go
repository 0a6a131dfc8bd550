package generate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"xcheck/codegen/analysis/constructs"
	"xcheck/codegen/analysis/facts"
	"xcheck/codegen/analysis/typemap"
	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/names"
	"xcheck/codegen/gen/wrappers"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
)

// finishClass adds the target of a class whose objects can be made and used, and removes the targets
// of the methods that only it can check.
func (c *compilation) finishClass(k *class) {
	if k.makers == nil {
		return
	}
	for _, o := range slices.Concat(k.makers, k.members) {
		o.obstacle = cmp.Or(o.obstacle, c.whyNotInSequence(o))
	}
	isBlocked := func(o *operation) bool { return o.obstacle != nil }
	makers, members := slices.DeleteFunc(slices.Clone(k.makers), isBlocked), slices.DeleteFunc(slices.Clone(k.members), isBlocked)
	if len(makers) == 0 || len(members) == 0 {
		c.explainMissingClass(k)
		return
	}
	t := &target{wrappers: &wrappers.Function{}}
	t.Name, t.Line, t.Export, t.Exported = syntax.Restore(k.decl.Name), k.declared.Line, k.declared.Export, k.declared.Export != ""
	if slices.ContainsFunc(c.targets, func(other *target) bool { return other.Name == t.Name }) {
		t.Name = syntax.Restore(k.decl.FullName()) + ".class"
	}
	if t.Name != k.name {
		t.Binding = k.name
	}
	if k.declared.Bound && !slices.Contains(c.manifest.Bindings, k.name) {
		c.manifest.Bindings = slices.Sorted(slices.Values(append(c.manifest.Bindings, k.name)))
	}
	t.Signature = c.types.ObjectSignature(t.Name, signatures(makers), signatures(members))
	t.Object, t.Folder = &manifest.Object{}, names.TargetFolder(c.Folder, t.Name)
	for variant, maker := range makers {
		t.Object.Makers, t.wrappers.Makers = append(t.Object.Makers, maker.Operation), append(t.wrappers.Makers, maker.wrappers)
		c.describeOperation(t, maker, variant)
	}
	for variant, member := range members {
		member.CheckedAlone = member.own != nil && c.isCheckedAlone(k, member.own)
		t.Object.Members, t.wrappers.Members = append(t.Object.Members, member.Operation), append(t.wrappers.Members, member.wrappers)
		c.describeOperation(t, member, variant)
	}
	if !slices.ContainsFunc(members, func(o *operation) bool { return o.callable.Returns() != manifest.ReturnsValue }) {
		t.Returns = manifest.ReturnsValue
	}
	for _, list := range []*[]string{&t.Runs, &t.Mentions, &t.Calls, &t.Instantiations} {
		*list = slices.Compact(slices.Sorted(slices.Values(*list)))
	}
	t.Assumptions = c.assumptions(t)
	c.replaceMethods(k, t)
}

func signatures(operations []*operation) (all []typemap.Operation) {
	for _, o := range operations {
		params := o.signature.Params
		if o.Access == manifest.ByMethod || o.Access == manifest.ByProperty {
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

// explainMissingClass leaves a class to the checks of its methods, and says what that leaves out.
func (c *compilation) explainMissingClass(k *class) {
	for _, method := range k.methods {
		if method.Obstacle == nil && c.scratch.UsesGhostState(method.callable.Decl) {
			method.Obstacle = &report.Obstacle{
				ReasonCode: report.UnsupportedType, Reason: "It uses ghost fields, which only a constructor can set.",
				NextStep: "Give the model a constructor that the source has too.",
			}
			method.Folder = ""
		}
	}
	for _, maker := range k.makers {
		if maker.callable.Decl == nil || maker.own != nil {
			continue
		}
		c.manifest.Unpaired.Model = append(c.manifest.Unpaired.Model, maker.callable.Name)
		for _, method := range k.methods {
			if method.Obstacle != nil && maker.obstacle != nil {
				explained := *method.Obstacle
				explained.Reason += " Nor can its class be checked from the constructor on. " + maker.obstacle.Reason
				method.Obstacle = &explained
			}
		}
	}
}

func (c *compilation) describeOperation(t *target, o *operation, variant int) {
	decl := o.callable.Decl
	if decl == nil {
		return
	}
	// In Go a call of a method counts as one of every method of that name, whatever its class.
	restsOn := c.program.Reach(decl)
	runs := slices.DeleteFunc(c.runs(o.wrappers.Call), func(other *syntax.Decl) bool { return !slices.Contains(restsOn, other) })
	t.Runs, restsOn = append(t.Runs, c.record(runs)...), slices.DeleteFunc(restsOn, inLibrary)
	for _, clause := range o.wrappers.Requires {
		t.Mentions = append(t.Mentions, c.record(c.runs(clause.Wrapper))...)
	}
	if o.own != nil {
		restsOn, t.Stale = o.own.restsOn, t.Stale || o.own.Stale
	}
	for _, other := range restsOn {
		if !slices.Contains(t.restsOn, other) {
			t.restsOn = append(t.restsOn, other)
		}
	}
	t.Instantiations = append(t.Instantiations, o.callable.Instantiations()...)
	t.Facts = append(t.Facts, operationFacts(facts.Of(c.program, decl, o.signature.Params, c.types.Table), o.callable.Makes, variant)...)
	if o.callable.Raw != nil {
		own, callees := constructs.Find(c.metadata, c.source, o.callable.Name)
		t.Constructs, t.Literals = append(t.Constructs, own.Constructs...), t.Literals.With(own.Literals)
		t.Calls = append(t.Calls, slices.Collect(maps.Keys(callees))...)
		maps.Copy(c.manifest.Callees, callees)
	}
}

// operationFacts moves the facts about an operation's parameters to their place in the class's
// input. A member is called many times, so only its constant bounds can be kept.
func operationFacts(all []manifest.Fact, isMaker bool, variant int) (moved []manifest.Fact) {
	move := func(path manifest.Path) manifest.Path {
		if isMaker {
			return manifest.Path{Steps: slices.Concat([]manifest.Step{{Move: manifest.Field, Variant: variant, Index: path.Param}}, path.Steps)}
		}
		field := manifest.Step{Move: manifest.Field, Variant: variant, Index: path.Param - 1}
		return manifest.Path{Param: 1, Steps: slices.Concat([]manifest.Step{{Move: manifest.Each}, field}, path.Steps)}
	}
	for _, fact := range all {
		isBound := slices.Contains([]manifest.Relation{manifest.AtLeast, manifest.AtMost, manifest.Equal}, fact.Relation) && len(fact.Terms) == 0
		if !isMaker && (!isBound || fact.Subject.Param == 0) {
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

// replaceMethods puts a class's target before those of its methods. A method keeps its own where an
// object that no constructor made is enough to check it.
func (c *compilation) replaceMethods(k *class, t *target) {
	first := slices.IndexFunc(c.targets, func(other *target) bool { return slices.Contains(k.methods, other) })
	if first < 0 {
		first = len(c.targets)
	}
	c.targets = slices.Insert(c.targets, first, t)
	covered := slices.DeleteFunc(slices.Clone(k.methods), func(method *target) bool { return c.isCheckedAlone(k, method) })
	for _, o := range slices.Concat(k.makers, k.members) {
		switch {
		case o.obstacle == nil:
		case o.own == nil:
			c.manifest.Unpaired.Model = append(c.manifest.Unpaired.Model, o.callable.Name)
		case slices.Contains(covered, o.own): // by no check, then
			o.own.Obstacle, o.own.Folder = o.obstacle, ""
			covered = slices.DeleteFunc(covered, func(method *target) bool { return method == o.own })
		}
	}
	c.targets = slices.DeleteFunc(c.targets, func(other *target) bool { return slices.Contains(covered, other) })
}

func (c *compilation) isCheckedAlone(k *class, method *target) bool {
	isProperty := slices.ContainsFunc(k.members, func(o *operation) bool { return o.own == method && o.Access == manifest.ByProperty })
	if method.Obstacle != nil || isProperty || c.scratch.UsesGhostState(method.callable.Decl) {
		return false
	}
	if method.Method == "" {
		return false // a factory, whose result would be judged by its fields
	}
	modelled := c.types.Table[method.Params[0].Type].Variants[0].Fields
	return !slices.ContainsFunc(k.declared.FieldsUsed[method.Method], func(name string) bool {
		return strings.HasPrefix(name, "#") || !slices.ContainsFunc(modelled, func(field value.Field) bool { return field.Name == name })
	})
}
