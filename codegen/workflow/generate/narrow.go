package generate

// xcheck.toml may name a predicate of the model that narrows a target's inputs, and a function that makes some.

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/codegen/analysis/facts"
	"xcheck/codegen/analysis/typemap"
	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
)

// named is the work on one of the two keys.
type named struct {
	key    string
	nameIn func(manifest.InputNames) string
	// wrap returns why the function does not suit the target, or "".
	wrap func(t *target, decl *syntax.Decl) (misfit string)
	// whyNotRun is asked once the model is compiled.
	whyNotRun func(t *target) string

	misfits   map[*target]string
	suitsSome map[string]bool // by the function's name
}

func (c *compilation) wrapNamed() []*named {
	keys := []*named{
		{
			key: "inputs-where", nameIn: func(names manifest.InputNames) string { return names.Where },
			wrap: c.wrapNarrowing, whyNotRun: c.whyNotNarrow,
		},
		{
			key: "inputs-from", nameIn: func(names manifest.InputNames) string { return names.From },
			wrap: c.wrapMaker, whyNotRun: c.whyNotMake,
		},
	}
	for _, n := range keys {
		n.misfits, n.suitsSome = map[*target]string{}, map[string]bool{}
		for _, t := range c.targets {
			t.InputNames = c.inputNames(t)
			name := n.nameIn(t.InputNames)
			if decl := c.functionNamed(name); decl != nil && t.Obstacle == nil {
				n.misfits[t] = n.wrap(t, decl)
				n.suitsSome[name] = n.suitsSome[name] || n.misfits[t] == ""
			}
		}
	}
	return keys
}

func (c *compilation) inputNames(t *target) (names manifest.InputNames) {
	if c.InputNames != nil {
		names = c.InputNames(t.Name)
	}
	return names
}

// judgeNamed gives a target its NamesObstacle. One table may match many targets, so a function that suits
// some of them leaves the others as they are.
func (c *compilation) judgeNamed(keys []*named, t *target) {
	t.InputNames = c.inputNames(t) // a class or reducer is new since wrapNamed
	for _, n := range keys {
		name, why := n.nameIn(t.InputNames), ""
		switch {
		case name == "" || t.Obstacle != nil:
		case c.functionNamed(name) == nil:
			why = filepath.Base(c.manifest.Artifact) + " has no such function outside a class or datatype"
		case !n.suitsSome[name]:
			why = cmp.Or(n.misfits[t], "it does not apply to sequences of calls")
		case n.whyNotRun(t) != "":
			why = "that cannot run: " + n.whyNotRun(t)
		}
		if why != "" {
			t.NamesObstacle = &report.Obstacle{
				ReasonCode: report.UnsupportedClause,
				Reason:     fmt.Sprintf("xcheck.toml has %s = %q, but %s.", n.key, name, strings.TrimSuffix(why, ".")),
				NextStep:   "Correct the key or the function, then run `xcheck build`.",
			}
		}
	}
	if t.NamesObstacle != nil && t.Object == nil {
		t.Narrowing, t.Maker, t.wrappers.Narrowing = nil, nil, nil
	}
}

func (c *compilation) functionNamed(name string) *syntax.Decl {
	at := slices.IndexFunc(c.program.Decls, func(d *syntax.Decl) bool {
		return d.IsFunction() && d.Parent.Kind == syntax.Module && syntax.Restore(d.FullName()) == name
	})
	if at < 0 {
		return nil
	}
	return c.program.Decls[at]
}

// wrapNarrowing gives a predicate the target's parameters of the same names.
func (c *compilation) wrapNarrowing(t *target, predicate *syntax.Decl) string {
	switch {
	case predicate.Kind != syntax.Predicate && predicate.Results[0].Type.String() != "bool":
		return "that gives no bool"
	case predicate.Requires() != nil:
		return "that has a requires clause, which belongs in its body"
	}
	var positions []int
	for _, param := range predicate.Params {
		name := syntax.Restore(param.Name)
		at := slices.IndexFunc(t.Params, func(p manifest.Param) bool { return p.Name == name })
		if at < 0 {
			return fmt.Sprintf("that takes `%s`, and %s has no parameter of that name", name, t.Name)
		}
		positions = append(positions, at)
	}
	t.wrappers.Narrowing = c.scratch.AddNarrowing(t.callable, t.Signature, predicate, positions)
	t.Narrowing = &manifest.Narrowing{
		Facts: facts.OfPredicate(c.program, predicate, positions, t.Params, c.types.Table),
	}
	return ""
}

// wrapMaker wraps a function that gives a tuple of the target's arguments, or a value within them.
func (c *compilation) wrapMaker(t *target, maker *syntax.Decl) string {
	callable := typemap.Callable{Name: t.InputNames.From + " for " + t.Name, Decl: maker}
	signature, _, err := c.types.Signature(callable)
	if err != nil {
		return "xcheck cannot call that: " + Obstacle(err).Reason
	}
	var params []value.ID
	for _, param := range t.Params {
		params = append(params, param.Type)
	}
	// Two types of the table may be one to the model, and differ only in JavaScript's spelling.
	isSame := func(a, b value.ID) bool { return c.types.Models[a].Type == c.types.Models[b].Type }
	result, held := c.types.Table[signature.Result], c.types.Table.Reach(params...)
	makesAll := result.Kind == value.Tuple && slices.EqualFunc(result.Items, params, isSame)
	if at := slices.IndexFunc(held, func(id value.ID) bool { return isSame(id, signature.Result) }); at >= 0 {
		signature.Result, makesAll = held[at], false
	} else if !makesAll {
		return fmt.Sprintf("that gives %s, which is neither part of %s's arguments nor a tuple of them all",
			syntax.Restore(c.types.Models[signature.Result].Type), t.Name)
	}
	t.maker = c.scratch.Add(callable, signature)
	t.Maker = &manifest.Maker{
		Signature: signature, MakesAll: makesAll, Facts: facts.Of(c.program, maker, signature.Params, c.types.Table),
	}
	return ""
}

func (c *compilation) whyNotNarrow(t *target) string {
	if t.Narrowing == nil {
		return ""
	}
	return c.whyNotRun(t.wrappers.Narrowing)
}

func (c *compilation) whyNotMake(t *target) string {
	if t.Maker == nil {
		return ""
	}
	if obstacle := c.obstacleOf(t.maker); obstacle != nil {
		return obstacle.Reason
	}
	return c.whyNotRun(t.maker.Call)
}
