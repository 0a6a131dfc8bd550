// Package value is the one data model of the loop: the types of a target and the exact values
// of those types, with their JavaScript forms.
package value

import "xcheck/numeric"

// ID is the position of a type in its Table. Recursive types refer to themselves by ID.
type ID int

// Table holds every type of one source.
type Table []Type

// Kind is what a type is in the model.
type Kind uint8

// The kinds. The manifest spells them by name.
const (
	Void     Kind = iota // no result, or Dafny's ()
	Bool                 // boolean
	Int                  // number, or bigint when BigInt is set
	Real                 // number
	Char                 // a string of one Unicode scalar
	String               // string
	Seq                  // array of Elem
	Tuple                // array of Items
	Set                  // Set of Elem
	Map                  // Map or plain object from Key to Elem
	Optional             // Elem, or one of the Absent spellings
	Data                 // a datatype or class, written as Form says
	Token                // an opaque value, of which only identity is known
	Function             // a total function from Items to Elem
)

var kindNames = []string{
	"void", "bool", "int", "real", "char", "string", "seq", "tuple", "set", "map", "optional", "data", "token", "function",
}

// Spelling is one way in which JavaScript writes an absent value.
type Spelling uint8

// The spellings. Omitted occurs only in the type of a property declared with `?`.
const (
	Undefined Spelling = iota
	Null
	Omitted
)

var spellingNames = []string{"undefined", "null", "omitted"}

// Container is the JavaScript object that holds a Map.
type Container string

// The containers.
const (
	EitherContainer Container = ""       // spelling unknown: passed as a plain object, accepted as either
	MapContainer    Container = "map"    // Map
	ObjectContainer Container = "object" // Record; its key is a string, an integer or an enumeration
)

// Collection says what a Seq or a Map is in the model, where it is not a seq or a map.
type Collection string

// The collections.
const (
	Array    Collection = "array"
	Array2   Collection = "array2"   // a Seq of rows that have one length
	Multiset Collection = "multiset" // a Map from each element to its count
)

// IsArray reports whether the model can change a value of the type in place.
func (t *Type) IsArray() bool { return t.Collection == Array || t.Collection == Array2 }

// Form is how JavaScript writes a Data value.
type Form string

// The forms.
const (
	Record       Form = "record"       // one variant: an object of its fields
	Enum         Form = "enum"         // variants without fields: the bare Tag
	Tagged       Form = "tagged"       // an object with Tag under TagField, and the variant's fields
	Untagged     Form = "untagged"     // the bare field, or the bare Tag, of the variant that has that Shape
	ArrayOrOther Form = "arrayOrOther" // Untagged, with two variants of one field whose Shapes go unsaid
	Class        Form = "class"        // one variant: an instance of the class Name
)

// Type describes both sides of one type: its values in the model, and how JavaScript writes them.
type Type struct {
	Kind Kind   `json:"kind"`
	Name string `json:"name,omitempty"` // as the source names it, where it has a name
	// Model is Dafny's name for it, under which the harness keeps its converter.
	Model string `json:"model,omitempty"`

	BigInt  bool         `json:"bigint,omitempty"`
	Date    bool         `json:"date,omitempty"`    // Int: milliseconds, written as a Date
	Min     *numeric.Int `json:"min,omitempty"`     // Int: inclusive; 0 for nat
	Max     *numeric.Int `json:"max,omitempty"`     // Int: inclusive
	Members []string     `json:"members,omitempty"` // String: the only inputs that TypeScript admits
	// UTF16 is set for a String or Char of a model whose characters are code units, lone surrogates included.
	UTF16  bool   `json:"utf16,omitempty"`
	Length int    `json:"length,omitempty"` // Seq: the only input length that TypeScript admits, if positive
	Array  string `json:"array,omitempty"`  // Seq: the class of a typed array, such as Uint8Array
	View   bool   `json:"view,omitempty"`   // Seq: bytes, for which a result may be any view of a buffer
	Packed bool   `json:"packed,omitempty"` // Int: a Date or an element of a typed array, which can hold nothing outside the type

	Elem  ID   `json:"elem,omitempty"`
	Key   ID   `json:"key,omitempty"`
	Items []ID `json:"items,omitempty"`

	Collection Collection `json:"collection,omitempty"`
	Container  Container  `json:"container,omitempty"`
	Absent     []Spelling `json:"absent,omitempty"` // Optional: what TypeScript admits, the usual one first
	// Constructors are Dafny's for an Optional, unless those are None and Some. A third stands for null,
	// and the first then only for undefined.
	Constructors []string `json:"constructors,omitempty"`

	Form     Form      `json:"form,omitempty"`
	TagField string    `json:"tagField,omitempty"`
	Variants []Variant `json:"variants,omitempty"` // in Dafny's order

	// Constrained marks a subset type or newtype whose constraint says more than Min and Max do.
	Constrained bool `json:"constrained,omitempty"`

	// Constructed marks a Class whose instances are made with `new` and no arguments before their
	// fields are set, since the method under test is one that the constructor gives them.
	Constructed bool `json:"constructed,omitempty"`

	// Promises marks a Function that the source declares to return a promise.
	Promises bool `json:"promises,omitempty"`

	// Closed marks a Record or Tagged type of which the source declares every property. A result may then have
	// none but the tag, its variant's fields, and Others.
	Closed bool     `json:"closed,omitempty"`
	Others []string `json:"others,omitempty"`

	// Generic marks an Int that stands for a type parameter. The code cannot compute with it,
	// so only small values are drawn.
	Generic bool `json:"generic,omitempty"`
}

// TellsNull reports whether null and undefined are different values of an Optional.
func (t *Type) TellsNull() bool { return len(t.Constructors) == 3 }

// OptionalVariant returns the position among the Constructors of the one that makes a value.
func (t *Type) OptionalVariant(v *Value) int {
	if t.TellsNull() && len(v.Items) == 0 && v.Tag == int(Null) {
		return 2
	}
	return len(v.Items)
}

// ConstructorOf names a constructor of an Optional.
func (t *Type) ConstructorOf(variant int) string {
	if t.Constructors == nil {
		return [...]string{"None", "Some"}[variant]
	}
	return t.Constructors[variant]
}

// Variant is one constructor of a Data type.
type Variant struct {
	Name   string  `json:"name"`             // Dafny's constructor
	Tag    any     `json:"tag,omitempty"`    // Enum, Tagged, and a ConstantShape: a string, bool or float64
	Shape  Shape   `json:"shape,omitempty"`  // Untagged
	Fields []Field `json:"fields,omitempty"` // in Dafny's order
}

// Field is one field of a Variant.
type Field struct {
	Name string `json:"name"` // the JavaScript property
	Type ID     `json:"type"`
}
