package obligations

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/numeric"
)

// maxInputDepth and maxInputs bound the preconditions that are written for nested types. Leaving
// one out only makes a proof harder.
const (
	maxInputDepth = 5
	maxInputs     = 200
)

// input is a number or a collection inside a parameter, in Dafny and in lsc's specifications.
type input struct {
	dafny, spec     string // the value; spec is empty where this package cannot spell it there
	around, specFor string // formats that quantify over it
	kind            string // int, nat or length
}

func (in input) then(dafnyStep, specStep string) input {
	in.dafny += dafnyStep
	in.spec += specStep
	if specStep == "" || in.spec == specStep {
		in.spec = ""
	}
	return in
}

func (in input) under(condition string) input {
	in.around = fmt.Sprintf(in.around, condition+" ==> %s")
	return in
}

type inputWalk struct {
	*Analysis
	unit   *Unit
	inputs []input
}

func (a *Analysis) inputsOf(u *Unit) []input {
	w := &inputWalk{Analysis: a, unit: u}
	for _, param := range u.model.Params {
		w.walk(input{dafny: param.Name, spec: a.sourceName(param.Name), around: "%s", specFor: "%s"}, param.Type, 0)
	}
	for _, field := range u.model.Parent.Members {
		if field.Kind == syntax.Field && !field.IsGhost() && field.Type != nil {
			w.walk(input{dafny: "this." + field.Name, spec: "this." + a.sourceName(field.Name), around: "%s", specFor: "%s"}, field.Type, 0)
		}
	}
	return w.inputs
}

// sourceName undoes lsc's renaming.
func (a *Analysis) sourceName(name string) string {
	name = syntax.Restore(name)
	for source, emitted := range a.Metadata.Info.Dafny.EmittedNames {
		if emitted == name {
			return source
		}
	}
	return name
}

// underlying follows type synonyms.
func (a *Analysis) underlying(t *syntax.Type) *syntax.Type {
	for range maxInputs {
		d := a.Model.Lookup(nil, t.Name)
		if d == nil || d.Kind != syntax.Synonym {
			break
		}
		t = substitute(d.Type, d.TypeParams, t.Args)
	}
	return t
}

func substitute(t *syntax.Type, params []syntax.TypeParam, args []*syntax.Type) *syntax.Type {
	i := slices.IndexFunc(params, func(p syntax.TypeParam) bool { return p.Name == t.Name })
	if i >= 0 && i < len(args) {
		return args[i]
	}
	out := &syntax.Type{Kind: t.Kind, Name: t.Name}
	for _, arg := range t.Args {
		out.Args = append(out.Args, substitute(arg, params, args))
	}
	return out
}

func (w *inputWalk) walk(in input, t *syntax.Type, depth int) {
	generic := slices.ContainsFunc(w.unit.model.TypeParams, func(p syntax.TypeParam) bool { return p.Name == t.Name })
	if generic || depth > maxInputDepth || len(w.inputs) >= maxInputs {
		return
	}
	t = w.underlying(t)
	variable := fmt.Sprintf("%si%d", w.prefix, depth)
	switch t.Name {
	case "int", "nat":
		in.kind = t.Name
		w.inputs = append(w.inputs, in)
		return
	case "string", "seq", "set", "map":
		in.kind = "length"
		w.inputs = append(w.inputs, in)
	}
	switch {
	case t.Name == "seq" && len(t.Args) == 1:
		index := w.specIndex(depth)
		element := in.under(fmt.Sprintf("forall %s :: 0 <= %[1]s < |%s|", variable, in.dafny)).then("["+variable+"]", "["+index+"]")
		element.specFor = fmt.Sprintf(in.specFor, fmt.Sprintf("forall(%s, 0 <= %[1]s && %[1]s < %s.length ==> %%s)", index, in.spec))
		w.walk(element, t.Args[0], depth+1)
	case t.Name == "set" && len(t.Args) == 1 || t.Name == "map" && len(t.Args) == 2:
		member := in.under(fmt.Sprintf("forall %s :: %[1]s in %s", variable, in.dafny))
		w.walk(input{dafny: variable, around: member.around, specFor: "%s"}, t.Args[0], depth+1)
		if t.Name == "map" {
			w.walk(member.then("["+variable+"]", ""), t.Args[1], depth+1)
		}
	case t.Kind == syntax.Tuple:
		for i, item := range t.Args {
			w.walk(in.then(fmt.Sprint(".", i), fmt.Sprint("[", i, "]")), item, depth+1)
		}
	default:
		w.walkDatatype(in, t, depth)
	}
}

func (w *inputWalk) walkDatatype(in input, t *syntax.Type, depth int) {
	d := w.Model.Lookup(nil, t.Name)
	if d == nil {
		return
	}
	for _, variant := range d.Variants {
		for _, field := range variant.Fields {
			part := in.then("."+field.Name, "."+w.sourceName(field.Name))
			if len(d.Variants) > 1 {
				part = part.under(in.dafny + "." + variant.Name + "?")
			}
			if len(d.Variants) > 1 || !w.unit.mentions(field.Name) {
				part.spec = ""
			}
			if field.Name != "" {
				w.walk(part, substitute(field.Type, d.TypeParams, t.Args), depth+1)
			}
		}
	}
}

func (u *Unit) mentions(name string) bool {
	return slices.ContainsFunc(u.Reach(), func(other *Unit) bool {
		return other.generated.Body.Contains(func(n *syntax.Node) bool { return n.Text == name })
	})
}

// specIndex names the variable of a suggested forall.
func (w *inputWalk) specIndex(depth int) string {
	name := "k" + strings.Repeat("k", depth)
	for slices.ContainsFunc(w.unit.model.Params, func(p syntax.Param) bool { return p.Name == name }) {
		name += "0"
	}
	return name
}

// limits narrow the inputs of a twin. The zero value admits every safe input.
type limits struct {
	bound  *numeric.Int // on the numbers that a specification can name
	length int          // on collections, inclusive
}

func preconditions(inputs []input, l limits) []string {
	var all []string
	for _, in := range inputs {
		bound := numeric.IntOf(numeric.MaxSafe)
		if l.bound != nil && in.spec != "" {
			bound = *l.bound
		}
		claim := fmt.Sprintf("-%s <= %s <= %[1]s", bound, in.dafny)
		switch {
		case in.kind == "length" && l.length > 0:
			claim = fmt.Sprintf("|%s| <= %d", in.dafny, l.length)
		case in.kind == "length":
			claim = fmt.Sprintf("|%s| < %d", in.dafny, maxLength)
		}
		all = append(all, fmt.Sprintf(in.around, claim))
	}
	return all
}

// specification writes, as lsc reads it, the preconditions that a bound adds.
func specification(inputs []input, bound numeric.Int) []string {
	var lines []string
	for _, in := range inputs {
		claim := fmt.Sprintf("%s <= %s", in.spec, bound)
		if in.kind == "int" {
			claim = fmt.Sprintf("-%s <= %s && %s", bound, in.spec, claim)
		}
		if in.kind != "length" && in.spec != "" {
			lines = append(lines, "//@ requires "+fmt.Sprintf(in.specFor, claim))
		}
	}
	return lines
}
