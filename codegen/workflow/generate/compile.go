package generate

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"xcheck/codegen/analysis/typemap"
	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/emit"
	"xcheck/codegen/gen/names"
	"xcheck/codegen/gen/rewrite"
	"xcheck/codegen/gen/wrappers"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

// operators are lsc's helpers that stand for one step of JavaScript.
var operators = strings.Fields("JSFloorDiv JSRem JSTruncDiv BitAnd BitOr Pow2 CeilReal TruncReal NatToString IntToString")

// compilation is the way of one model from Dafny to Go.
type compilation struct {
	*generator
	types     *typemap.Builder
	scratch   *wrappers.Program
	functions map[string]rewrite.Function // by names.Key
	decls     map[string]*syntax.Decl     // by names.Key
	model     *rewrite.Model
	externs   []*extern
}

// helper is a function that clauses call.
type helper struct {
	signature manifest.Signature
	wrappers  *wrappers.Function
}

func (g *generator) compile(ctx context.Context) error {
	c := &compilation{generator: g, types: typemap.New(g.program, g.metadata, g.source)}
	c.scratch = wrappers.New(g.program, c.types)
	for _, t := range g.targets {
		if t.Obstacle == nil {
			c.types.Infer(t.callable)
		}
	}
	for _, t := range g.targets {
		if t.Obstacle == nil {
			c.wrap(t)
		}
	}
	c.wrapExterns()
	for _, k := range g.classes {
		c.wrapClass(k)
	}
	helpers := c.wrapHelpers(g.translateContracts())
	reducers := c.wrapReducers()
	named := c.wrapNamed()
	if g.Sketched != nil {
		g.Sketched(c.sketch())
	}
	if g.CompileTimeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, g.CompileTimeout)
		defer cancel()
	}
	translated, err := c.scratch.Compile(ctx)
	if err != nil && ctx.Err() == context.DeadlineExceeded {
		return &report.Obstacle{
			ReasonCode: report.ToolUnavailable,
			Reason:     fmt.Sprintf("Dafny did not compile the model within %v.", g.CompileTimeout),
			NextStep:   "Raise --verify-timeout, or run `xcheck doctor`.",
		}
	}
	if err != nil {
		return err
	}
	c.keepCompiledExterns()
	if err := c.rewrite(translated); err != nil {
		return notCompiled(err.Error())
	}

	source := emit.Source{
		Folder: g.Folder, Manifest: g.manifest, Model: c.model,
		Functions: map[string]*wrappers.Function{}, Converters: c.scratch.Converters,
	}
	for _, t := range g.targets {
		if t.Obstacle == nil {
			t.Obstacle = c.obstacleOf(t.wrappers)
		}
		if t.Obstacle == nil {
			t.Folder = names.TargetFolder(g.Folder, t.Name)
			c.describe(t)
		}
	}
	for _, k := range g.classes {
		c.finishClass(k)
	}
	for _, r := range reducers {
		c.finishReducer(r)
	}
	source.Externs = c.listExterns()
	for _, t := range g.targets {
		c.judgeNamed(named, t)
		if t.Folder != "" {
			source.Functions[t.Name] = t.wrappers
		}
		if t.Folder != "" && t.Maker != nil {
			source.Functions[t.Maker.Name] = t.maker
		}
	}
	for _, h := range helpers {
		if c.obstacleOf(h.wrappers) == nil && c.bodiless(h.wrappers.Call) == nil {
			source.Functions[h.signature.Name], g.manifest.Helpers = h.wrappers, append(g.manifest.Helpers, h.signature)
		}
	}
	g.manifest.Types = c.types.Table
	c.findProducers()
	for _, t := range g.targets {
		t.Obstacle = g.placed(t.Obstacle)
		g.manifest.Targets = append(g.manifest.Targets, t.Target)
	}
	if len(source.Functions) == 0 {
		return nil
	}
	files, err := emit.Files(source)
	if err != nil {
		return notCompiled(err.Error())
	}
	maps.Copy(g.files, files)
	for name, content := range c.model.Files {
		g.files[path.Join(emit.ModelFolder, name)] = content
	}
	return nil
}

func (c *compilation) wrap(t *target) {
	signature, arguments, err := c.types.Signature(t.callable)
	if err != nil {
		t.Obstacle = Obstacle(err)
		return
	}
	t.Signature, t.Arguments, t.Returns = signature, arguments, t.callable.Returns()
	t.wrappers = c.scratch.Add(t.callable, signature, t.promises...)
}

func (c *compilation) wrapHelpers(called []string) []helper {
	var helpers []helper
	for _, name := range called {
		callable := c.callable(name)
		if callable.Decl != nil {
			signature, _, err := c.types.Signature(callable)
			if err == nil {
				helpers = append(helpers, helper{signature, c.scratch.Add(callable, signature)})
			}
		}
	}
	return helpers
}

// obstacleOf says why a function cannot be called on inputs that are known to be valid.
func (c *compilation) obstacleOf(f *wrappers.Function) *report.Obstacle {
	if f.Call.Failure != "" {
		return c.traced(notCompiled(f.Call.Failure), f.Call.Failure)
	}
	for _, converter := range f.Types {
		failure := converter.Failure()
		if failure != "" {
			return &report.Obstacle{
				ReasonCode: report.UnsupportedType,
				Reason:     fmt.Sprintf("Values of %s cannot be made or tested: %s", converter.Type, failure),
				NextStep:   "Give the type a constraint that Dafny can compile.",
			}
		}
	}
	nextStep := "Bound each quantifier by a range or a collection, and call only functions that have bodies."
	if c.metadata == nil {
		nextStep = "Restate that clause in the model. docs/models.md says which clauses can run."
	}
	for _, clause := range f.Requires {
		if clause.Failure != "" {
			return &report.Obstacle{
				ReasonCode: report.UnsupportedClause,
				Reason:     fmt.Sprintf("`requires %s` cannot run: %s", clause.Text, clause.Failure),
				NextStep:   nextStep,
			}
		}
	}
	return nil
}

func (c *compilation) rewrite(translated map[string]string) (err error) {
	if translated == nil {
		return nil
	}
	c.functions, c.decls = map[string]rewrite.Function{}, map[string]*syntax.Decl{}
	for _, decl := range c.program.Decls {
		if decl.IsCallable() || decl.Kind == syntax.Const {
			key := c.scratch.Key(decl)
			c.decls[key], c.functions[key] = decl, c.roleOf(decl)
		}
	}
	for _, key := range c.scratch.Converting() {
		c.functions[key] = rewrite.Function{Role: rewrite.Converter}
	}
	input := rewrite.Input{
		Files: map[string][]byte{}, Module: wrappers.Module, Path: emit.ModelPath(c.Folder),
		Header: emit.Header, Functions: c.functions,
	}
	for name, text := range translated {
		input.Files[name] = []byte(text)
	}
	for _, wrapper := range c.scratch.Exported() {
		input.Wrappers = append(input.Wrappers, wrapper.Name)
	}
	c.model, err = rewrite.Rewrite(input)
	return err
}

func (c *compilation) roleOf(decl *syntax.Decl) rewrite.Function {
	function := rewrite.Function{Name: syntax.Restore(decl.FullName())}
	at := slices.IndexFunc(c.targets, func(t *target) bool { return t.callable.Decl == decl })
	bodiless := decl.Body == nil && decl.IsCallable() && !wrappers.HasSuppliedBody(decl)
	switch fromLsc := c.metadata != nil && at < 0; {
	case bodiless && fromLsc && decl.Name == "SeqSort" && len(decl.Params) == 1:
		function.Role = rewrite.SortDefault
	case bodiless && fromLsc && decl.Name == "SeqSortBy" && len(decl.Params) == 2:
		function.Role = rewrite.SortBy
	case c.externOf(decl) != nil:
		function.Role, function.Name = rewrite.Extern, c.externOf(decl).Name
	case bodiless:
		function.Role = rewrite.NoBody
	case fromLsc && !decl.Library && slices.Contains(operators, decl.Name):
		function.Role = rewrite.Operator
	case at >= 0:
		function.Role, function.Name = rewrite.Own, c.targets[at].Name
	case !fromLsc && !decl.Library:
		function.Role = rewrite.Own
	}
	return function
}
