package emit

import (
	"maps"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"xcheck/codegen/gen/wrappers"
)

// functions writes one harness.Function for each target and helper.
func (w *writer) functions() *jen.File {
	file := w.newFile(sharedPackage)
	file.PackageComment("// Package shared holds what the targets of " + strconv.Quote(w.Manifest.Source) + " have in common.")
	for _, target := range w.Manifest.Targets {
		if target.Folder != "" {
			w.function(file, target.Name, len(target.Params))
		}
		if target.Folder != "" && target.Maker != nil {
			w.function(file, target.Maker.Name, len(target.Maker.Params))
		}
	}
	var helpers []string
	for _, helper := range w.Manifest.Helpers {
		helpers = append(helpers, helper.Name)
		if w.identifiers[helper.Name] == "" {
			w.function(file, helper.Name, len(helper.Params))
		}
	}
	if helpers != nil {
		file.Comment("Helpers returns the functions that clauses call, in the order of the manifest.")
		file.Func().Id("Helpers").Params().Index().Qual(facade, "Function").Block(jen.Return(
			functionList(helpers, func(name string) jen.Code { return jen.Id(w.identifiers[name]).Call() })))
	}
	if len(w.Externs) > 0 {
		file.Comment("Externs returns what turns the outcome of JavaScript into a result of the model.")
		file.Func().Id("Externs").Params().Index().Qual(facade, "Function").Block(jen.Return(
			functionList(slices.Sorted(maps.Keys(w.Externs)), func(name string) jen.Code {
				return jen.Custom(lines, field("Name", jen.Lit(name)), field("Makers", w.operations(w.Externs[name].Makers)))
			})))
	}
	return file
}

func (w *writer) function(file *jen.File, name string, paramCount int) {
	w.identifiers[name] = w.pool.Take("model", name)
	fields := append([]jen.Code{field("Name", jen.Lit(name))}, w.functionFields(w.Functions[name], paramCount)...)
	file.Comment("// " + w.identifiers[name] + " returns the model of " + strconv.Quote(name) + ".")
	file.Func().Id(w.identifiers[name]).Params().Qual(facade, "Function").Block(
		jen.Return(jen.Qual(facade, "Function").Custom(lines, fields...)))
	file.Line()
}

// operations writes the makers or members of a class. They have no ensures, which alone count parameters.
func (w *writer) operations(all []*wrappers.Function) jen.Code {
	return jen.Index().Qual(facade, "Function").CustomFunc(lines, func(g *jen.Group) {
		for _, f := range all {
			g.Custom(lines, w.functionFields(f, -1)...)
		}
	})
}

func (w *writer) functionFields(f *wrappers.Function, paramCount int) (fields []jen.Code) {
	if f.Makers != nil {
		return []jen.Code{field("Makers", w.operations(f.Makers)), field("Members", w.operations(f.Members))}
	}
	args := jen.Id("args").Index().Any()
	argument := func(position int) *jen.Statement {
		if position == paramCount {
			return jen.Id("result")
		}
		return element("args")(position)
	}
	clauses := func(all []wrappers.Clause, params ...jen.Code) jen.Code {
		return jen.Index().Func().Params(params...).Bool().CustomFunc(lines, func(g *jen.Group) {
			for _, clause := range all {
				entry := jen.Nil()
				if clause.Wrapper != nil && clause.Failure == "" {
					entry = jen.Func().Params(params...).Bool().Block(jen.Return(w.call(clause.Wrapper, argument)))
				}
				g.Comment("// " + commentText(clause.Text)).Line().Add(entry)
			}
		})
	}

	if len(f.Requires) > 0 {
		fields = append(fields, field("Requires", clauses(f.Requires, args)))
	}
	if f.Narrowing != nil {
		holds := jen.Func().Params(args).Bool().Block(jen.Return(w.call(f.Narrowing, argument)))
		fields = append(fields, field("Narrowing", holds))
	}
	body := []jen.Code{jen.Return(boxed(w.call(f.Call, argument)))}
	if len(w.Model.Wrappers[f.Call.Name].Results) == 0 {
		body = []jen.Code{w.call(f.Call, argument), jen.Return(jen.Nil())}
	}
	if f.Throws {
		body = []jen.Code{
			jen.List(jen.Id("result"), jen.Id("failure")).Op(":=").Add(w.call(f.Call, argument)),
			jen.If(jen.Id("failure").Dot("Cardinality").Call().Op(">").Lit(0)).Block(
				jen.Return(jen.Qual(facade, "Failed").Values(field("Description", jen.Id("failure"))))),
			jen.Return(boxed(jen.Id("result"))),
		}
	}
	fields = append(fields, field("Call", jen.Func().Params(args).Any().Block(body...)))
	if len(f.Ensures) > 0 {
		fields = append(fields, field("Ensures", clauses(f.Ensures, args, jen.Id("result").Any())))
	}
	if len(f.Ensures) > 0 && f.Throws {
		var onFailure []wrappers.Clause
		for _, clause := range f.Ensures {
			onFailure = append(onFailure, wrappers.Clause{Wrapper: clause.OnFailure, Text: clause.Text})
		}
		fields = append(fields, field("EnsuresOnFailure", clauses(onFailure, args)))
	}
	return fields
}

// commentText escapes what would end a line comment, or what Go refuses in a source file.
func commentText(text string) string {
	var safe []rune
	for _, r := range text {
		if strconv.IsPrint(r) {
			safe = append(safe, r)
		} else {
			quoted := strconv.QuoteRune(r)
			safe = append(safe, []rune(quoted[1:len(quoted)-1])...)
		}
	}
	return string(safe)
}
