package generate

import (
	"cmp"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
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
	t := &target{}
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
	for _, member := range members {
		member.CheckedAlone = member.own != nil && c.isCheckedAlone(k, member.own)
	}
	c.describeSequences(t, makers, members)
	c.replaceMethods(k, t)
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
		case o.own == nil && o.obstacle.ReasonCode == report.UnsupportedClause:
			t.Object.LeftOut = append(t.Object.LeftOut, manifest.LeftOut{Name: o.callable.Name, ReasonCode: o.obstacle.ReasonCode})
		case o.own == nil:
			c.manifest.Unpaired.Model = append(c.manifest.Unpaired.Model, o.callable.Name)
		case slices.Contains(covered, o.own): // by no check, then
			o.own.Obstacle, o.own.Folder = o.obstacle, ""
			t.Object.LeftOut = append(t.Object.LeftOut, manifest.LeftOut{Name: o.own.Name, ReasonCode: o.obstacle.ReasonCode})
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
