package constructs

import (
	"maps"
	"regexp"
	"slices"

	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/construct"
)

func (f *finder) block(statements []lsc.Stmt) {
	for _, s := range statements {
		if s.Line > 0 {
			f.line = s.Line
		}
		for _, operand := range s.Operands() {
			f.expression(operand)
		}
		switch s.Kind {
		case "let":
			f.declare(s)
		case "assign":
			f.assign(s)
		case "return":
			raw := f.Extract.Function(f.current)
			if s.Value != nil {
				f.pass(s.Value, f.parse(raw.ReturnType))
			}
		case "if":
			f.condition(s.Cond)
			f.noneTag(s)
		case "switch":
			f.noneTag(s)
			f.switchBreaks(s.Nested())
			for _, arm := range s.Cases {
				f.literals.Strings = append(f.literals.Strings, arm.Label)
			}
		case "while":
			f.condition(s.Cond)
			f.loop(s.Body)
			continue
		case "forof":
			f.iterate(s)
			continue
		}
		f.block(s.Nested())
	}
}

// loop walks a body twice, since what one turn shares the next may change.
func (f *finder) loop(body []lsc.Stmt) {
	f.block(body)
	if len(f.iterated) < maxLoopDepth {
		f.iterated = append(f.iterated, nil)
		f.block(body)
		f.iterated = f.iterated[:len(f.iterated)-1]
	}
}

// maxLoopDepth keeps the second walks of nested loops from multiplying without end.
const maxLoopDepth = 6

func (f *finder) iterate(s lsc.Stmt) {
	ty := f.typeOf(s.Iterable)
	key, value := f.parts(ty)
	sort := f.sort(ty)
	onlyValues := f.written(`\bvalues\s*\(`)
	f.noteIf(construct.NumericKeys, sort == table && f.sort(key) == number && !onlyValues && s.Names[0] != "_")
	for i, name := range s.Names {
		f.variables[name] = &variable{ty: value, shared: true}
		if i == 0 && !onlyValues {
			f.variables[name].ty = key
		}
	}
	var walked *variable
	// Both sides follow an array as it changes, and both take a snapshot of an object's keys.
	if sort == set || sort == mapping {
		walked = f.holder(s.Iterable)
	}
	f.iterated = append(f.iterated, walked)
	f.loop(s.Body)
	f.iterated = f.iterated[:len(f.iterated)-1]
}

func (f *finder) declare(s lsc.Stmt) {
	v := &variable{ty: f.typeOf(s.Init)}
	if s.TSType != "" {
		v.ty = f.parse(s.TSType)
		f.pass(s.Init, v.ty)
	}
	f.bind(v, s.Init)
	original := f.holder(s.Init)
	if original != nil && s.Init.Kind == "call" && s.Init.Fn.Field == "sort" {
		original.sortedAt = f.line
	}
	if s.Init.Kind == "lambda" {
		s.Init.Walk(func(e *lsc.Expr) {
			isOwn := slices.ContainsFunc(s.Init.Params, func(p lsc.Param) bool { return p.Name == e.Name })
			outer := f.variables[e.Name]
			if outer != nil && e.Kind == "var" && !isOwn {
				outer.captured = true
			}
		})
	}
	f.variables[s.Name] = v
}

func (f *finder) assign(s lsc.Stmt) {
	v := f.variables[s.Target]
	if v == nil {
		return
	}
	// lsc reads `a[i] = x` as an assignment to a.
	if f.written(`\b` + regexp.QuoteMeta(s.Target) + `(\[.*\]|\.\w+)+\s*([-+*/%]?=[^=]|\+\+|--)`) {
		f.update(v, f.written(`\b`+regexp.QuoteMeta(s.Target)+`(\[[^]]*\]|\.\w+){2,}\s*([-+*/%]?=[^=]|\+\+|--)`))
		return
	}
	f.noteIf(construct.CapturedVariable, v.captured)
	if f.holder(s.Value) != v {
		f.bind(v, s.Value)
	}
}

// bind gives a variable a new value, which another name may hold too.
func (f *finder) bind(v *variable, value *lsc.Expr) {
	other := f.holder(value)
	v.shared, v.param = other != nil, other != nil && other.param
	f.share(value)
	for name, original := range f.variables {
		quoted := regexp.QuoteMeta(name)
		if f.composite(original.ty) && f.written(`(\.\.\.|(new \w+(<.*>)?|from|assign)\((\{\},)?)\s*`+quoted+`\b|\b`+quoted+`\.(slice|filter|concat)\(`) {
			v.shallow, original.shallow = true, true
		}
	}
}

func (f *finder) share(value *lsc.Expr) {
	v := f.holder(value)
	if v != nil && value.Kind == "var" && f.composite(v.ty) {
		v.shared = true
	}
}

// update is a change in place, of the variable's own object or of one inside it.
func (f *finder) update(v *variable, inside bool) {
	f.noteIf(construct.ArgumentUpdate, v.param && f.current == f.target)
	f.noteIf(construct.AliasedUpdate, v.shared || inside && v.shallow || v.param && f.current != f.target)
	f.noteIf(construct.CapturedVariable, v.captured)
	f.noteIf(construct.LiveIteration, slices.Contains(f.iterated, v))
}

// holder returns the variable whose object, or a part of it, an expression gives without copying.
func (f *finder) holder(e *lsc.Expr) *variable {
	switch {
	case e.Kind == "var":
		// lsc drops a copy from its tree, since the model copies everything.
		if f.written(`(\.\.\.|(new \w+(<.*>)?|from)\()\s*` + regexp.QuoteMeta(e.Name) + `\b`) {
			return nil
		}
		return f.variables[e.Name]
	case e.Kind == "field" || e.Kind == "index":
		return f.holder(e.Obj)
	case e.Kind == "nonNull":
		return f.holder(e.Expr)
	case e.Kind == "nullish":
		return f.holder(e.Left)
	case e.Kind == "call" && slices.Contains([]string{"get", "find", "sort"}, e.Fn.Field):
		return f.holder(e.Fn.Obj)
	}
	return nil
}

// written reports whether the current statement's first line matches a pattern.
func (f *finder) written(pattern string) bool {
	matched, _ := regexp.MatchString(pattern, f.text(f.line))
	return matched
}

// pass is a value's move to a place of a declared type.
func (f *finder) pass(value *lsc.Expr, declared *typescript.Type) {
	from, to := f.sort(f.typeOf(value)), f.sort(declared)
	f.noteIf(construct.ContainerCast, from == mapping && to == table || from == table && to == mapping)
}

func (f *finder) condition(e *lsc.Expr) {
	if e.Op == "&&" || e.Op == "||" {
		f.condition(e.Left)
		f.condition(e.Right)
		return
	}
	f.noteIf(construct.AliasCondition, f.aliases(f.typeOf(e), number, text, bigint, typescript.Boolean))
}

// lambda walks a function whose parameters, unless annotated, are elements of a container.
func (f *finder) lambda(e *lsc.Expr, element *typescript.Type) {
	outer, line := f.variables, f.line
	defer func() { f.variables, f.line = outer, line }()
	f.variables = maps.Clone(outer)
	for _, param := range e.Params {
		f.variables[param.Name] = &variable{ty: element, shared: true}
		if param.TSType != "" {
			f.variables[param.Name].ty = f.parse(param.TSType)
		}
	}
	if e.Body.Expr != nil {
		f.expression(e.Body.Expr)
	}
	f.block(e.Body.Stmts)
}
