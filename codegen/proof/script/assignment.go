package script

import (
	"strings"

	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/value"
	"xcheck/js/tree"
)

// reference evaluates as much of a variable or member as comes before the value that is assigned to it.
func (in *Interpreter) reference(target *tree.Node, declares bool) (get func() Value, set func(Value)) {
	switch target.Kind {
	case tree.Name:
		return func() Value { return in.eval(target) }, func(v Value) { in.at(target); in.write(target, v, declares) }
	case tree.Member:
		holder, key := in.eval(target.Kids[0]), in.eval(target.Kids[1])
		return func() Value { return in.get(holder, key) }, func(v Value) { in.at(target); in.set(holder, key, v) }
	}
	panic(in.Stuck("an assignment to something other than a variable or a property"))
}

func (in *Interpreter) assign(n *tree.Node) Value {
	target, operator := n.Kids[0], strings.TrimSuffix(n.Text, "=")
	if operator == "" && (target.Kind == tree.Array || target.Kind == tree.Object) {
		v := in.eval(n.Kids[1])
		in.bind(target, v, false)
		return v
	}
	get, set := in.reference(target, false)
	var v Value
	switch {
	case operator == "":
		v = in.eval(n.Kids[1])
	case !isLogical(operator):
		v = in.binary(n, operator, get())
	default:
		if v = get(); in.isSettled(n, operator, v) {
			return v
		}
		v = in.eval(n.Kids[1])
	}
	set(v)
	return v
}

func (in *Interpreter) update(n *tree.Node) Value {
	get, set := in.reference(n.Kids[0], false)
	before, step := get(), Value(BigInt{smt.One})
	if _, isBig := before.(BigInt); !isBig {
		before, step = symbolic.Int{Term: in.integer(before)}, number(1)
	}
	after := in.arithmetic(n, strings.Trim(n.Text, "x")[:1], before, step)
	set(after)
	if strings.HasPrefix(n.Text, "x") {
		return before
	}
	return after
}

// bind gives a value to a variable, a member or a pattern.
func (in *Interpreter) bind(pattern *tree.Node, v Value, declares bool) {
	in.bindLazily(pattern, func() Value { return v }, declares)
}

// bindLazily evaluates the target before it asks for the value, as the parts of a pattern do.
func (in *Interpreter) bindLazily(pattern *tree.Node, value func() Value, declares bool) {
	switch pattern.Kind {
	case tree.Empty:
	case tree.Assign:
		in.bindLazily(pattern.Kids[0], func() Value {
			if v := value(); in.typeOfHeld(v) != "undefined" {
				return v
			}
			return in.eval(pattern.Kids[1])
		}, declares)
	case tree.Array:
		array := in.object(value(), arrayObject)
		version := array.version
		in.bindItems(pattern.Kids, in.items(array), declares, func() { in.checkUnchanged(array, version) })
	case tree.Object:
		in.bindProperties(pattern.Kids, value(), declares)
	default:
		_, set := in.reference(pattern, declares)
		set(value())
	}
}

// typeOfHeld is typeOf, and also knows the type of a fraction, which cannot be looked at.
func (in *Interpreter) typeOfHeld(v Value) string {
	if u, isUnknown := v.(symbolic.Unknown); isUnknown && u.Type.Kind == value.Real {
		return "number"
	}
	return in.typeOf(v)
}

// bindItems binds the parts of an array pattern, or parameters. It calls check before it takes each item.
func (in *Interpreter) bindItems(patterns []*tree.Node, items symbolic.Seq, declares bool, check func()) {
	for i, pattern := range patterns {
		if pattern.Kind != tree.Spread {
			in.bindLazily(pattern, func() Value { check(); return in.itemAt(items, smt.Int(i)) }, declares)
			continue
		}
		in.bindLazily(pattern.Kids[0], func() Value {
			check()
			length := in.Len(items)
			return in.array(in.Slice(items, in.clamp(smt.Int(i), length), length))
		}, declares)
	}
}

func (in *Interpreter) bindProperties(patterns []*tree.Node, v Value, declares bool) {
	if in.isNullish(v) {
		panic(in.throws("it takes null or undefined apart"))
	}
	var taken []Value
	for _, pattern := range patterns {
		if pattern.Kind == tree.Property {
			key := in.eval(pattern.Kids[0])
			taken = append(taken, key)
			in.bindLazily(pattern.Kids[1], func() Value { return in.get(v, key) }, declares)
			continue
		}
		in.bindLazily(pattern.Kids[0], func() Value {
			rest := in.newObject(plainObject, symbolic.Table{})
			in.copyProperties(rest, v)
			for _, key := range taken {
				in.change(rest, in.table(rest).Remove(in.propertyKey(key)))
			}
			return rest
		}, declares)
	}
}
