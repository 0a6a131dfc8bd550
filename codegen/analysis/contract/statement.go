package contract

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/source/lsc"
	"xcheck/driver/data/jsvalue"
)

// function translates a function that clauses call. It takes its parameters flat, as the model does.
func (c *clause) function(typed *lsc.Function, raw *lsc.RawFunction) string {
	var names []string
	scope := typeScope{}
	for _, param := range typed.Params {
		names, scope[param.Name] = append(names, param.Name), param.Ty
	}
	c.inferBlock(raw.Body, scope)
	return c.arrow(names, lsc.Body{Stmts: raw.Body})
}

func (c *clause) lambda(e *lsc.Expr) string {
	var names []string
	for _, param := range e.Params {
		if param.Rest || param.DefaultValue != nil {
			return c.skip("it has a lambda with a default or a rest parameter")
		}
		names = append(names, param.Name)
	}
	return c.arrow(names, e.Body)
}

func (c *clause) arrow(params []string, body lsc.Body) string {
	return "(" + commas(locals(params)) + ") => " + c.binding(params, func() string {
		if body.Expr != nil {
			return c.at(body.Expr, precedenceArrow)
		}
		return c.countedBlock(body.Stmts)
	})
}

func locals(names []string) (spelled []string) {
	for _, name := range names {
		spelled = append(spelled, local(name))
	}
	return spelled
}

// countedBlock writes a body that may run any number of times. A guard counts those, so that it always ends.
func (c *clause) countedBlock(statements []lsc.Stmt) string {
	if c.standalone == nil {
		return c.block(statements)
	}
	return "{\n  " + support("step") + ";" + strings.TrimPrefix(c.block(statements), "{")
}

func (c *clause) block(statements []lsc.Stmt) string {
	return c.binding(nil, func() string {
		code := "{"
		for _, s := range statements {
			if line := c.statement(s); line != "" {
				code += "\n  " + strings.ReplaceAll(line, "\n", "\n  ")
			}
		}
		return code + "\n}"
	})
}

// reassigning lists the methods that change their receiver. lsc reads a statement that calls one as an assignment.
var reassigning = strings.Fields("push unshift sort set add delete")

func (c *clause) statement(s lsc.Stmt) string {
	switch s.Kind {
	case "return":
		if s.Value == nil {
			return "return;"
		}
		return "return " + c.at(s.Value, precedenceObject) + ";"
	case "let":
		code := fmt.Sprintf("let %s = %s;", local(s.Name), c.at(s.Init, precedenceObject))
		c.locals = append(c.locals, s.Name)
		return code
	case "assign":
		if slices.Contains(c.locals, s.Target) {
			return fmt.Sprintf("%s = %s;", local(s.Target), c.at(s.Value, precedenceObject))
		}
	case "expr":
		if call := s.Expr; call.Kind == "call" && slices.Contains(reassigning, call.Fn.Field) && call.Fn.Obj.Kind == "var" {
			return c.statement(lsc.Stmt{Kind: "assign", Target: call.Fn.Obj.Name, Value: call})
		}
	case "if":
		code := fmt.Sprintf("if (%s) %s", c.at(s.Cond, precedenceObject), c.block(s.Then))
		if len(s.Else) > 0 {
			code += " else " + c.block(s.Else)
		}
		return code
	case "switch":
		return c.cases(s)
	case "while":
		return fmt.Sprintf("while (%s) %s", c.at(s.Cond, precedenceObject), c.countedBlock(s.Body))
	case "forof":
		pattern := commas(locals(s.Names))
		if len(s.Names) > 1 {
			pattern = "[" + pattern + "]"
		}
		body := c.binding(s.Names, func() string { return c.countedBlock(s.Body) })
		return fmt.Sprintf("for (const %s of %s) %s", pattern, c.at(s.Iterable, precedenceArrow), body)
	case "break", "continue":
		return s.Kind + ";"
	case "throw":
		return `throw new Error("a helper throws");`
	case "assert", "ghostLet", "ghostAssign":
		return ""
	}
	return c.skip("it has a statement of the kind " + s.Kind)
}

// cases writes a switch as a chain of conditions. lsc has resolved its falling through, and a break that
// is left leaves the loop around it, as it does in the model.
func (c *clause) cases(s lsc.Stmt) string {
	if s.Discriminant == nil {
		return c.skip("the harness is too old to describe its switch")
	}
	subject := c.at(s.Expr, precedenceAtom)
	if *s.Discriminant != "" {
		subject += member(*s.Discriminant)
	}
	code := ""
	for _, arm := range s.Cases {
		code += fmt.Sprintf("if (%s === %s) %s else ", subject, jsvalue.Quote(arm.Label), c.block(arm.Body.Stmts))
	}
	return code + c.block(s.DefaultBody)
}
