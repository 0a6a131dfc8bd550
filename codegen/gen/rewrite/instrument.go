package rewrite

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// instrumenter adds fuel and branch probes, which it numbers from 1 within each function.
// So an edit to one function changes no other. The runtime gives each function its first number.
type instrumenter struct {
	counts map[string]int // of probes, by the function's name
	listed map[string][]int

	name       string // of the function at hand
	lists      bool   // whether its arms are listed
	branches   bool
	characters characters
}

func (p *instrumenter) instrument(d *declaration, function Function) {
	if d.key == "" || function.Role > Operator {
		return
	}
	p.name, p.lists, p.branches = cmp.Or(function.Name, d.key), function.Role == Own, function.Role != Operator
	decl := d.node.(*ast.FuncDecl)
	body := decl.Body
	p.characters = charactersOf(decl)
	p.walk(body, true)

	opening := []ast.Stmt{step()}
	if d.reach()[d] {
		opening = []ast.Stmt{&ast.ExprStmt{X: runtimeCall("Enter")}}
		leaveAtReturns(decl)
	}
	if function.Role == Operator {
		if decl.Name.Name == "JSFloorDiv" {
			opening = append(opening, roundedFloor(decl.Type.Params.List))
		}
		opening = append(opening, &ast.DeferStmt{Call: runtimeCall("Unmute", runtimeCall("Mute"))})
	}
	body.List = append(opening, body.List...)
}

// leaveAtReturns ends a recursive call at each way out. Deferring that would be shorter, but makes the
// panic of a run that is out of fuel many times slower.
func leaveAtReturns(decl *ast.FuncDecl) {
	leave := &ast.ExprStmt{X: runtimeCall("Leave")}
	var results []ast.Expr
	if decl.Type.Results == nil {
		decl.Body.List = append(decl.Body.List, &ast.ReturnStmt{})
	} else {
		for i, result := range decl.Type.Results.List {
			result.Names = []*ast.Ident{ast.NewIdent(fmt.Sprint("_result", i+1))}
			results = append(results, result.Names[0])
		}
	}
	astutil.Apply(decl.Body, func(cursor *astutil.Cursor) bool {
		switch node := cursor.Node().(type) {
		case *ast.FuncLit:
			return false
		case *ast.ReturnStmt:
			way := []ast.Stmt{leave, &ast.ReturnStmt{}}
			if len(node.Results) > 0 {
				way = slices.Insert(way, 0, ast.Stmt(&ast.AssignStmt{Lhs: results, Tok: token.ASSIGN, Rhs: node.Results}))
			}
			if cursor.Index() < 0 { // after a label
				cursor.Replace(&ast.BlockStmt{List: way})
				return false
			}
			for _, statement := range way {
				cursor.InsertBefore(statement)
			}
			cursor.Delete()
			return false
		}
		return true
	}, nil)
}

// roundedFloor is `if floor, rounded := RoundedFloor(a, b); rounded { return floor }`.
func roundedFloor(params []*ast.Field) ast.Stmt {
	var operands []ast.Expr
	for _, param := range params {
		operands = append(operands, ast.NewIdent(param.Names[0].Name))
	}
	return &ast.IfStmt{
		Init: &ast.AssignStmt{
			Lhs: []ast.Expr{ast.NewIdent("floor"), ast.NewIdent("rounded")}, Tok: token.DEFINE,
			Rhs: []ast.Expr{runtimeCall("RoundedFloor", operands...)},
		},
		Cond: ast.NewIdent("rounded"),
		Body: &ast.BlockStmt{List: []ast.Stmt{&ast.ReturnStmt{Results: []ast.Expr{ast.NewIdent("floor")}}}},
	}
}

// walk instruments the code below a node. Where written is false, Dafny made the tests up, and
// some of their arms can never be taken.
func (p *instrumenter) walk(root ast.Node, written bool) {
	astutil.Apply(root, func(cursor *astutil.Cursor) bool {
		switch node := cursor.Node().(type) {
		case *ast.LabeledStmt:
			if node.Label.Name == "TAIL_CALL_START" {
				p.walk(&ast.BlockStmt{List: []ast.Stmt{node.Stmt}}, written)
				cursor.InsertAfter(node.Stmt)
				node.Stmt = step()
				return false
			}
		case *ast.ForStmt:
			p.loop(node, written)
			return false
		case *ast.IfStmt:
			p.choice(node, written)
			return false
		case *ast.CallExpr:
			if runtimeCallee(node) == "Quantifier" {
				for _, argument := range node.Args {
					p.walk(argument, false)
				}
				node.Args[0] = quickDomain(node.Args[0])
				return false
			}
		case *ast.BinaryExpr:
			if p.branches {
				p.characters.log(node)
			}
			if p.branches && (node.Op == token.LAND || node.Op == token.LOR) {
				p.walk(node.X, written)
				probe := p.probe(written && !isConstant(node.X))
				p.walk(node.Y, written)
				node.Y = &ast.BinaryExpr{X: probe, Op: token.LAND, Y: node.Y}
				return false
			}
		}
		return true
	}, nil)
}

// quickDomain returns a cheaper form of what a quantifier ranges over. A range needs no iterator,
// and repeats change no answer, while dropping them takes quadratic time.
func quickDomain(domain ast.Expr) ast.Expr {
	call, isCall := ast.Unparen(domain).(*ast.CallExpr)
	if !isCall {
		return domain
	}
	if runtimeCallee(call) == "IntegerRange" {
		return runtimeCall("Between", call.Args...)
	}
	method, isMethod := call.Fun.(*ast.SelectorExpr)
	if isMethod && method.Sel.Name == "UniqueElements" {
		method.Sel.Name = "Elements"
	}
	return domain
}

func (p *instrumenter) loop(node *ast.ForStmt, written bool) {
	start, ok := node.Init.(*ast.AssignStmt)
	if ok && runtimeCallee(start.Rhs[0]) == "Iterate" {
		written = false
		if isFreeChoice(node) {
			start.Rhs[0] = runtimeCall("Choose", start.Rhs[0].(*ast.CallExpr).Args...)
		}
	}
	for _, part := range []ast.Node{node.Init, node.Cond} {
		if part != nil {
			p.walk(part, written)
		}
	}
	p.arm(node.Body, written, written)
	node.Body.List = slices.Insert(node.Body.List, 0, step())
}

// isFreeChoice reports whether a loop searches for the value of `:|`.
func isFreeChoice(loop *ast.ForStmt) bool {
	if len(loop.Body.List) == 0 {
		return false
	}
	next, ok := loop.Body.List[0].(*ast.AssignStmt)
	return ok && strings.HasPrefix(typeName(next.Lhs[0]), "_assign_such_that")
}

func (p *instrumenter) choice(node *ast.IfStmt, written bool) {
	negation, ok := node.Cond.(*ast.UnaryExpr)
	if ok && strings.HasPrefix(typeName(negation.X), "_ok") {
		return // the end of an iteration
	}
	p.walk(node.Cond, written)
	bothArms := written && !isConstant(node.Cond)
	p.arm(node.Body, bothArms && len(node.Body.List) > 0, written) // a throw leaves an empty arm, which is proved dead
	switch other := node.Else.(type) {
	case *ast.IfStmt:
		p.choice(other, written)
	case *ast.BlockStmt:
		p.arm(other, bothArms && !onlyPanics(other), written)
	case nil:
		if p.branches {
			added := &ast.BlockStmt{}
			p.arm(added, bothArms, written)
			node.Else = added
		}
	}
}

func (p *instrumenter) arm(block *ast.BlockStmt, listed, written bool) {
	if !p.branches {
		p.walk(block, written)
		return
	}
	probe := &ast.ExprStmt{X: p.probe(listed)}
	p.walk(block, written)
	block.List = slices.Insert(block.List, 0, ast.Stmt(probe))
}

func (p *instrumenter) probe(listed bool) ast.Expr {
	p.counts[p.name]++
	if listed && p.lists {
		p.listed[p.name] = append(p.listed[p.name], p.counts[p.name])
	}
	arm := &ast.BasicLit{Kind: token.INT, Value: strconv.Itoa(p.counts[p.name])}
	return runtimeCall("Branch", &ast.BinaryExpr{X: ast.NewIdent(probesVariable(p.name)), Op: token.ADD, Y: arm})
}

// probesVariable names the variable that holds the number before a function's first probe.
func probesVariable(function string) string { return "_probes" + suffixFor(function) }

// suffixFor makes a name that belongs to one declaration, whatever the others are.
func suffixFor(name string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(name))) }

// onlyPanics recognises the arm with which Dafny ends alternatives, and which is proved dead.
func onlyPanics(block *ast.BlockStmt) bool {
	if len(block.List) != 1 {
		return false
	}
	statement, isExpression := block.List[0].(*ast.ExprStmt)
	if !isExpression {
		return false
	}
	call, isCall := statement.X.(*ast.CallExpr)
	return isCall && typeName(call.Fun) == "panic"
}

func isConstant(condition ast.Expr) bool {
	condition = ast.Unparen(condition)
	negation, ok := condition.(*ast.UnaryExpr)
	if ok {
		return isConstant(negation.X)
	}
	name := typeName(condition)
	return name == "true" || name == "false"
}

func step() ast.Stmt { return &ast.ExprStmt{X: runtimeCall("Step")} }
