package wrappers

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"xcheck/codegen/analysis/typemap"
	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/value"
)

// Converter is the wrappers from which the model.Binding of one Dafny type is written. Those that
// the type does not need are nil.
type Converter struct {
	Type     string
	Variants []Variant
	// Identity takes a function, and so shows the Go type that it must have.
	Identity             *Wrapper
	Holds, Narrow, Widen *Wrapper

	all []*Wrapper
}

// Variant makes, recognises and takes apart the values of one constructor.
type Variant struct {
	Make   *Wrapper
	Is     *Wrapper // nil for the last variant
	Fields []*Wrapper
}

// Failure says why some wrapper of the type was not compiled.
func (c *Converter) Failure() string {
	for _, w := range c.all {
		if w.Failure != "" {
			return w.Failure
		}
	}
	return ""
}

// converter returns the wrappers of a type, or nil if the runtime's own type serves.
func (p *Program) converter(id value.ID) *Converter {
	model := p.types.Models[id]
	isFunction := p.types.Table[id].Kind == value.Function
	if model.Constructors == nil && model.Refinements == nil && !model.Converted && !isFunction {
		return nil
	}
	c := p.shared[model.Type]
	if c != nil {
		p.Converters[id] = c
		return c
	}
	c = &Converter{Type: syntax.Restore(model.Type)}
	p.shared[model.Type], p.Converters[id] = c, c
	w := converterWriter{Program: p, model: model, converter: c, refs: p.namedIn(model.Type + " " + model.Base), value: p.prefix + "Value"}
	for i := range model.Constructors {
		c.Variants = append(c.Variants, w.variant(i))
	}
	if isFunction {
		c.Identity = w.function("identity "+model.Type, model.Base, model.Base, w.value)
	}
	if model.Converted {
		c.Narrow = w.function("narrow "+model.Type, model.Base, model.Type, w.value+" as "+model.Type)
		c.Widen = w.function("widen "+model.Type, model.Type, model.Base, w.value+" as "+model.Base)
	}
	if model.Refinements != nil {
		c.Holds = w.holds()
	}
	return c
}

type converterWriter struct {
	*Program
	model     typemap.Model
	converter *Converter
	refs      []*syntax.Decl
	value     string // the parameter
}

func (w converterWriter) wrapper(keyword, name, text string, needs ...*Wrapper) *Wrapper {
	added := w.add(w.source.Root, keyword, name, text, w.refs, needs...)
	w.converter.all = append(w.converter.all, added)
	return added
}

func (w converterWriter) function(name, from, to, body string, needs ...*Wrapper) *Wrapper {
	return w.wrapper("function", name, fmt.Sprintf("(%s: %s): %s { %s }", w.value, from, to, body), needs...)
}

func (w converterWriter) variant(index int) Variant {
	constructor, base := w.model.Constructors[index], w.model.Base
	name := base
	if len(w.model.Constructors) > 1 {
		name += " " + constructor.Name
	}
	var v Variant
	var variables, declared []string
	for i, field := range constructor.Fields {
		variables = append(variables, w.prefix+strconv.Itoa(i))
		declared = append(declared, variables[i]+": "+field.Type)
	}
	for _, field := range slices.Concat(constructor.Fields, constructor.Ghosts) {
		w.refs = append(slices.Clip(w.refs), w.namedIn(field.Type)...)
	}
	class := w.model.Decl
	if class != nil && class.Kind == syntax.Class {
		v.Make = w.allocate(name, variables, declared)
	} else {
		made := w.construction(constructor, variables)
		v.Make = w.wrapper("function", "make "+name, fmt.Sprintf("(%s): %s { %s }", list(declared), base, made))
	}
	if index < len(w.model.Constructors)-1 {
		v.Is = w.function("is "+name, base, "bool", w.value+"."+constructor.Name+"?")
	}
	for _, field := range constructor.Fields {
		read := w.value + "." + field.Name
		if field.Name == "" { // which only the one field of a bare value may be
			read = fmt.Sprintf("match %s case %s(%sField) => %[3]sField", w.value, constructor.Name, w.prefix)
		}
		v.Fields = append(v.Fields, w.function("read "+name+" "+field.Name, base, field.Type, read))
	}
	return v
}

// construction applies a datatype's constructor. Nothing compiled reads a ghost field, so any value will do for one.
func (w converterWriter) construction(constructor typemap.Constructor, variables []string) string {
	var choices strings.Builder
	arguments := slices.Clone(variables)
	for i := 0; constructor.Ghosts != nil && i < len(variables); i++ {
		arguments[i] = constructor.Fields[i].Name + " := " + variables[i]
	}
	for i, field := range constructor.Ghosts {
		fmt.Fprintf(&choices, "ghost var %sGhost%d: %s :| true; ", w.prefix, i, field.Type)
		arguments = append(arguments, fmt.Sprintf("%s := %sGhost%d", field.Name, w.prefix, i))
	}
	made := w.model.Base + "." + constructor.Name
	if len(arguments) == 0 {
		return made
	}
	return choices.String() + made + "(" + list(arguments) + ")"
}

// allocate makes an object with the given state, past any constructor of the user's.
func (w converterWriter) allocate(name string, variables, declared []string) *Wrapper {
	class, fields := w.model.Decl, w.model.Constructors[0].Fields
	signature := fmt.Sprintf("(%s) returns (%s: %s)", list(declared), w.value, w.model.Base)
	assign := func(object string) string {
		var statements strings.Builder
		for i, field := range fields {
			fmt.Fprintf(&statements, " %s.%s := %s;", object, field.Name, variables[i])
		}
		return statements.String()
	}
	var own []string
	needsConstructor := false
	for _, member := range class.Members {
		i := slices.IndexFunc(fields, func(f typemap.Field) bool { return f.Name == member.Name })
		if i >= 0 {
			own, w.refs = append(own, variables[i]+": "+member.Type.String()), append(slices.Clip(w.refs), member)
			needsConstructor = needsConstructor || member.Kind == syntax.Const
		}
		needsConstructor = needsConstructor || member.Kind == syntax.Constructor
	}
	if !needsConstructor && class.Parent != w.source.Root { // only its own module may allocate it
		local := class.Name + w.instance(class)
		blank := w.add(class.Parent, "method", "new "+name, fmt.Sprintf("() returns (%s: %s) { %[1]s := new %[2]s; }", w.value, local), w.refs)
		return w.wrapper("method", "make "+name, fmt.Sprintf("%s { %s := %s();%s }", signature, w.value, w.qualified(blank), assign(w.value)), blank)
	}
	if !needsConstructor {
		return w.wrapper("method", "make "+name, fmt.Sprintf("%s { %s := new %s;%s }", signature, w.value, w.model.Base, assign(w.value)))
	}
	constructor := w.add(class, "constructor", "fill "+name, fmt.Sprintf("(%s) {%s }", list(own), assign("this")), w.refs)
	text := fmt.Sprintf("%s { %s := new %s.%s(%s); }", signature, w.value, w.model.Base, constructor.Name, list(variables))
	return w.wrapper("method", "make "+name, text, constructor)
}

// holds tests each constraint in the module that states it, innermost first.
func (w converterWriter) holds() *Wrapper {
	var tests []string
	var needs []*Wrapper
	for _, refinement := range w.model.Refinements {
		decl, variableType, argument := refinement.Decl, "int", w.value
		if decl.Type != nil {
			variableType = w.instantiated(decl.Type, decl).String()
		}
		if w.model.Converted {
			argument += " as " + refinement.Of
		}
		text := fmt.Sprintf("(%s: %s) { %s }", decl.Variable, variableType, decl.Constraint)
		test := w.add(decl.Parent, "predicate", "constrain "+decl.Name, text, append(w.source.NodeRefs(decl, decl.Constraint), decl))
		tests, needs = append(tests, w.qualified(test)+"("+argument+")"), append(needs, test)
	}
	return w.function("holds "+w.model.Type, w.model.Base, "bool", strings.Join(tests, " && "), needs...)
}
