package script

import (
	"xcheck/codegen/proof/symbolic"
)

// Compilers write their CommonJS exports with Object.defineProperty. This file understands as much of it as
// that needs, and only on load.

// getter is a property that a function computes.
type getter struct{ *Function }

func init() {
	register("Object.", map[string]builtin{
		"defineProperty":           {3, 3, defineProperty},
		"getOwnPropertyNames":      {1, 1, ownPropertyNames},
		"getOwnPropertyDescriptor": {2, 2, ownPropertyDescriptor},
	})
}

func (c call) checkLoading() {
	if !c.module.isLoading {
		panic(c.Stuck("a property's descriptor"))
	}
}

func defineProperty(c call) Value {
	c.checkLoading()
	name, _ := literal(c.args[1])
	if _, isFunction := c.args[0].(*Function); isFunction && name == "name" { // as --keep-names does; nothing reads it
		return c.args[0]
	}
	o, key, descriptor := c.object(c.args[0], plainObject), c.propertyKey(c.args[1]), c.object(c.args[2], plainObject)
	held, isValue := c.ownProperty(descriptor, c.Text("value"))
	get, _ := c.ownProperty(descriptor, c.Text("get"))
	function, isGetter := get.(*Function)
	if isValue == isGetter || c.hasOwnProperty(o, key) {
		panic(c.Stuck("this use of Object.defineProperty"))
	}
	if isGetter {
		held = getter{function}
	}
	c.change(o, c.table(o).Put(key, held))
	if name != "__esModule" || isGetter { // the mark of tsc, after which plain assignments follow
		o.isDescribed = true
	}
	enumerable, isGiven := c.ownProperty(descriptor, c.Text("enumerable"))
	o.hasHidden = o.hasHidden || !isGiven || !c.Branch(c.truthy(enumerable))
	return o
}

func ownPropertyNames(c call) Value {
	c.checkLoading()
	return c.array(c.keys(c.object(c.args[0], plainObject)))
}

// ownPropertyDescriptor says only that a property is enumerable.
func ownPropertyDescriptor(c call) Value {
	c.checkLoading()
	if !c.hasOwnProperty(c.args[0], c.args[1]) || c.object(c.args[0], plainObject).hasHidden {
		panic(c.Stuck("this use of Object.getOwnPropertyDescriptor"))
	}
	descriptor := c.newObject(plainObject, symbolic.Table{}.Put(c.Text("enumerable"), boolean(true)))
	descriptor.declared, descriptor.isDescribed, descriptor.hasHidden = &symbolic.Type{}, true, true
	return descriptor
}
