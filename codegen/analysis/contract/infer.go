package contract

// lsc gives the types in clauses, but not those in bodies. This file finds those that the translation
// needs: above all of records, which equality compares by their declared fields alone. What it leaves
// unknown, `$` decides by looking at the values.

import (
	"maps"
	"slices"
	"strings"

	"xcheck/codegen/source/lsc"
)

// typeScope has the types of the variables.
type typeScope map[string]lsc.Ty

var unknownType = lsc.Ty{Kind: "unknown"}

func (s typeScope) with(name string, ty lsc.Ty) typeScope {
	inner := maps.Clone(s)
	inner[name] = ty
	return inner
}

func (m *module) inferBlock(statements []lsc.Stmt, scope typeScope) {
	for _, s := range statements {
		for _, operand := range s.Operands() {
			m.infer(operand, scope)
		}
		inner := scope
		for _, name := range s.Names {
			inner = inner.with(name, unknownType)
		}
		if len(s.Names) == 1 {
			inner[s.Names[0]] = m.partType(s.Iterable.Ty)
		}
		for _, block := range [][]lsc.Stmt{s.Then, s.Else, s.Body, s.DefaultBody} {
			m.inferBlock(block, inner)
		}
		for _, arm := range s.Cases {
			m.inferBlock(arm.Body.Stmts, inner)
		}
		if s.Kind == "let" {
			scope = scope.with(s.Name, m.variableType(s))
		}
	}
}

// variableType knows that a variable may be given another kind of number, or a value where it starts as absent.
func (m *module) variableType(let lsc.Stmt) lsc.Ty {
	if m.Info.TypeDecl(let.TSType) != nil {
		return lsc.Ty{Kind: "user", Name: let.TSType}
	}
	if let.Mutable && !m.is(let.Init, "array", "map", "set", "user") {
		return lsc.Ty{Kind: "unknown", Big: let.Init.Ty.Big}
	}
	return let.Init.Ty
}

// infer sets the type of an expression and of its parts.
func (m *module) infer(e *lsc.Expr, scope typeScope) {
	switch {
	case e.Kind == "lambda":
		m.inferLambda(e, scope, nil)
	case e.Kind == "optChain":
		for i, step := range e.Chain {
			upToStep := (&lsc.Expr{Chain: e.Chain[:i+1]}).ChainOn(e.Obj)
			m.infer(upToStep, scope)
			step.Ty = upToStep.Ty
		}
	case e.Kind == "call" && e.Fn.Kind == "field":
		m.infer(e.Fn, scope)
		for _, arg := range e.Args {
			if arg.Kind != "lambda" {
				m.infer(arg, scope)
				continue
			}
			element := m.partType(e.Fn.Obj.Ty)
			params := map[string][]lsc.Ty{"reduce": {unknownType, element}, "sort": {element, element}}[e.Fn.Field]
			if params == nil {
				params = []lsc.Ty{element}
			}
			m.inferLambda(arg, scope, params)
		}
	default:
		for _, operand := range e.Operands() {
			m.infer(operand, scope)
		}
	}
	if e.Ty = m.typeFromParts(e, scope); e.Ty.Kind == "" {
		e.Ty = unknownType
	}
}

func (m *module) inferLambda(e *lsc.Expr, scope typeScope, params []lsc.Ty) {
	for i, param := range e.Params {
		scope = scope.with(param.Name, unknownType)
		if i < len(params) {
			scope[param.Name] = params[i]
		}
	}
	if e.Ty = unknownType; e.Body.Expr != nil {
		m.infer(e.Body.Expr, scope)
	}
	m.inferBlock(e.Body.Stmts, scope)
}

// partType is the type of an array's or a set's elements, or of a map's values.
func (m *module) partType(container lsc.Ty) lsc.Ty {
	for _, part := range []*lsc.Ty{m.present(container).Elem, m.present(container).Value} {
		if part != nil {
			return *part
		}
	}
	return unknownType
}

func (m *module) typeFromParts(e *lsc.Expr, scope typeScope) lsc.Ty {
	// What may be one of several values is as uncertain as an optional one.
	oneOf := func(a, b lsc.Ty) lsc.Ty {
		if a.Kind == "unknown" {
			a = b
		}
		return lsc.Ty{Kind: "optional", Inner: new(m.present(a))}
	}
	switch e.Kind {
	case "var":
		if ty, isLocal := scope[e.Name]; isLocal || m.constant(e.Name) == nil {
			return ty
		}
		return m.constant(e.Name).Ty
	case "str":
		return lsc.Ty{Kind: "string"}
	case "bigint":
		return lsc.Ty{Kind: "int", Big: true}
	case "num":
		if !strings.ContainsAny(string(e.Value), ".en") {
			return lsc.Ty{Kind: "int"}
		}
	case "binop":
		return lsc.Ty{Kind: "unknown", Big: m.present(e.Left.Ty).Big || m.present(e.Right.Ty).Big}
	case "unop":
		return lsc.Ty{Kind: "unknown", Big: e.Expr.Ty.Big}
	case "nonNull":
		return m.present(e.Expr.Ty)
	case "nullish":
		return oneOf(e.Left.Ty, e.Right.Ty)
	case "conditional":
		return oneOf(e.Then.Ty, e.Else.Ty)
	case "optChain":
		return oneOf(e.Chain[len(e.Chain)-1].Ty, unknownType)
	case "index":
		return m.partType(e.Obj.Ty)
	case "record":
		if e.Spread != nil {
			return e.Spread.Ty
		}
	case "field":
		for _, field := range declaredFields(m.declaration(m.present(e.Obj.Ty))) {
			if field.Name == e.Field {
				return field.Type
			}
		}
		if e.Field == "length" && m.is(e.Obj, "array", "string") {
			return lsc.Ty{Kind: "nat"}
		}
	case "call":
		_, isLocal := scope[e.Fn.Name]
		switch callee := m.Info.Function(e.Fn.Name); {
		case e.Fn.Kind == "var" && !isLocal && callee != nil:
			return callee.ReturnTy
		case e.Fn.Name == "BigInt":
			return lsc.Ty{Kind: "int", Big: true}
		case slices.Contains(strings.Fields("slice filter concat with sort set add delete"), e.Fn.Field):
			return e.Fn.Obj.Ty
		case slices.Contains(strings.Fields("get find findLast pop shift"), e.Fn.Field):
			return oneOf(m.partType(e.Fn.Obj.Ty), unknownType)
		case e.Fn.Field == "map" && len(e.Args) == 1 && e.Args[0].Body.Expr != nil:
			return lsc.Ty{Kind: "array", Elem: &e.Args[0].Body.Expr.Ty}
		}
	}
	return unknownType
}
