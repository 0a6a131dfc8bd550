package obligations

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/source/lsc"
)

// sourceCode returns the unit as the source has it. It is nil for what lsc made up.
func (a *Analysis) sourceCode(u *Unit) []lsc.Stmt {
	function := a.Metadata.Extract.Function(u.Name)
	if function != nil {
		return append([]lsc.Stmt{}, function.Body...)
	}
	for _, constant := range a.Metadata.Extract.Constants {
		if constant.Name == u.Name {
			return []lsc.Stmt{{Value: constant.Value}}
		}
	}
	return nil
}

var bitOperators = []string{"<<", ">>", ">>>", "&", "|", "^", "~"}

// outsideFragment looks at the TypeScript, for what the model hides: x << 3 becomes (x * 8), and a
// bigint an int.
func (a *Analysis) outsideFragment(u *Unit) string {
	code := a.sourceCode(u)
	switch {
	case u.generated.Body == nil:
		return "an extern, whose code the model does not have"
	case u.generated.ByMethod != nil:
		return "a loop in a `//@ pure` function (by method)"
	case code == nil && strings.HasSuffix(u.Name, "Real"):
		return realArithmetic
	case code == nil:
		return "a bit operator, or other code that the source does not spell out"
	case a.declaresBigInt(u):
		return "bigint"
	}
	var why string
	lsc.Walk(code, func(e *lsc.Expr) {
		switch {
		case slices.Contains(bitOperators, e.Op):
			why = "the bit operator " + e.Op
		case e.Kind == "bigint" || e.Kind == "var" && e.Name == "BigInt":
			why = "bigint"
		case e.Kind == "havoc":
			why = havoc
		}
	})
	if why != "" {
		return why
	}
	return a.hiddenCode(u)
}

var computes = regexp.MustCompile(`[+*(<]|\S\s*-`)

// hiddenCode finds JavaScript that runs and that the model leaves out.
func (a *Analysis) hiddenCode(u *Unit) string {
	function, found := a.Source.Functions[u.Name]
	for _, at := range a.Source.Annotations["skip"] {
		raw := a.Metadata.Extract.Function(u.Name)
		if raw != nil && at >= raw.Line && (!found || at <= function.EndLine) {
			return fmt.Sprintf("the statement under `//@ skip` on line %d", at)
		}
	}
	for _, param := range function.Params {
		if computes.MatchString(param.Default) && !strings.ContainsAny(param.Default[:1], `"'`) {
			return "a computed default value of a parameter"
		}
	}
	return ""
}

// droppedArithmetic guards against operations that lsc's translation loses.
func (a *Analysis) droppedArithmetic(u *Unit) string {
	missing := map[string]int{}
	lsc.Walk(a.sourceCode(u), func(e *lsc.Expr) {
		if e.Kind == "binop" && syntax.IsArithmetic(e.Op) {
			missing[e.Op]++
		}
	})
	for _, operation := range u.operations() {
		missing[operation.Text]--
	}
	if max(missing["+"], missing["-"], missing["*"]) > 0 {
		return "arithmetic that the model leaves out"
	}
	return ""
}

// ClausesCompute reports whether evaluating a unit's requires and ensures may take arithmetic.
func (a *Analysis) ClausesCompute(u *Unit) bool {
	function := a.Metadata.Info.Function(u.Name)
	if function == nil {
		return false
	}
	found := false
	visit := func(e *lsc.Expr) {
		found = found || e.Kind == "binop" && syntax.IsArithmetic(e.Op) && e.Ty.Kind != "string"
	}
	for _, clause := range slices.Concat(function.Requires, function.Ensures) {
		clause.Walk(func(e *lsc.Expr) {
			visit(e)
			named := a.Unit(e.Name)
			if e.Kind == "var" && named != nil {
				for _, reached := range named.Reach() {
					lsc.Walk(a.sourceCode(reached), visit)
				}
			}
		})
	}
	return found
}

// CallsEagerly reports whether the model makes a call that JavaScript may skip: lsc lifts the call
// of a method out of its expression, even from behind && or ?:.
func (a *Analysis) CallsEagerly(u *Unit) bool {
	var skippable []lsc.Stmt
	lsc.Walk(a.sourceCode(u), func(e *lsc.Expr) {
		switch {
		case e.Op == "&&" || e.Op == "||" || e.Kind == "nullish":
			skippable = append(skippable, lsc.Stmt{Value: e.Right})
		case e.Kind == "conditional":
			skippable = append(skippable, lsc.Stmt{Value: e.Then}, lsc.Stmt{Value: e.Else})
		}
	})
	found := false
	lsc.Walk(skippable, func(e *lsc.Expr) {
		if e.Kind == "call" && e.Fn.Kind == "var" {
			callee := a.Unit(e.Fn.Name)
			found = found || callee != nil && !callee.generated.IsFunction()
		}
	})
	return found
}

func (a *Analysis) declaresBigInt(u *Unit) bool {
	function := a.Metadata.Info.Function(u.Name)
	if function == nil {
		return false
	}
	types := []lsc.Ty{function.ReturnTy}
	for _, param := range function.Params {
		types = append(types, param.Ty)
	}
	for _, class := range a.Metadata.Info.Classes {
		for _, field := range class.Fields {
			if strings.HasPrefix(u.Name, class.Name+".") {
				types = append(types, field.Ty)
			}
		}
	}
	seen := map[*lsc.TypeDecl]bool{}
	return slices.ContainsFunc(types, func(t lsc.Ty) bool { return a.holdsBigInt(&t, seen) })
}

var identifier = regexp.MustCompile(`[\pL\pN_$]+`)

func (a *Analysis) holdsBigInt(t *lsc.Ty, seen map[*lsc.TypeDecl]bool) bool {
	if t == nil {
		return false
	}
	parts := []*lsc.Ty{t.Elem, t.Key, t.Value, t.Inner, t.Result}
	for _, part := range slices.Concat(t.Elems, t.Params) {
		parts = append(parts, &part)
	}
	for _, name := range identifier.FindAllString(t.Name, -1) {
		decl := a.Metadata.Info.TypeDecl(name)
		if name == "bigint" {
			return true
		}
		if decl == nil || seen[decl] {
			continue
		}
		seen[decl] = true
		parts = append(parts, decl.AliasOfTy)
		for _, variant := range append([]lsc.Variant{{Fields: decl.Fields}}, decl.Variants...) {
			for _, field := range variant.Fields {
				parts = append(parts, &field.Type)
			}
		}
	}
	return t.Big || slices.ContainsFunc(parts, func(part *lsc.Ty) bool { return a.holdsBigInt(part, seen) })
}
