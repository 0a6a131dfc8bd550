package typemap

// JavaScript needs no tag for a datatype whose constructors each hold at most one value, if those
// values differ in shape, as JSON's do. A datatype that only wraps one value is the simplest case.

import (
	"cmp"
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/names"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/value"
)

// isUntagged reports whether the source writes a hand-written datatype bare, since it has no object for each constructor.
func (b *Builder) isUntagged(decl *syntax.Decl, spelled hints) bool {
	isWide := func(v syntax.Variant) bool {
		return v.Ghost || len(v.Fields) > 1 || len(Compiled(v.Fields)) != len(v.Fields)
	}
	if b.lsc != nil || decl.Kind != syntax.Datatype || slices.ContainsFunc(decl.Variants, isWide) {
		return false
	}
	// An inferred type follows the code even when the code is wrong, so a type of that name goes before it.
	if named := b.expand(hint(b.source.Named[syntax.Restore(decl.Name)])); len(spelled) == 0 || b.inferred && len(named) > 0 {
		spelled = named
	}
	absent, present := spelled.optional()
	hasField := slices.ContainsFunc(decl.Variants, func(v syntax.Variant) bool { return len(v.Fields) > 0 })
	if len(present) == 0 || !hasField && absent == nil || b.inferred && len(decl.Variants) > 1 && len(present[0].Members()) == 1 {
		return false
	}
	objects := present.keep(func(t *typescript.Type) bool { return t.Kind == typescript.Object })
	if len(decl.Variants) > 1 && tagField(decl, objects) != "" {
		return false
	}
	if len(objects) > 0 && len(objects.first().Properties) == 0 {
		return true // it has only an index signature
	}
	inferred := b.inferred
	b.inferred = false
	_, err := b.pairedLayout(decl, present)
	b.inferred = inferred
	isBare := len(objects) == 0 && hasField
	return isBare || err != nil && (!inferred || len(objects) == 0)
}

func (b *Builder) untagged(t *syntax.Type, decl *syntax.Decl, spelled hints) (value.ID, error) {
	if len(spelled) == 0 {
		spelled = b.expand(hint(b.source.Named[syntax.Restore(decl.Name)]))
	}
	key := t.String() + string(value.Untagged) + spelled.identity()
	if id, ok := b.known[key]; ok {
		return id, nil
	}
	id := b.add(key, value.Type{Kind: value.Data, Form: value.Untagged}, Model{Type: written(t), Decl: decl})
	b.open[id] = true
	defer delete(b.open, id)

	shape := b.Table[id]
	shape.Name = syntax.Restore(decl.Name)
	var constructors []Constructor
	for _, variant := range decl.Variants {
		constructor, spelling := Constructor{Name: variant.Name}, value.Variant{Name: syntax.Restore(variant.Name)}
		if len(variant.Fields) == 0 {
			spelling.Tag, spelling.Shape = constantFor(spelling.Name, spelled)
			if spelling.Shape == value.AnyShape {
				return 0, cmp.Or(b.mismatch(spelled, "the model's constructor "+spelling.Name), unsupported("%s has no spelling", variant.Name))
			}
		}
		for _, field := range variant.Fields {
			fieldType := b.closed(field.Type, decl, t.Args)
			fieldID, err := b.of(fieldType, spelled)
			if err != nil {
				return 0, b.whyNotBare(decl, spelled, err)
			}
			constructor.Fields = []Field{{field.Name, written(fieldType)}}
			spelling.Fields = []value.Field{{Name: syntax.Restore(field.Name), Type: fieldID}}
			if len(decl.Variants) > 1 {
				spelling.Shape = b.shapeOf(fieldID)
			}
		}
		constructors, shape.Variants = append(constructors, constructor), append(shape.Variants, spelling)
	}
	b.Table[id], b.Models[id].Constructors = shape, constructors
	return id, checkShapes(shape)
}

// whyNotBare prefers, for an object, the reason why it has not the datatype's fields.
func (b *Builder) whyNotBare(decl *syntax.Decl, spelled hints, err error) error {
	if !spelled.are(typescript.Object) {
		return err
	}
	_, asObject := b.pairedLayout(decl, spelled)
	return cmp.Or(asObject, err)
}

// constantFor spells a constructor without fields: as the literal of its name, or else as null or undefined.
func constantFor(constructor string, spelled hints) (tag any, shape value.Shape) {
	if tag, _ := findTag(constructor, "", spelled[0]); tag != nil {
		return tag, value.ConstantShape
	}
	absent, _ := spelled.optional()
	switch {
	case slices.Contains(absent, value.Undefined) && (len(absent) == 1 || names.Alike(constructor, "undefined")):
		return nil, value.UndefinedShape
	case slices.Contains(absent, value.Null):
		return nil, value.NullShape
	}
	return nil, value.AnyShape
}

// shapeOf returns the one Shape that all values of a type have, or AnyShape.
func (b *Builder) shapeOf(id value.ID) value.Shape {
	switch t := b.Table[id]; {
	case t.Kind == value.Bool:
		return value.BooleanShape
	case t.BigInt:
		return value.BigIntShape
	case t.Kind == value.Int && !t.Date, t.Kind == value.Real:
		return value.NumberShape
	case t.Kind == value.String, t.Kind == value.Char:
		return value.StringShape
	case t.Kind == value.Seq, t.Kind == value.Tuple:
		return value.ArrayShape
	case t.Kind == value.Set:
		return value.SetShape
	case t.Container == value.MapContainer:
		return value.MapShape
	case t.Kind == value.Map, t.Form == value.Record, t.Form == value.Tagged, t.Form == value.Class:
		return value.ObjectShape
	case t.Form == value.Enum && t.Variants[0].ShapeOfTag() == value.StringShape:
		return value.StringShape
	case t.Form == value.Untagged && len(t.Variants) == 1:
		return b.shapeOf(t.Variants[0].Fields[0].Type)
	}
	return value.AnyShape
}

// sameWhenSaved folds the shapes that a saved case writes alike.
var sameWhenSaved = map[value.Shape]value.Shape{value.BigIntShape: value.NumberShape, value.MapShape: value.ObjectShape}

// checkShapes refuses a type in which one value of JavaScript could be either of two constructors.
func checkShapes(t value.Type) error {
	class := func(v value.Variant) value.Shape {
		if v.Shape == value.ConstantShape {
			return v.ShapeOfTag()
		}
		return cmp.Or(sameWhenSaved[v.Shape], v.Shape)
	}
	for i, a := range t.Variants {
		for _, other := range t.Variants[:i] {
			areConstants := a.Shape == value.ConstantShape && other.Shape == value.ConstantShape && a.Tag != other.Tag
			if class(a) == class(other) && !areConstants || a.Shape == value.AnyShape || other.Shape == value.AnyShape {
				return unsupported("without a tag, JavaScript cannot tell %s from %s in %s", other.Name, a.Name, t.Name)
			}
		}
	}
	return nil
}

// admitsAbsent reports whether null or undefined is a value of an untagged type.
func (b *Builder) admitsAbsent(id value.ID) bool {
	t := b.Table[id]
	return t.Form == value.Untagged && slices.ContainsFunc(t.Variants, func(v value.Variant) bool {
		return v.Shape == value.NullShape || v.Shape == value.UndefinedShape ||
			len(t.Variants) == 1 && (b.Table[v.Fields[0].Type].Kind == value.Optional || b.admitsAbsent(v.Fields[0].Type))
	})
}
