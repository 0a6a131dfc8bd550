package value

import (
	"slices"

	"xcheck/driver/data/jsvalue"
)

// Shape is what tells a variant from the others where JavaScript writes no tag.
type Shape string

// The shapes. No two variants of a type have the same one, unless they are constants.
const (
	AnyShape       Shape = "" // whatever no other variant is
	ConstantShape  Shape = "constant"
	NullShape      Shape = "null"
	UndefinedShape Shape = "undefined"
	BooleanShape   Shape = "boolean"
	NumberShape    Shape = "number"
	BigIntShape    Shape = "bigint"
	StringShape    Shape = "string"
	ArrayShape     Shape = "array" // typed ones too
	SetShape       Shape = "set"
	MapShape       Shape = "map"
	ObjectShape    Shape = "object" // any other
)

var shapes = map[jsvalue.Kind]Shape{
	jsvalue.Null: NullShape, jsvalue.Undefined: UndefinedShape, jsvalue.Bool: BooleanShape,
	jsvalue.Number: NumberShape, jsvalue.Rational: NumberShape, jsvalue.BigInt: BigIntShape, jsvalue.String: StringShape,
	jsvalue.Array: ArrayShape, jsvalue.Sparse: ArrayShape, jsvalue.Set: SetShape, jsvalue.Map: MapShape, jsvalue.Object: ObjectShape,
}

// formalShapes lists what else the Formal notation writes in the same way. No type has two such variants.
var formalShapes = map[jsvalue.Kind][]Shape{
	jsvalue.BigInt: {NumberShape}, jsvalue.Number: {BigIntShape}, jsvalue.Map: {ObjectShape},
}

// IsUntagged reports whether a Data value is written as its bare field.
func (t *Type) IsUntagged() bool { return t.Form == Untagged || t.Form == ArrayOrOther }

// ShapeOf returns the Shape of a variant of such a type.
func (t *Type) ShapeOf(variant int) Shape {
	if t.Form == ArrayOrOther && variant == 0 {
		return ArrayShape
	}
	return t.Variants[variant].Shape
}

// ShapeOfTag returns the Shape of the values among which a Tag is.
func (variant Variant) ShapeOfTag() Shape { return shapes[variant.jsTag().Kind] }

func (w writer) untagged(variant Variant, v Value) jsvalue.Value {
	switch variant.Shape {
	case ConstantShape:
		return variant.jsTag()
	case NullShape:
		return jsvalue.Value{Kind: jsvalue.Null}
	case UndefinedShape:
		return jsvalue.Value{Kind: jsvalue.Undefined}
	}
	return w.write(variant.Fields[0].Type, v.Items[0])
}

func (r reader) untagged(typ *Type, js jsvalue.Value) Value {
	if at := typ.variantTagged(js); at >= 0 {
		return Value{Tag: at}
	}
	candidates := []Shape{shapes[js.Kind], AnyShape}
	if r.notation == formal {
		candidates = slices.Insert(candidates, 1, formalShapes[js.Kind]...)
	}
	for _, shape := range candidates {
		for at, variant := range typ.Variants {
			if typ.ShapeOf(at) == shape && variant.Fields == nil {
				return Value{Tag: at}
			} else if typ.ShapeOf(at) == shape {
				return Value{Tag: at, Items: []Value{r.read(variant.Fields[0].Type, js)}}
			}
		}
	}
	return foreign(js)
}
