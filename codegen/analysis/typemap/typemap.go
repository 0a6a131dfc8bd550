// Package typemap pairs the types of a Dafny model with the way in which JavaScript writes them.
// The model decides what the values are; TypeScript's annotations only choose their spelling.
package typemap

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"strconv"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// The limits stop a generic type that grows each time it refers to itself.
const (
	maxDepth = 100
	maxTypes = 5000
)

// Builder collects the types of one source.
type Builder struct {
	Table  value.Table
	Models []Model // by value.ID

	program *syntax.Program
	lsc     *lsc.Metadata // nil for a hand-written model
	source  *typescript.File

	known map[string]value.ID
	open  map[value.ID]bool // the datatypes whose fields are being read
	depth int
	// inferred is set while reading a result whose type the source does not state.
	inferred bool
	inResult bool

	typeArguments map[typeParam]*syntax.Type
	unbound       map[*syntax.Type]typeParam // what each generic type stands for
	isInferring   bool
}

// Model is the Dafny side of a type. Its type names hold at the top level of the program.
type Model struct {
	Type string
	// Base is Type without its subset types and newtypes, which Refinements lists, innermost first.
	Base        string
	Refinements []Refinement
	Converted   bool // whether a value of Base needs `as` to become one of Type

	Decl         *syntax.Decl  // of a datatype, class or abstract type
	Constructors []Constructor // in the order of model.Binding
}

// Refinement is a subset type or newtype with a constraint.
type Refinement struct {
	Decl *syntax.Decl
	Of   string // the type of the constraint's variable
}

// Constructor is one way to make a value. A class and an abstract type have one, without a name.
type Constructor struct {
	Name   string
	Fields []Field
	Ghosts []Field // which JavaScript lacks
}

// Field is one field of a Constructor.
type Field struct{ Name, Type string }

// New returns a Builder for a model. The metadata is nil for a hand-written one.
func New(program *syntax.Program, metadata *lsc.Metadata, source *typescript.File) *Builder {
	b := &Builder{program: program, lsc: metadata, source: source, known: map[string]value.ID{}, open: map[value.ID]bool{}}
	b.typeArguments, b.unbound = map[typeParam]*syntax.Type{}, map[*syntax.Type]typeParam{}
	b.add("", value.Type{}, Model{Type: "()"}) // no type refers to position 0, which JSON leaves out
	return b
}

// forget drops the types from an ID on, since some of them are unfinished.
func (b *Builder) forget(from value.ID) {
	b.Table, b.Models = b.Table[:from], b.Models[:from]
	maps.DeleteFunc(b.known, func(_ string, id value.ID) bool { return id >= from })
	clear(b.open)
}

const (
	unsupportedAdvice = "Check a function that wraps this one and has a type listed in docs/support.md."
	handWrittenAdvice = "In the model, wrap the function in one whose types docs/models.md lists, and pair that with --entry."
)

func unsupported(format string, args ...any) error {
	return &report.Obstacle{
		ReasonCode: report.UnsupportedType,
		Reason:     syntax.Restore(fmt.Sprintf(format, args...)),
		NextStep:   unsupportedAdvice,
	}
}

// intern returns the ID of a finished type.
func (b *Builder) intern(t value.Type, model Model) (value.ID, error) {
	t.Model = ""
	encoded, err := json.Marshal(t)
	if err != nil {
		return 0, err
	}
	key := model.Type + string(encoded)
	id, ok := b.known[key]
	if ok {
		return id, nil
	}
	return b.add(key, t, model), nil
}

func (b *Builder) add(key string, t value.Type, model Model) value.ID {
	id := value.ID(len(b.Table))
	if model.Base == "" {
		model.Base = model.Type
	}
	t.Model = syntax.Restore(model.Type)
	b.Table, b.Models, b.known[key] = append(b.Table, t), append(b.Models, model), id
	return id
}

var bitVector = regexp.MustCompile(`^bv([0-9]{1,4})$`)

// of returns the ID of a closed type.
func (b *Builder) of(t *syntax.Type, spelled hints) (value.ID, error) {
	b.depth++
	defer func() { b.depth-- }()
	if b.depth > maxDepth || len(b.Table) > maxTypes {
		return 0, &report.Obstacle{
			ReasonCode: report.LimitExceeded,
			Reason:     fmt.Sprintf("the types nest deeper than %d levels or number more than %d", maxDepth, maxTypes),
			NextStep:   "Check a function with a simpler signature.",
		}
	}
	kind, isBuiltIn := kindOf(t)
	if !isBuiltIn {
		return b.declared(t, b.expand(spelled))
	}
	switch {
	case t.Name == generic:
		return b.generic(t, spelled)
	case kind == value.Void:
		return b.intern(value.Type{Kind: kind}, Model{Type: written(t)})
	case t.Name == "seq" && b.expand(spelled).spell(value.String) && !b.expand(spelled).spell(value.Seq):
		b.learn(t.Args[0], &syntax.Type{Name: "char"})
	}
	spelled, err := b.spelledAs(kind, t, b.expand(spelled))
	if err != nil {
		return 0, err
	}
	shape, model := value.Type{Kind: kind}, Model{Type: written(t)}
	switch kind {
	case value.Tuple:
		shape.Items, err = b.each(t.Args, spelled)
	case value.Function:
		last := len(t.Args) - 1
		shape.Promises = spelled.first().Async
		shape.Items, err = b.each(t.Args[:last], spelled)
		if err == nil {
			shape.Elem, err = b.of(t.Args[last], spelled.element())
		}
	case value.Int:
		shape.BigInt = spelled.are(typescript.BigInt)
		if t.Name != "int" {
			shape.Min = &numeric.Int{}
		}
		width, err := strconv.Atoi(t.Name[len("bv"):])
		if err == nil {
			shape.Max = new(numeric.Pow2(width).Sub(numeric.IntOf(1)))
			model.Base, model.Converted = "int", true
		}
		if isDate(spelled.first()) {
			shape.Date, shape.Packed = true, true
			narrow(&shape, new(numeric.IntOf(-maxTime)), new(numeric.IntOf(maxTime)))
		}
	case value.String:
		shape.Members, shape.UTF16 = spelled.strings(), b.program.Dialect.UTF16()
	case value.Char:
		shape.UTF16 = b.program.Dialect.UTF16()
	case value.Seq:
		shape, err = b.sequence(t.Args[0], arrayKinds[t.Name], spelled)
	case value.Set:
		shape.Elem, err = b.of(t.Args[0], spelled.element())
	case value.Map:
		shape, err = b.mapping(t, spelled)
	default: // it has no parts, and one spelling
	}
	if err != nil {
		return 0, err
	}
	return b.intern(shape, model)
}

// kindOf returns the kind of a closed type, if it is built into Dafny.
func kindOf(t *syntax.Type) (kind value.Kind, isBuiltIn bool) {
	switch name := t.Name; {
	case t.Kind == syntax.Tuple && len(t.Args) == 0:
		return value.Void, true
	case t.Kind == syntax.Tuple:
		return value.Tuple, true
	case t.Kind == syntax.Arrow:
		return value.Function, true
	case name == generic || name == "int" || name == "nat" || bitVector.MatchString(name):
		return value.Int, true
	case name == "bool":
		return value.Bool, true
	case name == "real":
		return value.Real, true
	case name == "char":
		return value.Char, true
	case name == "string" || name == "seq" && len(t.Args) == 1 && t.Args[0].Name == "char":
		return value.String, true
	case (name == "seq" || arrayKinds[name] != "") && len(t.Args) == 1:
		return value.Seq, true
	case name == "set" && len(t.Args) == 1:
		return value.Set, true
	case name == "map" && len(t.Args) == 2, name == "multiset" && len(t.Args) == 1:
		return value.Map, true
	}
	return 0, false
}

func (b *Builder) each(types []*syntax.Type, spelled hints) ([]value.ID, error) {
	ids := make([]value.ID, len(types))
	for i, t := range types {
		var err error
		if ids[i], err = b.of(t, spelled.item(i)); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

func (b *Builder) mapping(t *syntax.Type, spelled hints) (shape value.Type, err error) {
	shape = value.Type{Kind: value.Map, Container: spelled.container()}
	keys := spelled.key()
	if shape.Container == value.ObjectContainer && t.Args[0].Name != "string" && !keys.are(typescript.Literal) {
		keys = nil // an index signature says `string` of numbers and enums too
	}
	if shape.Key, err = b.of(t.Args[0], keys); err != nil {
		return shape, err
	}
	key := b.Table[shape.Key]
	isProperty := key.Kind == value.String || key.Kind == value.Int && !key.BigInt && !key.Date || key.Form == value.Enum
	switch {
	case shape.Container == value.EitherContainer && (b.lsc == nil || !isProperty):
		shape.Container = value.MapContainer
	case shape.Container == value.ObjectContainer && !isProperty:
		return shape, unsupported("a plain object cannot have keys of type %s", written(t.Args[0]))
	}
	if t.Name == "multiset" {
		shape.Collection = value.Multiset
		shape.Elem, err = b.multiplicity(spelled.element())
	} else {
		shape.Elem, err = b.of(t.Args[1], spelled.element())
	}
	return shape, err
}

// multiplicity returns the type of the counts in a multiset, which are positive.
func (b *Builder) multiplicity(spelled hints) (value.ID, error) {
	id, err := b.of(&syntax.Type{Name: "nat"}, spelled)
	if err != nil {
		return 0, err
	}
	shape := b.Table[id]
	shape.Min = new(numeric.IntOf(1))
	return b.intern(shape, b.Models[id])
}
