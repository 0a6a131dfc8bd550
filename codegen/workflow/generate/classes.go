// A class that both sides declare is a target of its own, whose cases are sequences of calls:
//
//  1. modelClasses pairs the classes, and findOperations lists the ways to make an object and to use one.
//  2. wrapClass gives each of those operations its types and wrappers.
//  3. After Dafny has compiled them, finishClass (objects.go) builds the target from those that are left.

package generate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"xcheck/codegen/analysis/typemap"
	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/names"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
)

// class is a class's target in the making.
type class struct {
	decl            *syntax.Decl
	name            string // in the source
	declared        typescript.Class
	makers, members []*operation
	methods         []*target // the targets of its methods, each checked alone
}

// sourceClass returns the source's name for a class of the model, or "". A pair of methods settles
// it, and otherwise the class's own name does.
func (g *generator) sourceClass(decl *syntax.Decl, pairedFunction map[*syntax.Decl]string) string {
	for _, member := range decl.Members {
		holder, _, isMember := strings.Cut(pairedFunction[member], ".")
		_, isClass := g.source.Classes[holder]
		if isMember && isClass {
			return holder
		}
	}
	alike := slices.DeleteFunc(slices.Collect(maps.Keys(g.source.Classes)), func(name string) bool { return !names.Alike(name, syntax.Restore(decl.Name)) })
	if len(alike) != 1 {
		return ""
	}
	return alike[0]
}

// modelClasses lists the classes that the model's author wrote, each with the source's name for it.
func (g *generator) modelClasses(pairedFunction map[*syntax.Decl]string) (classes []*class) {
	for _, decl := range g.program.Decls {
		if decl.Kind != syntax.Class || !decl.IsNamed() || decl.IsAbstract() {
			continue
		}
		name := g.sourceClass(decl, pairedFunction)
		if name != "" {
			classes = append(classes, &class{decl: decl, name: name})
		}
	}
	return classes
}

func classNames(classes []*class) (all []string) {
	for _, k := range classes {
		all = append(all, k.name)
	}
	return all
}

func (c *compilation) findOperations(k *class) {
	k.declared = c.source.Classes[k.name]
	for _, member := range k.decl.Members {
		at := slices.IndexFunc(c.targets, func(t *target) bool { return t.callable.Decl == member })
		var own *target
		if at >= 0 {
			own = c.targets[at]
		}
		switch {
		case member.Kind == syntax.Constructor:
			c.addConstructor(k, member)
		case own != nil && c.types.Makes(member, k.decl):
			name := cmp.Or(own.Binding, own.Name)
			factory := manifest.Operation{Name: name[strings.LastIndexByte(name, '.')+1:], Access: manifest.ByFactory, Async: awaits(own.callable)}
			k.makers, k.methods = append(k.makers, &operation{Operation: factory, callable: own.callable, own: own}), append(k.methods, own)
		case !member.Has("static") && (member.IsFunction() || member.Kind == syntax.Method):
			c.addMember(k, member, own)
		}
	}
	if k.makers == nil && c.metadata != nil && k.declared.Initial != nil {
		k.makers = []*operation{{Operation: manifest.Operation{Name: "new", Access: manifest.ByNew}}}
	}
}

// addConstructor pairs a named constructor with the static method of its name, and the only other with `new`.
func (c *compilation) addConstructor(k *class, decl *syntax.Decl) {
	factoryFor := func(constructor *syntax.Decl) string {
		for _, name := range slices.Sorted(maps.Keys(c.source.Functions)) {
			method, isMember := strings.CutPrefix(name, k.name+".")
			if isMember && !c.source.Functions[name].Method && names.Alike(method, syntax.Restore(constructor.Name)) {
				return method
			}
		}
		return ""
	}
	isRival := func(other *syntax.Decl) bool {
		return other.Kind == syntax.Constructor && other != decl && factoryFor(other) == ""
	}
	maker := &operation{callable: typemap.Callable{Name: syntax.Restore(decl.FullName()), Decl: decl}}
	factory := factoryFor(decl)
	switch {
	case factory != "":
		maker.Name, maker.Access, maker.callable.Annotated = factory, manifest.ByFactory, c.source.Functions[k.name+"."+factory]
		maker.Async = awaits(maker.callable)
		c.manifest.Unpaired.Exports = slices.DeleteFunc(c.manifest.Unpaired.Exports, func(name string) bool { return name == k.declared.Export+"."+factory })
	case len(k.declared.Constructors) > 0 && (decl.Name == "_ctor" || !slices.ContainsFunc(k.decl.Members, isRival)):
		maker.Name, maker.Access = "new", manifest.ByNew
		maker.callable.Annotated = typescript.Function{Signature: k.declared.Constructors[0], Overloads: k.declared.Constructors}
	default:
		c.manifest.Unpaired.Model = append(c.manifest.Unpaired.Model, maker.callable.Name)
		return
	}
	k.makers = append(k.makers, maker)
}

func (c *compilation) addMember(k *class, decl *syntax.Decl, own *target) {
	member := &operation{own: own, Operation: manifest.Operation{Observer: len(decl.Exprs("modifies")) == 0}}
	at := slices.IndexFunc(k.declared.Properties, func(p typescript.Property) bool {
		return own == nil && names.Alike(p.Name, syntax.Restore(decl.Name)) || own != nil && p.Name == own.Method
	})
	switch {
	case at >= 0 && member.Observer && len(typemap.Compiled(decl.Params)) == 0 && len(typemap.Compiled(decl.Results)) > 0:
		property := k.declared.Properties[at]
		member.Name, member.Access = property.Name, manifest.ByProperty
		member.callable = typemap.Callable{Name: syntax.Restore(decl.FullName()), Decl: decl}
		member.callable.Annotated.Result = property.Type
		c.manifest.Unpaired.Model = slices.DeleteFunc(c.manifest.Unpaired.Model, func(name string) bool { return name == member.callable.Name })
	case own == nil || own.Method == "" || own.Obstacle != nil && own.Obstacle.ReasonCode == report.AmbiguousName:
		return
	default:
		member.Name, member.Access, member.callable, member.Async = own.Method, manifest.ByMethod, own.callable, awaits(own.callable)
	}
	if own != nil {
		k.methods = append(k.methods, own)
	}
	// A private method runs when the public ones call it, and may rely on being called only so.
	isRepeat := slices.ContainsFunc(k.members, func(other *operation) bool { return other.Name == member.Name })
	if !member.callable.Annotated.Private && !isRepeat {
		k.members = append(k.members, member)
	}
}

func (c *compilation) wrapClass(k *class) {
	c.findOperations(k)
	if k.makers == nil {
		return
	}
	instance, err := c.types.Instance(k.decl)
	for _, o := range slices.Concat(k.makers, k.members) {
		if err != nil {
			o.obstacle = Obstacle(err)
		} else if o.callable.Decl == nil {
			c.wrapInitialState(k, o)
		} else {
			c.wrapOperation(k, o, instance)
		}
	}
}

func (c *compilation) wrapOperation(k *class, o *operation, instance value.ID) {
	o.callable.Instance, o.callable.Makes = instance, o.Access == manifest.ByNew || o.Access == manifest.ByFactory
	signature, arguments, err := c.types.Signature(o.callable)
	o.signature = signature
	if err != nil {
		o.obstacle = Obstacle(err)
		return
	}
	params := o.signature.Params
	if o.callable.HasReceiver() {
		params = params[1:]
		for _, argument := range arguments {
			for i := range argument.Params {
				argument.Params[i]--
			}
		}
		for _, position := range o.signature.Modified {
			o.Modified = append(o.Modified, position-1)
		}
	}
	types := []value.ID{o.signature.Result}
	for position, param := range params {
		types = append(types, param.Type)
		if k.changesMoreThanItself() && c.types.IsMutable(param.Type) {
			o.Kept = append(o.Kept, position)
		}
	}
	isOwnClass := func(id value.ID) bool { return c.types.Models[id].Decl == k.decl }
	if o.signature.Aliases != nil || o.callable.Makes && o.signature.Modified != nil || slices.ContainsFunc(c.types.Table.Reach(types...), isOwnClass) {
		o.obstacle = &report.Obstacle{
			ReasonCode: report.UnsupportedType, Reason: "It takes or returns another object of its class, or changes an argument that a sequence of calls cannot follow.",
			NextStep: "Check a function that takes and returns plain values in its place.",
		}
		return
	}
	o.Arguments, o.Throws = arguments, o.signature.Throws
	o.wrappers = c.scratch.AddOperation(o.callable, o.signature, k.isInvariant)
}

// changesMoreThanItself reports whether a member may change an array or object that it is not given,
// such as one that the constructor was given and has kept.
func (k *class) changesMoreThanItself() bool {
	return slices.ContainsFunc(k.members, func(o *operation) bool {
		return slices.ContainsFunc(o.callable.Decl.Exprs("modifies"), func(n *syntax.Node) bool {
			return n.Form != syntax.This && n.Form != syntax.Frame && n.Binder == nil
		})
	})
}

// isInvariant reports whether a clause is a ghost predicate of the object, such as Valid(), that
// every way to make or change one ensures. It then holds in each state that calls can reach.
func (k *class) isInvariant(clause *syntax.Node) bool {
	predicateOf := func(n *syntax.Node, receivers ...string) string {
		n = n.Ungrouped()
		if n.Form != syntax.Call || len(n.Args) != 1 {
			return ""
		}
		receiver, name, isSelected := strings.Cut(n.Args[0].String(), ".")
		if !isSelected {
			receiver, name = "this", receiver
		}
		if !slices.Contains(receivers, receiver) {
			return ""
		}
		return name
	}
	name := predicateOf(clause, "this")
	isGhost := slices.ContainsFunc(k.decl.Members, func(d *syntax.Decl) bool { return d.Name == name && d.IsGhost() })
	return isGhost && !slices.ContainsFunc(slices.Concat(k.makers, k.members), func(o *operation) bool {
		if o.Observer {
			return false
		}
		decl := o.callable.Decl
		if decl == nil {
			return true
		}
		receiver := "this"
		if decl.Has("static") {
			receiver = typemap.Compiled(decl.Results)[0].Name
		}
		return !slices.ContainsFunc(decl.Ensures(), func(promise *syntax.Node) bool {
			return slices.ContainsFunc(syntax.Conjuncts(promise), func(n *syntax.Node) bool { return predicateOf(n, receiver) == name })
		})
	})
}
