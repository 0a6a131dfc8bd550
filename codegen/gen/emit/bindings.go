package emit

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"xcheck/codegen/gen/wrappers"
)

// bindings writes one harness.Binding for each Dafny type, and the table that finds them by name.
func (w *writer) bindings() *jen.File {
	file := w.newFile(sharedPackage)
	converters := slices.SortedFunc(maps.Values(w.Converters), func(a, b *wrappers.Converter) int { return strings.Compare(a.Type, b.Type) })
	converters = slices.DeleteFunc(slices.Compact(converters), func(c *wrappers.Converter) bool { return c.Failure() != "" })
	var entries []jen.Code
	identifiers := map[*wrappers.Converter]string{}
	for _, converter := range converters {
		identifiers[converter] = "bind" + w.pool.Take("type", converter.Type)[len("Type"):]
		entries = append(entries, jen.Lit(converter.Type).Op(":").Id(identifiers[converter]).Call())
	}
	table := jen.Map(jen.String()).Qual(facade, "Binding")
	file.Comment("Converters returns the converters by the name of their type.")
	file.Func().Id("Converters").Params().Add(table).Block(jen.Return(table.Clone().Custom(lines, entries...)))
	for _, converter := range converters {
		file.Line()
		file.Func().Id(identifiers[converter]).Params().Qual(facade, "Binding").Block(
			jen.Return(jen.Qual(facade, "Binding").Custom(lines, w.binding(converter)...)))
	}
	return file
}

func (w *writer) binding(c *wrappers.Converter) []jen.Code {
	var fields []jen.Code
	if c.Variants != nil {
		fields = append(fields, field("Make", w.make(c.Variants)), field("Split", w.split(c.Variants)))
	}
	if c.Identity != nil {
		fields = append(fields, field("Wrap", w.wrap(c.Identity)))
	}
	unary := func(name string, wrapper *wrappers.Wrapper, result jen.Code) {
		if wrapper != nil {
			call := w.call(wrapper, func(int) *jen.Statement { return jen.Id("v") })
			fields = append(fields, field(name, jen.Func().Params(jen.Id("v").Any()).Add(result).Block(jen.Return(call))))
		}
	}
	unary("Holds", c.Holds, jen.Bool())
	unary("Narrow", c.Narrow, jen.Any())
	unary("Widen", c.Widen, jen.Any())
	return fields
}

// choose writes a statement for each variant. The last one needs no test.
func choose(count int, subject jen.Code, test, statement func(variant int) jen.Code) []jen.Code {
	var cases []jen.Code
	for i := range count - 1 {
		cases = append(cases, jen.Case(test(i)).Block(statement(i)))
	}
	if cases == nil {
		return []jen.Code{statement(0)}
	}
	return []jen.Code{jen.Switch(subject).Block(cases...), statement(count - 1)}
}

func (w *writer) make(variants []wrappers.Variant) jen.Code {
	return jen.Func().Params(jen.Id("variant").Int(), jen.Id("fields").Index().Any()).Any().Block(
		choose(len(variants), jen.Id("variant"),
			func(i int) jen.Code { return jen.Lit(i) },
			func(i int) jen.Code { return jen.Return(w.call(variants[i].Make, element("fields"))) })...)
}

func (w *writer) split(variants []wrappers.Variant) jen.Code {
	var body []jen.Code
	if len(variants) > 1 || len(variants[0].Fields) > 0 {
		body = append(body, jen.Id("typed").Op(":=").Id("v").Assert(goType(w.Model.Wrappers[variants[0].Make.Name].Results[0])))
	}
	body = append(body, choose(len(variants), jen.Null(),
		func(i int) jen.Code { return w.callee(variants[i].Is).Call(jen.Id("typed")) },
		func(i int) jen.Code {
			if len(variants[i].Fields) == 0 {
				return jen.Return(jen.Lit(i), jen.Id("fields"))
			}
			arguments := []jen.Code{jen.Id("fields")}
			for _, read := range variants[i].Fields {
				arguments = append(arguments, jen.Line().Add(boxed(w.callee(read).Call(jen.Id("typed")))))
			}
			return jen.Return(jen.Lit(i), jen.Append(arguments...))
		})...)
	return jen.Func().Params(jen.Id("v").Any(), jen.Id("fields").Index().Any()).Params(jen.Int(), jen.Index().Any()).Block(body...)
}

func (w *writer) wrap(identity *wrappers.Wrapper) jen.Code {
	function := w.Model.Wrappers[identity.Name].Params[0]
	var params, arguments []jen.Code
	for i, param := range function.Params {
		name := "arg" + strconv.Itoa(i)
		params, arguments = append(params, jen.Id(name).Add(goType(param))), append(arguments, jen.Id(name))
	}
	result := goType(function.Results[0])
	return jen.Func().Params(jen.Id("call").Func().Params(jen.Id("args").Op("...").Any()).Any()).Any().Block(
		jen.Return(jen.Func().Params(params...).Add(result).Block(jen.Return(jen.Id("call").Call(arguments...).Assert(result)))))
}
