package lsc

import "slices"

// Operands lists the expressions directly inside e, but for those in a lambda's block.
func (e *Expr) Operands() []*Expr {
	operands := slices.Concat(
		[]*Expr{e.Left, e.Right, e.Expr, e.Fn, e.Obj, e.Idx, e.Spread, e.Base, e.Override, e.Body.Expr},
		[]*Expr{e.Cond, e.Then, e.Else, e.Scrutinee, e.SomeBody, e.NoneBody, e.Fallthrough},
		e.Args, e.Elems, e.InitElems)
	for _, step := range e.Chain {
		operands = append(append(operands, step.Idx), step.Args...)
	}
	for _, field := range e.Fields {
		operands = append(operands, field.Value)
	}
	for _, arm := range e.Cases {
		operands = append(operands, arm.Body.Expr)
	}
	return withoutNil(operands)
}

// ChainOn applies the steps of an optChain to a value that is present.
func (e *Expr) ChainOn(value *Expr) *Expr {
	for _, step := range e.Chain {
		next := &Expr{Kind: step.Kind, Ty: step.Ty, Obj: value, Field: step.Name, Idx: step.Idx}
		if step.Kind == "call" {
			next.Obj, next.Fn, next.Args = nil, value, step.Args
		}
		value = next
	}
	return value
}

// Operands lists the expressions directly inside s.
func (s *Stmt) Operands() []*Expr {
	return withoutNil([]*Expr{s.Init, s.Value, s.Expr, s.Cond, s.Iterable, s.Scrutinee})
}

// Nested lists the statements directly inside s.
func (s *Stmt) Nested() []Stmt {
	nested := slices.Concat(s.Then, s.Else, s.Body, s.SomeBody, s.NoneBody)
	for _, arm := range s.Cases {
		nested = append(nested, arm.Body.Stmts...)
	}
	return slices.Concat(nested, s.DefaultBody, s.Fallthrough)
}

// Walk visits e and every expression below it, parents first.
func (e *Expr) Walk(visit func(*Expr)) {
	visit(e)
	for _, operand := range e.Operands() {
		operand.Walk(visit)
	}
	Walk(e.Body.Stmts, visit)
}

// Walk visits every expression of a block, parents first.
func Walk(block []Stmt, visit func(*Expr)) {
	for _, statement := range block {
		for _, operand := range statement.Operands() {
			operand.Walk(visit)
		}
		Walk(statement.Nested(), visit)
	}
}

func withoutNil(operands []*Expr) []*Expr {
	return slices.DeleteFunc(operands, func(e *Expr) bool { return e == nil })
}
