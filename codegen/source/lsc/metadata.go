// Package lsc runs the LemmaScript compiler and holds what it says about a source.
package lsc

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"xcheck/codegen/source/typescript"
)

// Metadata is what xcheck uses of lsc's answers about one source. Its JSON holds no absolute path, and is the
// same wherever the source lies.
type Metadata struct {
	Info      Info    `json:"info"`
	Extract   Extract `json:"extract"`
	Generated string  `json:"generated,omitempty"` // what `lsc gen` writes to the .dfy.gen

	// Omitted lists what the three above lack, in the order of the source.
	Omitted []Omission `json:"omitted,omitempty"`

	// Types holds, once ParseTypes has run, each text of a type that the documents have.
	Types map[string]*typescript.Type `json:"-"`
}

// typeText matches, in the JSON of Metadata, the members that hold the text of a type.
var typeText = regexp.MustCompile(`"(?:tsType|returnType|aliasOf)":("(?:\\.|[^"\\])*")`)

// MissingBody stands where lsc leaves the body of a function empty. It does so for a `//@ pure`
// function with a loop, whose author must write a specification there. Dafny cannot parse the empty
// body, whereas a name that does not resolve stops only that function.
const MissingBody = "specificationToBeWritten"

// SpecSuffix ends the name of the function that later versions of lsc call in such a body.
const SpecSuffix = "_fun_spec"

// WithBodies returns a model that lsc wrote, with MissingBody in each empty body.
func WithBodies(model string) string {
	return strings.ReplaceAll(model, "{\n}\nby method", "{\n  "+MissingBody+"\n}\nby method")
}

// ParseTypes fills in Types.
func (m *Metadata) ParseTypes(ctx context.Context) error {
	document, err := json.Marshal(m)
	if err != nil {
		return err
	}
	var texts []string
	for _, match := range typeText.FindAllSubmatch(document, -1) {
		var text string
		_ = json.Unmarshal(match[1], &text) // Marshal has just written it
		texts = append(texts, text)
	}
	slices.Sort(texts)
	m.Types, err = typescript.ParseTypes(ctx, slices.Compact(texts))
	return err
}

// Info is the document of `lsc info --typed`.
type Info struct {
	Schema      int        `json:"schema"`
	Lemmascript string     `json:"lemmascript"`
	TypeDecls   []TypeDecl `json:"typeDecls,omitempty"`
	Externs     []Extern   `json:"externs,omitempty"`
	Constants   []Constant `json:"constants,omitempty"`
	Functions   []Function `json:"functions,omitempty"`
	Classes     []Class    `json:"classes,omitempty"`
	Dafny       Emission   `json:"dafny"`

	Options map[string]any `json:"options,omitempty"` // those in force, since lsc 0.6.4
}

// Emission describes lsc's translation to Dafny.
type Emission struct {
	EmittedNames map[string]string `json:"emittedNames,omitempty"` // from source names to Dafny's, where they differ
}

// Ty is a type as lsc models it.
type Ty struct {
	// Kind is bool, nat, int, real, string, void, array, tuple, map, set, optional, user, fn or unknown.
	// Later versions of lsc add nullish, the type of null and undefined.
	Kind   string   `json:"kind"`
	Big    bool     `json:"big,omitempty"`    // int, nat: a bigint
	Values []string `json:"values,omitempty"` // string: the members of an inline union
	Elem   *Ty      `json:"elem,omitempty"`   // array, set
	Elems  []Ty     `json:"elems,omitempty"`  // tuple
	Key    *Ty      `json:"key,omitempty"`    // map
	Value  *Ty      `json:"value,omitempty"`  // map
	Inner  *Ty      `json:"inner,omitempty"`  // optional
	// Nullish is null, undefined or both, for an optional or nullish type. Only a version of lsc that tells
	// those apart sets it.
	Nullish string `json:"nullish,omitempty"`
	Name    string `json:"name,omitempty"`   // user: source text, type arguments included
	Params  []Ty   `json:"params,omitempty"` // fn
	Result  *Ty    `json:"result,omitempty"` // fn
}

// TypeDecl is a named type.
type TypeDecl struct {
	Name string `json:"name"`
	// Kind is record, string-union, discriminated-union, alias or opaque.
	Kind         string    `json:"kind"`
	Values       []string  `json:"values,omitempty"`
	Discriminant string    `json:"discriminant,omitempty"`
	Variants     []Variant `json:"variants,omitempty"`
	Fields       []Field   `json:"fields,omitempty"`
	AliasOf      string    `json:"aliasOf,omitempty"`
	AliasOfTy    *Ty       `json:"aliasOfTy,omitempty"`
}

// ArrayDiscriminant is the Discriminant of a union of an array and something else.
const ArrayDiscriminant = "__isArray__"

// Variant is one member of a discriminated union.
type Variant struct {
	Name   string  `json:"name"`
	Fields []Field `json:"fields,omitempty"`
}

// Field is a property of a record or variant.
type Field struct {
	Name   string `json:"name"`
	TSType string `json:"tsType,omitempty"`
	Type   Ty     `json:"type,omitzero"`
}

// Param is a parameter or a class field. Info sets Ty, and Extract sets only TSType.
type Param struct {
	Name   string `json:"name"`
	Ty     Ty     `json:"ty,omitzero"`
	TSType string `json:"tsType,omitempty"`

	// Later versions of lsc allow these in a lambda.
	Rest         bool  `json:"rest,omitempty"`
	DefaultValue *Expr `json:"defaultValue,omitempty"`
}

// Function is the typed signature and contract of a function or method.
type Function struct {
	Name     string  `json:"name"`
	Params   []Param `json:"params,omitempty"`
	ReturnTy Ty      `json:"returnTy"`
	Requires []*Expr `json:"requires,omitempty"`
	Ensures  []*Expr `json:"ensures,omitempty"`
}

// Extern is a function of which the model has only the contract.
type Extern struct {
	Flat string `json:"flat"`
}

// Constant is a top-level constant. Only Extract sets TSType.
type Constant struct {
	Name   string `json:"name"`
	TSType string `json:"tsType,omitempty"`
	Value  *Expr  `json:"value,omitempty"`
}

// Class is a class with the methods that are marked for verification.
type Class struct {
	Name    string     `json:"name"`
	Fields  []Param    `json:"fields,omitempty"`
	Methods []Function `json:"methods,omitempty"`
}

// Extract is the document of `lsc extract`, less what Info repeats.
type Extract struct {
	Constants []Constant    `json:"constants,omitempty"`
	Functions []RawFunction `json:"functions,omitempty"`
	Classes   []RawClass    `json:"classes,omitempty"`
}

// RawFunction is a function or method as the source spells it.
type RawFunction struct {
	Name            string       `json:"name"`
	Params          []Param      `json:"params,omitempty"`
	TSParams        []TSParam    `json:"tsParams,omitempty"`
	ReturnType      string       `json:"returnType,omitempty"`
	Requires        []string     `json:"requires,omitempty"`
	Ensures         []string     `json:"ensures,omitempty"`
	TypeAnnotations []Annotation `json:"typeAnnotations,omitempty"`
	Body            []Stmt       `json:"body,omitempty"`
	Line            int          `json:"line"`
}

// TSParam is one TypeScript parameter, which lsc flattens into the Params that it binds.
type TSParam struct {
	Kind     string            `json:"kind"` // simple, object or rest
	Binds    []string          `json:"binds,omitempty"`
	Defaults map[string]string `json:"defaults,omitempty"` // source text, by bound name
}

// Annotation is a `//@ type NAME TYPE` line.
type Annotation struct {
	Name string `json:"name"`
}

// RawClass is a Class as the source spells it.
type RawClass struct {
	Name    string        `json:"name"`
	Fields  []Param       `json:"fields,omitempty"`
	Methods []RawFunction `json:"methods,omitempty"`
}

// Function finds a function by name, or a method by Class.method. It returns nil for none.
func (i *Info) Function(name string) *Function {
	functions := i.Functions
	for _, class := range i.Classes {
		method, ok := strings.CutPrefix(name, class.Name+".")
		if ok {
			functions, name = class.Methods, method
			break
		}
	}
	return find(functions, func(f *Function) bool { return f.Name == name })
}

// Function finds a function by name, or a method by Class.method. It returns nil for none.
func (e *Extract) Function(name string) *RawFunction {
	functions := e.Functions
	for _, class := range e.Classes {
		method, ok := strings.CutPrefix(name, class.Name+".")
		if ok {
			functions, name = class.Methods, method
			break
		}
	}
	return find(functions, func(f *RawFunction) bool { return f.Name == name })
}

// TypeDecl finds the declaration that the name of a user type refers to, whatever its type
// arguments and qualifiers. It returns nil for none.
func (i *Info) TypeDecl(name string) *TypeDecl {
	name, _, _ = strings.Cut(name, "<")
	exact := find(i.TypeDecls, func(d *TypeDecl) bool { return d.Name == name })
	if exact != nil {
		return exact
	}
	name = name[strings.LastIndex(name, ".")+1:]
	return find(i.TypeDecls, func(d *TypeDecl) bool { return d.Name == name })
}

// Names lists the functions, then the methods as Class.method.
func (i *Info) Names() []string {
	var names []string
	for _, function := range i.Functions {
		names = append(names, function.Name)
	}
	for _, class := range i.Classes {
		for _, method := range class.Methods {
			names = append(names, class.Name+"."+method.Name)
		}
	}
	return names
}

func find[T any](items []T, matches func(*T) bool) *T {
	for i := range items {
		if matches(&items[i]) {
			return &items[i]
		}
	}
	return nil
}
