package script

import (
	"slices"

	"xcheck/codegen/proof/symbolic"
	"xcheck/js/tree"
)

// Class is a class that extends no other.
type Class struct {
	node  *tree.Node
	scope *scope
	// A getter or setter is in these as nil.
	methods, statics map[string]*Function
}

func (in *Interpreter) class(n *tree.Node) Value {
	c := &Class{node: n, scope: in.scope, methods: map[string]*Function{}, statics: map[string]*Function{}}
	for i, member := range n.Kids {
		name, isPublic := member.Key()
		switch {
		case i == 0 && n.Text == "derived" && in.module.isLoading: // where a run would see it throw
			in.eval(member)
		case member.Kind != tree.Property, member.Text == "computed", member.IsStatic && member.Text == "field":
			in.at(member)
			panic(in.Stuck("a class that runs code as it is declared"))
		case member.Text == "field" || !isPublic && member.Kids[0].Text == "a private field":
		case !isPublic:
			panic(in.Stuck("a method with a number for its name"))
		case member.IsStatic:
			c.statics[name] = in.method(member)
		default:
			c.methods[name] = in.method(member)
		}
	}
	if n.Text == "derived" {
		return Opaque("a class that extends another")
	}
	return c
}

func (in *Interpreter) method(member *tree.Node) *Function {
	if member.Kids[1].Kind != tree.Function {
		return nil
	}
	return &Function{node: member.Kids[1], scope: in.scope}
}

// methodOf returns what the class of an object has under a key, or nil.
func (in *Interpreter) methodOf(o *Object, key Value) *Function {
	if o.class == nil {
		return nil
	}
	for _, hazard := range []*tree.Node{in.module.tree.Prototype, in.module.tree.Reflection} {
		if hazard != nil {
			in.at(hazard)
			panic(in.Stuck("code that can change the methods of a class"))
		}
	}
	name, isKnown := literal(key)
	method, isMember := o.class.methods[name]
	if !isKnown || isMember && (method == nil || name == "constructor") {
		panic(in.Stuck("a getter, a setter or a computed name on an instance of a class"))
	}
	if isMember && o.isReceiver && o.class.mayHide(name) {
		panic(in.Stuck("the method %s, which an instance may have of its own", name))
	}
	return method
}

// mayHide reports whether the code of a class could give its instances something else in place of a method.
func (c *Class) mayHide(method string) bool {
	hasName := func(n *tree.Node) bool { name, _ := n.Key(); return name == method }
	for n := range c.node.All() {
		if n.Kind == tree.Property && n.Text == "field" && hasName(n) || slices.ContainsFunc(n.Targets(), hasName) {
			return true
		}
	}
	if constructor := c.methods["constructor"]; constructor != nil {
		for n := range constructor.body().Immediate() {
			if n.Kind == tree.Return && n.Kids[0].Kind != tree.Empty {
				return true
			}
		}
	}
	return false
}

func (in *Interpreter) construct(n *tree.Node) Value {
	callee, args := in.eval(n.Kids[0]), in.list(n.Kids[1:])
	in.at(n)
	switch callee := callee.(type) {
	case Builtin:
		made := in.constructBuiltin(callee, in.arguments(args))
		if o, isObject := made.(*Object); isObject {
			return in.asWritten(n, o)
		}
		return made
	case *Class:
		return in.instantiate(callee, in.arguments(args))
	}
	panic(in.Stuck("`new` on something other than a simple class"))
}

func (in *Interpreter) instantiate(c *Class, args []Value) *Object {
	o := in.newObject(plainObject, symbolic.Table{})
	o.class = c
	for _, member := range c.node.Kids {
		if member.Text == "field" {
			key := in.propertyKey(in.eval(member.Kids[0]))
			in.define(o, key, in.Run(&Function{node: member.Kids[1], scope: c.scope}, o, nil))
		}
	}
	constructor := c.methods["constructor"]
	if constructor != nil && in.typeOf(in.Run(constructor, o, args)) != "undefined" {
		panic(in.Stuck("a constructor that returns a value"))
	}
	return o
}
