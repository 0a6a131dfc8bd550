package model

import (
	"slices"
	"strconv"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
)

// constructor is one of a datatype's, as a value that can be called.
type constructor struct {
	decl    *syntax.Decl
	variant int
}

func variantNamed(decl *syntax.Decl, name string) int {
	return slices.IndexFunc(decl.Variants, func(v syntax.Variant) bool { return v.Name == name })
}

func (p *Program) hasConstructor(name string) bool {
	return slices.ContainsFunc(p.Decls, func(d *syntax.Decl) bool { return variantNamed(d, name) >= 0 })
}

func (in *Interpreter) name(n *syntax.Node) Value {
	if n.Binder != nil {
		cell := in.frame.cells[n.Binder]
		if cell == nil || cell.Value() == nil {
			panic(in.Stuck("%s, which is ghost, has no value yet, or has no partner in JavaScript's loop",
				syntax.Restore(n.Text)))
		}
		return cell.Value()
	}
	if owner := in.frame.decl.Parent; in.frame.this != nil && hasMember(owner, n.Text) {
		return in.member(in.frame.this, n)
	}
	return in.declared(in.resolve(n), n)
}

func hasMember(owner *syntax.Decl, name string) bool {
	isField := func(field syntax.Param) bool { return field.Name == name }
	return ownMember(owner, name) != nil || slices.ContainsFunc(owner.Variants, func(v syntax.Variant) bool {
		return v.Name+"?" == name || slices.ContainsFunc(v.Fields, isField)
	})
}

func ownMember(owner *syntax.Decl, name string) *syntax.Decl {
	for _, member := range owner.Members {
		if member.Name == name {
			return member
		}
	}
	return nil
}

// resolve finds the declaration that a bare name means, which for a constructor is its datatype. Dafny
// prefers a member of the class or module at hand, and then a constructor. Any other clash is refused.
func (in *Interpreter) resolve(n *syntax.Node) *syntax.Decl {
	scope := in.frame.decl
	meanings := in.program.Meanings(scope, n)
	isValue := func(d *syntax.Decl) bool { return d.IsCallable() || d.Kind == syntax.Const }
	constructs := func(d *syntax.Decl) bool { return variantNamed(d, n.Text) >= 0 }
	datatypes := slices.DeleteFunc(slices.Clone(meanings), func(d *syntax.Decl) bool { return !constructs(d) })
	switch {
	case meanings == nil:
	case isValue(meanings[0]):
		if meanings[0].Parent == scope.Parent || !in.program.hasConstructor(n.Text) {
			return meanings[0]
		}
	case len(datatypes) == 1:
		return datatypes[0]
	}
	panic(in.unknown(n))
}

// qualified returns what a name with dots means, if it starts at a module or a type, and else nil.
func (in *Interpreter) qualified(n *syntax.Node) *syntax.Decl {
	path := n.Path()
	first, _, _ := strings.Cut(path, ".")
	if path == "" || in.frame.this != nil && hasMember(in.frame.decl.Parent, first) {
		return nil
	}
	decl := in.program.Lookup(in.frame.decl, path)
	if decl == nil || decl.Parent.Kind != syntax.Module && !decl.Has("static") {
		return nil
	}
	isClash := func(d *syntax.Decl) bool { return d != decl && variantNamed(d, n.Text) >= 0 }
	if decl.Kind != syntax.Datatype && slices.ContainsFunc(decl.Parent.Members, isClash) {
		panic(in.unknown(n))
	}
	return decl
}

// declared returns the value of a constant, a constructor or a function.
func (in *Interpreter) declared(decl *syntax.Decl, n *syntax.Node) Value {
	switch variant := variantNamed(decl, n.Text); {
	case variant >= 0 && decl.Variants[variant].Fields == nil:
		return in.construct(constructor{decl, variant}, nil)
	case variant >= 0:
		return constructor{decl, variant}
	case decl.Kind == syntax.Const:
		return in.constant(decl, nil)
	case decl.IsCallable():
		return &closure{decl: decl}
	}
	panic(in.unknown(n))
}

func (in *Interpreter) constant(decl *syntax.Decl, this Value) Value {
	if decl.Body == nil {
		panic(in.Stuck("the constant %s, which has no value", syntax.Restore(decl.Name)))
	}
	defer in.within(in.newFrame(decl, this, in.frame.site))()
	return in.eval(decl.Body)
}

func (in *Interpreter) construct(c constructor, fields []Value) Value {
	variant := c.decl.Variants[c.variant]
	if len(fields) != len(variant.Fields) || variant.Ghost {
		panic(in.Stuck("this use of the constructor %s", syntax.Restore(variant.Name)))
	}
	return symbolic.Data{Decl: c.decl, Variant: c.variant, Fields: fields}
}

// selection is a.b.
func (in *Interpreter) selection(n *syntax.Node) Value {
	if decl := in.qualified(n); decl != nil {
		return in.declared(decl, n)
	}
	owner := in.eval(n.Args[0])
	in.at(n)
	return in.member(owner, n)
}

// datatypeOf returns the declaration of a value of a datatype without deciding its variant, or nil.
func datatypeOf(v Value) *syntax.Decl {
	switch v := v.(type) {
	case symbolic.Data:
		return v.Decl
	case symbolic.Unknown:
		if v.Type.Decl != nil && v.Type.Decl.Kind == syntax.Datatype {
			return v.Type.Decl
		}
	}
	return nil
}

func (in *Interpreter) member(owner Value, n *syntax.Node) Value {
	if decl := datatypeOf(owner); decl != nil {
		return in.memberOfData(owner, decl, n.Text)
	}
	switch owner := in.Open(owner).(type) {
	case *Instance:
		return in.memberOfInstance(owner, n.Text)
	case *Array:
		if n.Text == "Length" {
			return integer(in.Len(in.contents(owner)))
		}
	case symbolic.Data:
		if i, err := strconv.Atoi(n.Text); err == nil && owner.Decl == nil && i < len(owner.Fields) {
			return owner.Fields[i]
		}
	case symbolic.Table:
		if n.Text == "Keys" {
			return owner.KeySet()
		}
	case symbolic.Real:
		if n.Text == "Floor" {
			return integer(owner.Numerator.FloorDiv(owner.Denominator))
		}
	}
	panic(in.unknown(n))
}

// is tells whether a value of a datatype has a variant.
func (in *Interpreter) is(v Value, variant int) smt.Term {
	if u, isUnknown := v.(symbolic.Unknown); isUnknown {
		return in.Is(u, variant)
	}
	return smt.Bool(v.(symbolic.Data).Variant == variant)
}

func (in *Interpreter) memberOfData(owner Value, decl *syntax.Decl, name string) Value {
	if tested, isTest := strings.CutSuffix(name, "?"); isTest && variantNamed(decl, tested) >= 0 {
		return truth(in.is(owner, variantNamed(decl, tested)))
	}
	if member := ownMember(decl, name); member != nil {
		return in.bound(member, owner)
	}
	data := in.withField(owner, decl, name)
	return data.Fields[fieldNamed(data, name)]
}

// withField opens a value whose variant has a field, as Dafny has verified.
func (in *Interpreter) withField(owner Value, decl *syntax.Decl, name string) symbolic.Data {
	has, isDeclared := smt.False, false
	for variant := range decl.Variants {
		if fieldNamed(symbolic.Data{Decl: decl, Variant: variant}, name) >= 0 {
			has, isDeclared = has.Or(in.is(owner, variant)), true
		}
	}
	if !isDeclared {
		panic(in.Stuck("the member %s", syntax.Restore(name)))
	}
	in.verified(has)
	for variant := range decl.Variants {
		data := symbolic.Data{Decl: decl, Variant: variant}
		if fieldNamed(data, name) >= 0 && in.Branch(in.is(owner, variant)) {
			return in.withVariant(owner, variant)
		}
	}
	panic(in.Impossible())
}

// withVariant opens a value that is known to have a variant.
func (in *Interpreter) withVariant(v Value, variant int) symbolic.Data {
	u, isUnknown := v.(symbolic.Unknown)
	if !isUnknown {
		return v.(symbolic.Data)
	}
	return u.As(variant)
}

func fieldNamed(data symbolic.Data, name string) int {
	return slices.IndexFunc(data.Decl.Variants[data.Variant].Fields, func(field syntax.Param) bool {
		return field.Name == name
	})
}

// bound returns a constant or callable member of some value.
func (in *Interpreter) bound(member *syntax.Decl, this Value) Value {
	if member.Kind == syntax.Const {
		return in.constant(member, this)
	}
	if !member.IsCallable() {
		panic(in.Stuck("the member %s", syntax.Restore(member.Name)))
	}
	return &closure{decl: member, this: this}
}
