// The counting copy of a module shows which of its code some calls run. It is made in these steps:
//
//  1. Marks are put around each region that may run or not apart from its surroundings: a function's
//     body, a statement, an arm of ?:, the right side of &&, and the like.
//  2. The tree is printed. It keeps no positions, so align.go finds the regions again in the module's text.
//  3. Each mark that enters a region becomes a write to the global __xcheckCounters, which the worker provides.
//
// V8's own block coverage would need no copy, but it merges ranges wrongly, and then calls code
// unreached that has run.

package instrument

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"xcheck/driver/data/job"
)

// The bytes of the marks, which no UTF-8 text holds. The first two are followed by a counter's number and markEnd.
const (
	markEnter  = 0xFC // starts a region, and counts
	markHeader = 0xFD // starts a region that is counted further in
	markLeave  = 0xFE
	markEnd    = 0xFF
)

// Counting returns the counting copy of a module that esbuild wrote, and what each counter stands for in the module.
func Counting(module []byte) ([]byte, []job.Counter, error) {
	tree, err := js.Parse(parse.NewInputBytes(slices.Clone(module)), js.Options{})
	if err != nil {
		return nil, nil, err
	}
	m := &marker{}
	js.Walk(m, tree)
	var marked bytes.Buffer
	tree.JS(&marked)
	return align(module, marked.Bytes(), m.isFunction)
}

// marker changes each node in place after its children, so that it never sees its own additions.
type marker struct {
	isFunction []bool // for each counter
}

func (m *marker) newCounter(isFunction bool) int {
	m.isFunction = append(m.isFunction, isFunction)
	return len(m.isFunction) - 1
}

func (m *marker) Enter(js.INode) js.IVisitor { return m }

func (m *marker) Exit(node js.INode) {
	switch n := node.(type) {
	case *js.BlockStmt:
		n.List = m.statements(n.List)
	case *js.CaseClause:
		n.List = m.statements(n.List)
	case *js.FuncDecl:
		m.function(&n.Body)
	case *js.MethodDecl:
		m.function(&n.Body)
	case *js.ArrowFunc:
		m.function(&n.Body)
	case *js.IfStmt:
		n.Body, n.Else = m.body(n.Body), m.body(n.Else)
	case *js.WhileStmt:
		n.Body = m.body(n.Body)
	case *js.DoWhileStmt:
		n.Body, n.Cond = m.body(n.Body), m.expression(n.Cond)
	case *js.ForStmt:
		n.Post = m.expression(n.Post)
	case *js.CondExpr:
		n.X, n.Y = m.expression(n.X), m.expression(n.Y)
	case *js.BinaryExpr:
		if slices.Contains(shortCircuits, n.Op) {
			n.Y = m.expression(n.Y)
		}
	case *js.CommaExpr: // as which a minifier writes statements
		for i := 1; i < len(n.List); i++ {
			n.List[i] = m.expression(n.List[i])
		}
	case *js.BindingElement:
		n.Default = m.expression(n.Default)
	case *js.ClassDecl:
		for i := range n.List {
			n.List[i].Init = m.expression(n.List[i].Init)
		}
	case *js.IndexExpr:
		if isOptionalChain(n) {
			n.Y = m.expression(n.Y)
		}
	case *js.CallExpr:
		for i := 0; i < len(n.Args.List) && isOptionalChain(n); i++ {
			n.Args.List[i].Value = m.expression(n.Args.List[i].Value)
		}
	}
}

var shortCircuits = []js.TokenType{js.AndToken, js.OrToken, js.NullishToken, js.AndEqToken, js.OrEqToken, js.NullishEqToken}

func isOptionalChain(value js.IExpr) bool {
	switch n := value.(type) {
	case *js.DotExpr:
		return n.Optional || isOptionalChain(n.X)
	case *js.IndexExpr:
		return n.Optional || isOptionalChain(n.X)
	case *js.CallExpr:
		return n.Optional || isOptionalChain(n.X)
	}
	return false
}

func (m *marker) statements(list []js.IStmt) (marked []js.IStmt) {
	for _, statement := range list {
		switch s := statement.(type) {
		case *js.Comment, *js.EmptyStmt:
		case *js.DirectivePrologueStmt, *js.ImportStmt:
			marked = append(marked, s)
		case *js.FuncDecl: // it is hoisted, so it counts when it is called
			entry := s.Body.List[prologueLength(s.Body.List)].(statementMark)
			marked = append(marked, statementMark{kind: markHeader, counter: entry.counter}, s, statementMark{kind: markLeave})
		default:
			marked = append(marked, statementMark{kind: markEnter, counter: m.newCounter(false)}, s, statementMark{kind: markLeave})
		}
	}
	return marked
}

// prologueLength counts the directives, such as "use strict", which must stay first.
func prologueLength(list []js.IStmt) (length int) {
	for ; length < len(list); length++ {
		_, isDirective := list[length].(*js.DirectivePrologueStmt)
		if !isDirective {
			break
		}
	}
	return length
}

func (m *marker) function(body *js.BlockStmt) {
	var entry js.IStmt = statementMark{kind: markEnter, counter: m.newCounter(true)}
	body.List = append(slices.Insert(body.List, prologueLength(body.List), entry), statementMark{kind: markLeave})
}

// body makes a block of the statement that a condition or loop controls. It may be nil.
func (m *marker) body(statement js.IStmt) js.IStmt {
	_, isBlock := statement.(*js.BlockStmt)
	if isBlock || statement == nil {
		return statement
	}
	return &js.BlockStmt{List: m.statements([]js.IStmt{statement})}
}

func (m *marker) expression(value js.IExpr) js.IExpr {
	if value == nil {
		return nil
	}
	return markedExpression{&js.GroupExpr{X: value}, m.newCounter(false)}
}

func writeMark(w io.Writer, kind byte, counter int) {
	mark := []byte{kind}
	if kind != markLeave {
		mark = append(fmt.Append(mark, counter), markEnd)
	}
	_, _ = w.Write(mark) // the printer writes into memory
}

// statementMark embeds a statement only to be one.
type statementMark struct {
	js.EmptyStmt
	kind    byte
	counter int
}

func (s statementMark) JS(w io.Writer) {
	writeMark(w, s.kind, s.counter)
	if s.kind == markEnter {
		s.EmptyStmt.JS(w)
	}
}

type markedExpression struct {
	*js.GroupExpr
	counter int
}

func (e markedExpression) JS(w io.Writer) {
	_, _ = io.WriteString(w, "(")
	writeMark(w, markEnter, e.counter)
	_, _ = io.WriteString(w, ", ")
	e.X.JS(w)
	writeMark(w, markLeave, 0)
	_, _ = io.WriteString(w, ")")
}
