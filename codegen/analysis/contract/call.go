package contract

import (
	"slices"
	"strings"

	"xcheck/codegen/source/lsc"
	"xcheck/driver/data/jsvalue"
)

func (c *clause) call(e *lsc.Expr) string {
	switch fn := e.Fn; {
	case fn.Kind == "field":
		return c.methodCall(fn.Obj, fn.Field, e.Args)
	case !c.isFree(fn):
		return c.at(fn, precedenceAtom) + "(" + commas(c.each(e.Args...)) + ")"
	case fn.Name == "Perm" && len(e.Args) == 2: // lsc's name for perm
		return support("perm", append(c.each(e.Args...), c.shapeArgument(c.elementType(e.Args[0]))...)...)
	case (fn.Name == "Number" || fn.Name == "BigInt") && len(e.Args) == 1:
		return c.at(e.Args[0], precedenceAtom) // the proof has one kind of integer
	case fn.Name == "String":
		return "String(" + commas(c.each(e.Args...)) + ")"
	}
	c.free[e.Fn.Name] = true
	if c.typed {
		return c.helper(e.Fn.Name) + "(" + commas(c.helperArguments(e.Fn.Name, e.Args)) + ")"
	}
	return support("call", append([]string{jsvalue.Quote(e.Fn.Name)}, c.helperArguments(e.Fn.Name, e.Args)...)...)
}

func (c *clause) methodCall(object *lsc.Expr, name string, args []*lsc.Expr) string {
	if c.isFree(object) && object.Name == "Math" && c.bigints {
		if name == "floor" && len(args) == 1 && args[0].Op == "/" {
			name, args = "floor/", []*lsc.Expr{args[0].Left, args[0].Right}
		}
		return support("apply", append([]string{jsvalue.Quote(name)}, c.each(args...)...)...)
	}
	receiver, codes := c.at(object, precedenceAtom), c.each(args...)
	ty := c.present(object.Ty)
	isNamespace := c.isFree(object) && ty.Kind == "unknown"
	switch shape := c.shapeArgument(c.elementType(object)); {
	case isNamespace || ty.Kind == "string" || declaredFields(c.declaration(ty)) != nil || object.Name == "this":
		return receiver + member(name) + "(" + commas(codes) + ")"
	case name == "has" && len(args) == 1:
		return support(name, slices.Concat([]string{receiver}, codes, shape)...)
	case name == "get" && len(args) == 1:
		return support(name, receiver, codes[0])
	default:
		return support("method", slices.Concat([]string{receiver, jsvalue.Quote(name), "[" + commas(codes) + "]"}, shape)...)
	}
}

// helperArguments spells the proof's flat arguments as the source's function takes them.
func (c *clause) helperArguments(name string, args []*lsc.Expr) []string {
	codes := c.each(args...)
	typed, raw := c.Info.Function(name), c.Extract.Function(name)
	if typed == nil || raw == nil || !c.file.Values[name] || len(args) != len(typed.Params) {
		return codes
	}
	byName := map[string]string{}
	for i, param := range typed.Params {
		byName[param.Name] = c.spell(args[i], param, sortsInPlace(raw, param.Name))
	}
	written := c.file.Functions[name].Params
	var arranged []string
	for i, param := range raw.TSParams {
		var entries []string
		for _, bound := range param.Binds {
			code := byName[bound]
			switch param.Kind {
			case "rest":
				code = "..." + code
			case "object":
				if i < len(written) && written[i].Keys[bound] != "" {
					bound = written[i].Keys[bound]
				}
				code = propertyKey(bound) + ": " + code
			}
			entries = append(entries, code)
		}
		if param.Kind == "object" {
			entries = []string{"{ " + commas(entries) + " }"}
		}
		arranged = append(arranged, entries...)
	}
	return arranged
}

func (c *clause) spell(arg *lsc.Expr, param lsc.Param, copied bool) string {
	switch ty := c.resolve(param.Ty); {
	case ty.Big:
		return "BigInt(" + c.at(arg, precedenceObject) + ")"
	case c.bigints && (ty.Kind == "int" || ty.Kind == "nat"):
		return "Number(" + c.at(arg, precedenceObject) + ")"
	case ty.Kind == "optional" && ty.Nullish != "both":
		spelling := param.TSType
		alias := c.declaration(param.Ty)
		if alias != nil {
			spelling = alias.AliasOf
		}
		isNull := func(member string) bool { return strings.TrimSpace(member) == "null" }
		if slices.ContainsFunc(strings.Split(spelling, "|"), isNull) {
			return c.at(arg, precedenceEquality) + " ?? null"
		}
		return c.at(arg, precedenceEquality) + " ?? undefined"
	case copied && ty.Kind == "array":
		return "[..." + c.at(arg, precedenceAtom) + "]"
	}
	return c.at(arg, precedenceObject)
}

// sortsInPlace finds the one way in which a function that the proof calls pure can change its argument.
func sortsInPlace(function *lsc.RawFunction, param string) bool {
	found := false
	lsc.Walk(function.Body, func(e *lsc.Expr) { found = found || e.Field == "sort" && e.Obj.Name == param })
	return found
}
