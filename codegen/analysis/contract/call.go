package contract

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/source/lsc"
	"xcheck/driver/data/jsvalue"
)

func (c *clause) call(e *lsc.Expr) string {
	switch fn := e.Fn; {
	case fn.Kind == "field" && c.standalone != nil && c.isFree(fn.Obj) && c.File.Origins[fn.Obj.Name+"."+fn.Field].Path != "":
		return c.helperCall(fn.Obj.Name+"."+fn.Field, e)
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
	case fn.Name == "__setFromArray": // the rest are lsc's names for what bodies do
		return support("set", append(c.each(e.Args...), c.shapeArgument(c.elementType(e.Args[0]))...)...)
	case fn.Name == "MaxOfSeq", fn.Name == "MinOfSeq":
		return fmt.Sprintf("%s.reduce((a, b) => $.compute(%q, a, b))", c.at(e.Args[0], precedenceAtom), strings.ToLower(fn.Name[:3]))
	case c.standalone != nil:
		return c.helperCall(fn.Name, e)
	}
	c.free[e.Fn.Name] = true
	return support("call", append([]string{jsvalue.Quote(e.Fn.Name)}, c.helperArguments(e.Fn.Name, e.Args)...)...)
}

// helperCall calls the translation of a function or, if the model has no body for it, the function itself.
func (c *clause) helperCall(name string, e *lsc.Expr) string {
	home, ownName := c.homeOf(name)
	if home == nil {
		return c.at(e.Fn, precedenceAtom) + "(" + commas(c.helperArguments(name, e.Args)) + ")"
	}
	// A clause passes the model's flat parameters, and a body those of TypeScript.
	if raw := home.Extract.Function(ownName); c.isBody && raw != nil && slices.ContainsFunc(raw.TSParams, func(param lsc.TSParam) bool {
		return param.Kind != "simple" || param.Defaults != nil && len(e.Args) < len(raw.TSParams)
	}) {
		return c.skip("it calls " + name + " with a pattern, a rest parameter or a default value")
	}
	callee, _ := c.translated(name)
	return callee + "(" + commas(c.each(e.Args...)) + ")"
}

func (c *clause) methodCall(object *lsc.Expr, name string, args []*lsc.Expr) string {
	if c.isFree(object) && object.Name == "Math" {
		return c.mathCall(name, args)
	}
	switch {
	case name == "fromCharCode" && c.codePoints:
		name = "fromCodePoint"
	case name == "toLowerCase" && strings.Contains(c.Generated, "function StringToLower("): // later versions have an axiom
		name = "toAsciiLowerCase"
	case name == "toUpperCase" && strings.Contains(c.Generated, "function StringToUpper("):
		name = "toAsciiUpperCase"
	}
	receiver, codes := c.at(object, precedenceAtom), c.each(args...)
	ty := c.present(object.Ty)
	isNamespace := c.isFree(object) && ty.Kind == "unknown" && c.constant(object.Name) == nil
	switch shape := c.shapeArgument(c.elementType(object)); {
	case isNamespace || declaredFields(c.declaration(ty)) != nil || object.Name == "this":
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
	if typed == nil || raw == nil || !c.File.Values[name] || len(args) != len(typed.Params) {
		return codes
	}
	byName := map[string]string{}
	for i, param := range typed.Params {
		byName[param.Name] = c.spell(args[i], param, sortsInPlace(raw, param.Name))
	}
	written := c.File.Functions[name].Params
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
	case (ty.Kind == "int" || ty.Kind == "nat") && !c.isPlainInteger(arg):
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
