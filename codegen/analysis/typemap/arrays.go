package typemap

import (
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// arrayKinds gives the collection that each name of an array type stands for. No input is null.
var arrayKinds = map[string]value.Collection{
	"array": value.Array, "array?": value.Array, "array1": value.Array, "array2": value.Array2, "array2?": value.Array2,
}

// sequence returns the shape of a seq or an array of some elements.
func (b *Builder) sequence(element *syntax.Type, collection value.Collection, spelled hints) (shape value.Type, err error) {
	shape = value.Type{Kind: value.Seq, Collection: collection, Length: spelled.length(), Array: spelled.typedArray()}
	shape.View = shape.Array != "" && spelled.areViews()
	switch {
	case shape.Array == "DataView":
		return shape, b.mismatch(spelled, "a sequence")
	case collection == value.Array2 && shape.Array != "":
		return shape, b.mismatch(spelled, "an array of two dimensions")
	case collection == value.Array2:
		shape.Elem, err = b.row(element, spelled.element())
	case shape.Array != "":
		shape.Elem, err = b.storedElement(element, shape.Array)
	default:
		shape.Elem, err = b.of(element, spelled.element())
	}
	return shape, err
}

// row returns the type of one row of an array2.
func (b *Builder) row(element *syntax.Type, spelled hints) (value.ID, error) {
	t := &syntax.Type{Name: "seq", Args: []*syntax.Type{element}}
	spelled, err := b.spelledAs(value.Seq, t, b.expand(spelled))
	if err != nil {
		return 0, err
	}
	shape, err := b.sequence(element, "", spelled)
	if err != nil {
		return 0, err
	}
	return b.intern(shape, Model{Type: written(t)})
}

// IsReference reports whether a type written in scope is that of an array or an object.
func (b *Builder) IsReference(t *syntax.Type, scope *syntax.Decl) bool {
	t, decl := b.unaliased(b.closed(&syntax.Type{Kind: t.Kind, Name: strings.TrimSuffix(t.Name, "?"), Args: t.Args}, scope, nil))
	if decl != nil && decl.Kind == syntax.SubsetType && decl.Type != nil {
		return b.IsReference(decl.Type, decl)
	}
	return arrayKinds[t.Name] != "" || t.Name == "object" || decl != nil && (decl.Kind == syntax.Class || decl.Kind == syntax.Trait)
}

// IsMutable reports whether the model can change some part of a value in place.
func (b *Builder) IsMutable(id value.ID) bool {
	return slices.ContainsFunc(b.Table.Reach(id), func(part value.ID) bool { return b.Table[part].IsArray() || b.Table[part].Form == value.Class })
}

// modified returns the positions, in a signature, of the parameters that a modifies clause names.
func (b *Builder) modified(c Callable, signature manifest.Signature) (positions []int) {
	named := map[*syntax.Node]bool{}
	for n := range syntax.All(c.Decl.Exprs("modifies")...) {
		named[n.Binder] = true
	}
	params := c.Params()
	for i, param := range params {
		position := len(signature.Params) - len(params) + i
		if named[param.Variable] && b.IsMutable(signature.Params[position].Type) {
			positions = append(positions, position)
		}
	}
	return positions
}

// addAliases gives a signature one more parameter for each array or object that could be the same as
// one that the call modifies. Aliasing changes nothing between those that are only read.
func (b *Builder) addAliases(c Callable, signature *manifest.Signature) error {
	changed := signature.Modified
	if c.HasReceiver() && len(c.Decl.Exprs("modifies")) > 0 {
		changed = append([]int{0}, changed...)
	}
	for position, param := range signature.Params {
		alias := manifest.Alias{Param: position, Choice: len(signature.Params)}
		isReference := b.Table[param.Type].IsArray() || b.Table[param.Type].Form == value.Class && b.lsc == nil
		for _, other := range changed {
			leads := other < position || !slices.Contains(changed, position)
			if leads && isReference && signature.Params[other].Type == param.Type {
				alias.Of = append(alias.Of, other)
			}
		}
		if alias.Of == nil {
			continue
		}
		choices := value.Type{Kind: value.Int, Min: &numeric.Int{}, Max: new(numeric.IntOf(int64(len(alias.Of))))}
		id, err := b.intern(choices, Model{Type: "int"})
		if err != nil {
			return err
		}
		signature.Params = append(signature.Params, manifest.Param{Name: "alias of " + param.Name, Type: id})
		signature.Aliases = append(signature.Aliases, alias)
	}
	return nil
}
