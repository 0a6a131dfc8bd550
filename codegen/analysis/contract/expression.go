package contract

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/source/lsc"
	"xcheck/driver/data/jsvalue"
)

// clause is the state of translating one clause.
type clause struct {
	*module
	locals  []string
	bigints bool        // whether any integer in it may be a bigint
	isBody  bool        // whether it is the body of a helper
	skipped string      // why it cannot be evaluated
	uses    []string    // the translated helpers
	blamed  []*lsc.Expr // the quantifiers that name the value for which they are false
}

// JavaScript's precedences, loosest first. An object literal counts as loosest of all, so that it
// is never taken for a block.
const (
	precedenceObject = iota
	precedenceArrow
	precedenceOr
	precedenceAnd
	precedenceEquality
	precedenceOrder
	precedenceSum
	precedenceProduct
	precedenceUnary
	precedenceAtom
)

var precedences = map[string]int{
	"||": precedenceOr, "&&": precedenceAnd, "===": precedenceEquality, "!==": precedenceEquality,
	"<": precedenceOrder, "<=": precedenceOrder, ">": precedenceOrder, ">=": precedenceOrder,
	"+": precedenceSum, "-": precedenceSum, "*": precedenceProduct, "/": precedenceProduct, "%": precedenceProduct,
}

var globals = strings.Fields("undefined null Infinity NaN Math Number Array Object String")

// at translates e for a place that needs at least the given precedence.
func (c *clause) at(e *lsc.Expr, needed int) string {
	code, precedence := c.expression(e)
	if precedence < needed {
		return "(" + code + ")"
	}
	return code
}

func (c *clause) each(expressions ...*lsc.Expr) []string {
	codes := make([]string, len(expressions))
	for i, e := range expressions {
		codes[i] = c.at(e, precedenceObject)
	}
	return codes
}

func commas(codes []string) string { return strings.Join(codes, ", ") }

func support(name string, args ...string) string { return "$." + name + "(" + commas(args) + ")" }

// binding translates with more names in scope.
func (c *clause) binding(names []string, translate func() string) string {
	outer := c.locals
	defer func() { c.locals = outer }()
	c.locals = slices.Concat(outer, names)
	return translate()
}

func (c *clause) isFree(e *lsc.Expr) bool {
	return e.Kind == "var" && !slices.Contains(c.locals, e.Name)
}

func (c *clause) skip(reason string) string {
	c.skipped = reason
	return "undefined"
}

func (c *clause) expression(e *lsc.Expr) (string, int) {
	switch e.Kind {
	case "var":
		return c.variable(e), precedenceAtom
	case "str", "bool":
		return string(e.Value), precedenceAtom
	case "num":
		return numberLiteral(e.Value)
	case "bigint":
		digits, _ := e.Value.Text()
		return digits + "n", precedenceUnary
	case "unop":
		if e.Op == "-" && !c.is(e.Expr, "int", "nat") {
			return c.compute("-", &lsc.Expr{Kind: "num", Value: "0"}, e.Expr), precedenceAtom
		}
		if e.Expr.Kind == "unop" { // two minus signs would read as one operator
			return e.Op + c.at(e.Expr, precedenceAtom), precedenceUnary
		}
		return e.Op + c.at(e.Expr, precedenceUnary), precedenceUnary
	case "coerce", "nonNull": // between types that JavaScript spells alike
		return c.expression(e.Expr)
	case "binop":
		return c.binary(e)
	case "call":
		return c.call(e), precedenceAtom
	case "index":
		if c.is(e.Obj, "array", "tuple") {
			return c.at(e.Obj, precedenceAtom) + "[" + c.at(e.Idx, precedenceObject) + "]", precedenceAtom
		}
		return support("get", c.each(e.Obj, e.Idx)...), precedenceAtom
	case "field":
		return c.field(e), precedenceAtom
	case "record":
		var entries []string
		if e.Spread != nil {
			entries = []string{"..." + c.at(e.Spread, precedenceAtom)}
		}
		for _, field := range e.Fields {
			entries = append(entries, propertyKey(field.Name)+": "+c.at(field.Value, precedenceObject))
		}
		return "{ " + commas(entries) + " }", precedenceObject
	case "arrayLiteral":
		items := "[" + commas(c.each(e.Elems...)) + "]"
		class, ok := map[string]string{"set": "Set", "map": "Map"}[e.Ty.Kind]
		if ok {
			items = "new " + class + "(" + items + ")"
		}
		return items, precedenceAtom
	case "emptyCollection":
		if e.CollectionType == "Map" {
			return "new Map()", precedenceAtom
		}
		return support("set", "["+commas(c.each(e.InitElems...))+"]"), precedenceAtom
	case "lambda":
		return c.lambda(e), precedenceArrow
	case "conditional":
		return choice(c.at(e.Cond, precedenceOr), c.at(e.Then, precedenceArrow), c.at(e.Else, precedenceArrow)), precedenceArrow
	case "nullish":
		return c.at(e.Left, precedenceEquality) + " ?? " + c.at(e.Right, precedenceEquality), precedenceArrow
	case "optChain":
		return c.expression(unchain(e))
	case "someMatch":
		some := c.binding([]string{e.Binder}, func() string { return c.at(e.SomeBody, precedenceArrow) })
		none := c.at(e.NoneBody, precedenceArrow)
		if !mentions(e.SomeBody, e.Binder) {
			return choice(c.at(e.Scrutinee, precedenceOrder)+" == null", none, some), precedenceArrow
		}
		binder := local(e.Binder)
		return fmt.Sprintf("((%s) => %s)(%s)", binder, choice(binder+" == null", none, some), c.at(e.Scrutinee, precedenceObject)), precedenceAtom
	case "tagMatch":
		return c.tagMatch(e), precedenceArrow
	case "forall", "exists":
		args := []string{c.narrowedToPairs(e, c.domain(e)), c.arrow([]string{e.Var}, e.Body)}
		if slices.Contains(c.blamed, e) {
			args = append(args, jsvalue.Quote(e.Var))
		}
		return support(e.Kind, args...), precedenceAtom
	case "havoc":
		return c.skip("it uses an arbitrary value"), precedenceAtom
	}
	return c.skip("it has an expression of the unknown kind " + e.Kind), precedenceAtom
}

// blamable lists the quantifiers of a clause that make all of it false when they are.
func blamable(e *lsc.Expr) []*lsc.Expr {
	switch {
	case e.Kind == "forall":
		return append(blamable(e.Body.Expr), e)
	case e.Kind == "someMatch":
		return append(blamable(e.SomeBody), blamable(e.NoneBody)...)
	case e.Op == "&&":
		return append(blamable(e.Left), blamable(e.Right)...)
	case e.Op == "==>", e.Op == "||":
		return blamable(e.Right)
	}
	return nil
}

func choice(condition, yes, no string) string { return condition + " ? " + yes + " : " + no }

func mentions(e *lsc.Expr, names ...string) bool {
	found := false
	e.Walk(func(part *lsc.Expr) { found = found || part.Kind == "var" && slices.Contains(names, part.Name) })
	return found
}

func (c *clause) variable(e *lsc.Expr) string {
	switch {
	case !c.isFree(e):
		return local(e.Name)
	case slices.Contains(globals, e.Name):
		return e.Name
	case e.Name == lsc.ResultName || e.Name == "this":
		return c.skip("it uses " + e.Name + " where there is none")
	}
	if c.standalone == nil {
		c.free[e.Name] = true
		return support("constant", jsvalue.Quote(e.Name))
	}
	if code, isDefined := c.translated(e.Name); isDefined {
		return code
	}
	return c.sourceValue(e.Name)
}

func (c *clause) binary(e *lsc.Expr) (string, int) {
	both := func(kinds ...string) bool { return c.is(e.Left, kinds...) && c.is(e.Right, kinds...) }
	switch e.Op {
	case "==", "!=": // which lsc keeps only in a comparison with null or undefined
		return c.at(e.Left, precedenceOrder) + " " + e.Op + " " + c.at(e.Right, precedenceOrder), precedenceEquality
	case "==>":
		return "!" + c.at(e.Left, precedenceUnary) + " || " + c.at(e.Right, precedenceOr), precedenceOr
	case "<==>":
		return "!" + c.at(e.Left, precedenceUnary) + " === !" + c.at(e.Right, precedenceUnary), precedenceEquality
	case "in":
		return support("has", append(c.each(e.Right, e.Left), c.shapeArgument(c.elementType(e.Right))...)...), precedenceAtom
	case "&&", "||":
		return c.infix(e)
	case "===", "!==":
		isPlain := both("bool") || both("string") || c.isPlainInteger(e.Left) && c.isPlainInteger(e.Right)
		if isPlain || c.is(e.Left, "nullish") || c.is(e.Right, "nullish") {
			return c.infix(e)
		}
		same := c.same(e.Left, e.Right)
		if e.Op == "!==" {
			return "!" + same, precedenceUnary
		}
		return same, precedenceAtom
	}
	return c.arithmetic(e)
}

// infix keeps JavaScript's own operator.
func (c *clause) infix(e *lsc.Expr) (string, int) {
	precedence := precedences[e.Op]
	return c.at(e.Left, precedence) + " " + e.Op + " " + c.at(e.Right, precedence+1), precedence
}

// same compares two values by their contents. It tells null from undefined where lsc does for either.
func (c *clause) same(left, right *lsc.Expr) string {
	if c.is(left, "int", "nat", "real") && c.is(right, "int", "nat", "real") {
		return c.compute("===", left, right)
	}
	shape := c.shapeArgument(left.Ty, right.Ty)
	if c.resolve(left.Ty).Nullish == "" && c.resolve(right.Ty).Nullish == "" {
		return support("same", append(c.each(left, right), shape...)...)
	}
	return fmt.Sprintf("((a, b) => a == null ? a === b : %s)(%s)",
		support("same", append([]string{"a", "b"}, shape...)...), commas(c.each(left, right)))
}

func (c *clause) field(e *lsc.Expr) string {
	object := c.at(e.Obj, precedenceAtom)
	ty := c.present(e.Obj.Ty)
	declared := slices.ContainsFunc(declaredFields(c.declaration(ty)), func(f lsc.Field) bool { return f.Name == e.Field })
	measures := e.Field == "length" || e.Field == "size"
	switch {
	case declared || e.Field == "length" && ty.Kind == "array":
	case e.Field == "toNat":
		return object
	case measures && (ty.Kind == "unknown" || ty.Kind == "user"):
		return support("measure", object, jsvalue.Quote(e.Field))
	case measures:
		return support("size", object)
	case ty.Kind == "map" && e.Field == "keys":
		return support("method", object, jsvalue.Quote(e.Field), "[]")
	case ty.Kind == "map":
		return support("get", object, jsvalue.Quote(e.Field))
	}
	return object + member(e.Field)
}

// unchain rewrites a?.b.c as a match on a, so that its steps are read like any others.
func unchain(e *lsc.Expr) *lsc.Expr {
	const binder = "?."
	value := e.ChainOn(&lsc.Expr{Kind: "var", Name: binder, Ty: e.Obj.Ty})
	return &lsc.Expr{Kind: "someMatch", Scrutinee: e.Obj, Binder: binder, SomeBody: value, NoneBody: undefined}
}

var undefined = &lsc.Expr{Kind: "var", Name: "undefined"}

func (c *clause) tagMatch(e *lsc.Expr) string {
	arms, otherwise := e.Cases, e.Fallthrough
	if otherwise == nil && len(arms) > 0 {
		arms, otherwise = arms[:len(arms)-1], arms[len(arms)-1].Body.Expr
	}
	declaration := c.Info.TypeDecl(e.TypeName)
	if declaration == nil || otherwise == nil {
		return c.skip("it matches on the undeclared type " + e.TypeName)
	}
	subject := c.at(e.Scrutinee, precedenceAtom)
	code := c.at(otherwise, precedenceArrow)
	for _, arm := range slices.Backward(arms) {
		var test string
		switch declaration.Discriminant {
		case "":
			test = subject + " === " + jsvalue.Quote(arm.Variant)
		case lsc.ArrayDiscriminant:
			test = fmt.Sprintf("Array.isArray(%s) === %t", subject, arm.Variant == "ArrayBranch")
		default: // lsc spells boolean tags as strings too
			test = "String(" + subject + member(declaration.Discriminant) + ") === " + jsvalue.Quote(arm.Variant)
		}
		code = choice(test, c.at(arm.Body.Expr, precedenceArrow), code)
	}
	return code
}
