package typemap

import (
	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
)

// Instance returns the type of a class's objects where only the model's own code makes and reads
// them, so that its fields need no spelling.
func (b *Builder) Instance(class *syntax.Decl) (value.ID, error) {
	return b.intern(value.Type{Kind: value.Token, Name: syntax.Restore(class.Name)}, Model{Type: written(b.own(class))})
}

// Makes reports whether a declaration is a constructor of a class, or returns one of its objects
// without being called on one.
func (b *Builder) Makes(decl, class *syntax.Decl) bool {
	results := Compiled(decl.Results)
	if decl.Kind == syntax.Constructor || !decl.Has("static") || len(results) != 1 {
		return decl.Kind == syntax.Constructor
	}
	return b.lookUpType(decl, results[0].Type.Name) == class
}

// Operation is the signature of an Object's maker or member, as its variant has it.
type Operation struct {
	Name   string
	Params []manifest.Param
	Result value.ID
}

// ObjectSignature returns the types of the target of a class or reducer, as manifest.Object describes them.
func (b *Builder) ObjectSignature(name string, makers, members []Operation) manifest.Signature {
	declare := func(role string, t value.Type) value.ID {
		return b.add(role+" of "+name, t, Model{Type: role + " of " + name})
	}
	tagged := func(variants []value.Variant) value.Type {
		return value.Type{Kind: value.Data, Form: value.Tagged, TagField: manifest.CallTag, Variants: variants}
	}
	calls := func(operations []Operation) (variants []value.Variant) {
		for _, operation := range operations {
			variant := value.Variant{Name: operation.Name, Tag: operation.Name}
			for _, param := range operation.Params {
				variant.Fields = append(variant.Fields, value.Field(param))
			}
			variants = append(variants, variant)
		}
		return variants
	}
	var results []value.Variant
	for _, member := range members {
		variant := value.Variant{Name: member.Name, Tag: member.Name}
		if b.Table[member.Result].Kind != value.Void {
			variant.Fields = []value.Field{{Name: "result", Type: member.Result}}
		}
		results = append(results, variant)
	}
	results = append(results, value.Variant{Name: "Failure", Tag: manifest.FailedTag})
	return manifest.Signature{
		Name: name,
		Params: []manifest.Param{
			{Name: "start", Type: declare("start", tagged(calls(makers)))},
			{Name: "calls", Type: declare("calls", value.Type{Kind: value.Seq, Elem: declare("call", tagged(calls(members)))})},
		},
		Result: declare("results", value.Type{Kind: value.Seq, Elem: declare("result", tagged(results))}),
	}
}
