package generate

// The functions that a model only declares, and that run as JavaScript.

import (
	"slices"

	"xcheck/codegen/analysis/typemap"
	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/wrappers"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
)

// stringMethods maps the axioms that lsc writes after 0.6.0 to the methods for which they stand.
var stringMethods = map[string]string{"StringToLower": "toLowerCase", "StringToUpper": "toUpperCase"}

type extern struct {
	manifest.Foreign
	decl     *syntax.Decl
	wrappers *wrappers.Function
	// results makes the model's success and failure, where the function Throws.
	results *wrappers.Function
}

// wrapExterns finds the externs. The targets have been wrapped.
func (c *compilation) wrapExterns() {
	for _, t := range c.targets {
		if c.metadata != nil || t.wrappers == nil || !c.canRunAsJavaScript(t) {
			continue
		}
		e := &extern{decl: t.callable.Decl, wrappers: t.wrappers}
		e.Foreign = manifest.Foreign{Signature: t.Signature, Arguments: t.Arguments, Export: t.Export}
		if e.results = c.scratch.AddResults(t.callable, t.Signature); e.results != nil || !t.Throws {
			c.externs = append(c.externs, e)
		}
	}
	for _, decl := range c.program.Root.Members {
		method := stringMethods[decl.Name]
		if c.metadata == nil || method == "" || decl.Body != nil || len(decl.Params) != 1 || c.source.Values[decl.Name] {
			continue
		}
		callable := typemap.Callable{Name: decl.Name, Decl: decl}
		if signature, arguments, err := c.types.Signature(callable); err == nil {
			described := manifest.Foreign{Signature: signature, Arguments: arguments, Export: method, OfString: true}
			c.externs = append(c.externs, &extern{Foreign: described, decl: decl, wrappers: c.scratch.Add(callable, signature)})
		}
	}
}

// canRunAsJavaScript reports whether a target has no body, and only turns plain values into one result. A
// method without parameters must draw on something else, and so has no one result.
func (c *compilation) canRunAsJavaScript(t *target) bool {
	decl := t.callable.Decl
	if decl.Body != nil || decl.TypeParams != nil || t.callable.HasReceiver() || t.Modified != nil || t.Aliases != nil {
		return false
	}
	if len(decl.Results) != 1 || len(t.Params) != len(decl.Params) || !decl.IsFunction() && len(decl.Params) == 0 {
		return false
	}
	roots := []value.ID{t.Result}
	for _, param := range t.Params {
		roots = append(roots, param.Type)
	}
	return !slices.ContainsFunc(c.types.Table.Reach(roots...), func(id value.ID) bool {
		shape := c.types.Table[id]
		return shape.Kind == value.Token || shape.Kind == value.Function || shape.Form == value.Class
	})
}

// keepCompiledExterns drops those whose values Dafny could not convert.
func (c *compilation) keepCompiledExterns() {
	hasFailed := func(f *wrappers.Function) bool { return c.obstacleOf(f) != nil }
	c.externs = slices.DeleteFunc(c.externs, func(e *extern) bool {
		return hasFailed(e.wrappers) || e.results != nil && slices.ContainsFunc(e.results.Makers, hasFailed)
	})
}

func (c *compilation) externOf(decl *syntax.Decl) *extern {
	if at := slices.IndexFunc(c.externs, func(e *extern) bool { return e.decl == decl }); at >= 0 {
		return c.externs[at]
	}
	return nil
}

// listExterns puts them in the manifest, and returns the makers of their results. One that serves another
// target and promises nothing is no target itself, since there is nothing to check it against.
func (c *compilation) listExterns() map[string]*wrappers.Function {
	results := map[string]*wrappers.Function{}
	for _, e := range c.externs {
		c.manifest.Externs = append(c.manifest.Externs, e.Foreign)
		if e.results != nil {
			results[e.Name] = e.results
		}
		isCalled := slices.ContainsFunc(c.targets, func(t *target) bool {
			return t.wrappers != e.wrappers && slices.Contains(slices.Concat(t.Runs, t.Mentions), e.Name)
		})
		if isCalled && e.decl.Ensures() == nil {
			c.targets = slices.DeleteFunc(c.targets, func(t *target) bool { return t.wrappers == e.wrappers })
		}
	}
	return results
}

func (e *extern) assumption(name string) string {
	if e.OfString {
		return name + " is an axiom, which runs as JavaScript's " + e.Export
	}
	return name + " has no body, so the JavaScript's " + e.Export + " is trusted in its place"
}
