package constructs

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"xcheck/codegen/source/lsc"
	"xcheck/driver/data/construct"
)

// JSON escapes a surrogate only when it stands alone.
var loneSurrogate = regexp.MustCompile(`(^|[^\\])(\\\\)*\\ud[89a-f]`)

func (f *finder) expression(e *lsc.Expr) {
	f.literal(e)
	switch e.Kind {
	case "var":
		f.name(e.Name)
	case "num":
		size, _ := e.Value.Number()
		f.noteIf(construct.Fraction, size != math.Trunc(size))
	case "str":
		f.noteIf(construct.SurrogateLiteral, loneSurrogate.MatchString(string(e.Value)))
	case "binop":
		f.binary(e)
	case "unop":
		f.noteIf(construct.Bitwise, e.Op == "~" && f.sort(f.typeOf(e.Expr)) != bigint)
		if e.Op == "!" {
			f.condition(e.Expr)
		}
	case "conditional":
		f.condition(e.Cond)
	case "field":
		f.noteIf(construct.StringMeasure, e.Field == "length" && f.sort(f.typeOf(e.Obj)) == text)
		class, _, _ := strings.Cut(f.current, ".")
		if e.Obj.Name == "this" {
			f.reach(class + "." + e.Field)
		}
	case "index":
		sort := f.sort(f.typeOf(e.Obj))
		f.noteIf(construct.StringMeasure, sort == text)
		f.noteIf(construct.RecordLookup, sort == table && e.Idx.Kind != "str")
		f.noteIf(construct.ContainerCast, sort == mapping)
	case "arrayLiteral":
		for _, element := range e.Elems {
			f.share(element)
		}
	case "record":
		for _, field := range e.Fields {
			f.share(field.Value)
		}
	case "emptyCollection":
		key, _ := f.parts(f.parse(e.TSType))
		f.noteIf(construct.IdentityTest, len(e.InitElems) > 1 && f.composite(key))
	case "call":
		f.call(e)
	case "optChain":
		f.expression(e.ChainOn(e.Obj))
		return
	case "lambda":
		f.lambda(e, ofKind(unknown))
		return
	}
	for _, operand := range e.Operands() {
		if e.Kind != "call" || operand.Kind != "lambda" {
			f.expression(operand)
		}
	}
}

// name is the use of a variable, or of a function or constant, which it follows.
func (f *finder) name(name string) {
	v := f.variables[name]
	if v != nil && v.sortedAt > 0 {
		f.noteAt(construct.AliasedUpdate, v.sortedAt)
	}
	if f.variables[name] != nil || slices.Contains(f.reached, name) {
		return
	}
	f.reach(name)
	constant := f.constant(name)
	if constant != nil && constant.Value != nil {
		f.expression(constant.Value)
		declared := regexp.MustCompile(`^(export\s+)?const\s+` + regexp.QuoteMeta(name) + `\b`)
		line := 1 + slices.IndexFunc(f.lines, declared.MatchString)
		f.exponents(line, line)
	}
}

func (f *finder) binary(e *lsc.Expr) {
	left, right := f.typeOf(e.Left), f.typeOf(e.Right)
	leftSort, rightSort := f.sort(left), f.sort(right)
	switch e.Op {
	case "===", "!==":
		f.noteIf(construct.AbsenceTest, e.Left.Name == "undefined" || e.Right.Name == "undefined")
		f.noteIf(construct.IdentityTest, f.composite(left) && f.composite(right))
	case "<", "<=", ">", ">=":
		f.noteIf(construct.StringOrder, leftSort == text || rightSort == text)
		f.noteIf(construct.AliasOrder, f.aliases(left, text))
	case "||":
		f.noteIf(construct.AliasCondition, f.aliases(left, number, text, bigint))
	case "in":
		f.noteIf(construct.ArrayIn, rightSort == array)
		f.noteIf(construct.RecordLookup, rightSort == table && e.Left.Kind != "str")
		f.noteIf(construct.ContainerCast, rightSort == mapping || rightSort == set)
	case "+":
		f.noteIf(construct.NumberText, leftSort == text && rightSort == number || leftSort == number && rightSort == text)
	case "/":
		f.noteIf(construct.Fraction, leftSort != bigint && rightSort != bigint)
	case "%":
		f.noteIf(construct.AliasRemainder, f.aliases(left, number, bigint))
	case "&", "|", "^", "<<", ">>", ">>>":
		if leftSort != bigint && rightSort != bigint && e.Right.Kind != "bigint" {
			count, _ := e.Right.Value.Number()
			f.note(construct.Bitwise)
			f.noteIf(construct.LongShift, len(e.Op) > 1 && count >= 32)
		}
	}
}

func (f *finder) call(e *lsc.Expr) {
	callee := f.Extract.Function(e.Fn.Name)
	if callee != nil {
		for i := range min(len(e.Args), len(callee.Params)) {
			f.pass(e.Args[i], f.parse(callee.Params[i].TSType))
		}
	}
	element := ofKind(unknown)
	if e.Fn.Kind == "field" {
		_, element = f.parts(f.typeOf(e.Fn.Obj))
		f.method(e.Fn.Obj, e.Fn.Field, e.Args)
	}
	for _, arg := range e.Args {
		if arg.Kind == "lambda" {
			f.lambda(arg, element)
		}
	}
}

func (f *finder) method(receiver *lsc.Expr, name string, args []*lsc.Expr) {
	ty := f.typeOf(receiver)
	key, _ := f.parts(ty)
	isText := f.sort(ty) == text
	switch name {
	case "toLowerCase", "toUpperCase":
		f.note(construct.CaseChange)
	case "charCodeAt", "fromCharCode":
		f.note(construct.CodeUnit)
	case "startsWith", "endsWith", "split":
		f.noteIf(construct.DroppedArgument, len(args) > 1)
	case "slice", "substring":
		f.noteIf(construct.StringMeasure, isText)
	case "includes", "indexOf", "has", "get", "add", "set", "delete":
		f.noteIf(construct.DroppedArgument, isText && name == "includes" && len(args) > 1)
		f.noteIf(construct.SearchFrom, isText && name == "indexOf" && len(args) > 1)
		f.noteIf(construct.StringMeasure, isText && name == "indexOf")
		f.noteIf(construct.IdentityTest, f.composite(key))
		f.noteIf(construct.RecordLookup, f.sort(ty) == table)
	}
	// lsc also writes these calls for spreads, which copy.
	changes := slices.Contains(strings.Fields("push pop shift unshift sort add set delete"), name)
	v := f.holder(receiver)
	if v != nil && changes && f.written(`\.`+name+`\s*\(|\bdelete\s`) {
		f.update(v, receiver.Kind != "var")
		for _, arg := range args {
			f.share(arg)
		}
	}
}
