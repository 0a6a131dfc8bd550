package rt

import "github.com/dafny-lang/DafnyRuntimeGo/v4/dafny"

// These of Dafny's own types need no change.
type (
	// CodePoint is Dafny's char.
	CodePoint = dafny.CodePoint
	// Char is a char under --unicode-char:false, which holds one UTF-16 code unit.
	Char = dafny.CodePoint
	// Dummy__ lets generated code mention every package that it imports.
	Dummy__ = dafny.Dummy__
	// EqualsGeneric is a datatype or an object, which can compare itself.
	EqualsGeneric = dafny.EqualsGeneric
	// Object is an instance of Dafny's object.
	Object = dafny.Object
	// TraitID identifies a trait by its address.
	TraitID = dafny.TraitID
	// TraitOffspring is a value that knows its traits.
	TraitOffspring = dafny.TraitOffspring
	// TypeDescriptor gives a type's default value.
	TypeDescriptor = dafny.TypeDescriptor
)

// These of Dafny's own functions need no change.
var (
	CatchHalt                    = dafny.CatchHalt
	CreateStandardTypeDescriptor = dafny.CreateStandardTypeDescriptor
	InstanceOf                   = dafny.InstanceOf
	InstanceOfTrait              = dafny.InstanceOfTrait
	IsDafnyNull                  = dafny.IsDafnyNull
	New_Object                   = dafny.New_Object
	SetFinalizer                 = dafny.SetFinalizer
)

// The descriptors of the built-in types.
var (
	BoolType         = dafny.BoolType
	CharType         = dafny.CodePointType
	CodePointType    = dafny.CodePointType
	PossiblyNullType = dafny.PossiblyNullType
	Int64Type        = dafny.Int64Type
	Uint8Type        = dafny.Uint8Type
	Uint16Type       = dafny.Uint16Type
	Uint32Type       = dafny.Uint32Type
	Uint64Type       = dafny.Uint64Type
	IntType          = CreateStandardTypeDescriptor(Zero)
	RealType         = CreateStandardTypeDescriptor(ZeroReal)
	SeqType          = CreateStandardTypeDescriptor(EmptySeq)
	SetType          = CreateStandardTypeDescriptor(EmptySet)
	MultiSetType     = CreateStandardTypeDescriptor(EmptyMultiSet)
	MapType          = CreateStandardTypeDescriptor(EmptyMap)
	ArrayType        = CreateStandardTypeDescriptor(Array(nil))
)

// TupleType returns the descriptor of a tuple of the given types.
func TupleType(types ...TypeDescriptor) TypeDescriptor {
	defaults := make([]any, len(types))
	for i, itemType := range types {
		defaults[i] = itemType.Default()
	}
	return CreateStandardTypeDescriptor(Tuple{defaults})
}

// Type_Nat_ returns the descriptor of nat.
func Type_Nat_() TypeDescriptor { return IntType }

// CompanionStruct_Nat_ holds the constraint of nat.
type CompanionStruct_Nat_ struct{}

// Companion_Nat_ is its one value.
var Companion_Nat_ CompanionStruct_Nat_

// Is_ reports whether n is a nat.
func (CompanionStruct_Nat_) Is_(n Int) bool { return n.Sign() >= 0 }

// UnicodeFromMainArguments returns the argument of a model's Main.
func UnicodeFromMainArguments(args []string) Sequence {
	items := make([]any, len(args))
	for i, arg := range args {
		items[i] = SeqOfText(arg)
	}
	return Sequence{items}
}

// FromMainArguments is UnicodeFromMainArguments under --unicode-char:false.
var FromMainArguments = UnicodeFromMainArguments
