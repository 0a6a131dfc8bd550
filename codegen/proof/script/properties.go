package script

import (
	"cmp"
	"regexp"
	"slices"

	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/value"
	"xcheck/js/tree"
	"xcheck/numeric"
)

// inherited are the properties of Object.prototype, which every plain object seems to have.
var inherited = []string{
	"constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf",
	"__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__", "__proto__",
}

var (
	looksLikeIndex = regexp.MustCompile(`^[0-9]+$`)
	spellsInteger  = regexp.MustCompile(`^(0|-?[1-9][0-9]{0,14})$`)
)

// propertyKey returns the key under which a plain object's Table has a property. A number stands for its
// digits. Whether it equals an unknown string is then an unknown truth value, as it is in JavaScript.
func (in *Interpreter) propertyKey(key Value) Value {
	if name, isKnown := literal(key); isKnown && spellsInteger.MatchString(name) {
		n, _ := numeric.ParseInt(name)
		return symbolic.Int{Term: smt.Big(n)}
	}
	switch key.(type) {
	case symbolic.Seq, symbolic.Int:
		return key
	}
	panic(in.Stuck("a key that is neither a string nor an integer"))
}

// get is holder[key].
func (in *Interpreter) get(holder, key Value) Value {
	name, isNamed := literal(key)
	if isNamed && tree.IsReflective(name) && in.module.isLoading {
		_, isBuiltin := holder.(Builtin)
		in.module.reflects = in.module.reflects || !isBuiltin
	}
	switch holder := holder.(type) {
	case Undefined, Null:
		panic(in.throws("it reads a property of " + in.typeOf(holder)))
	case Builtin:
		return in.builtinMember(string(holder), name)
	case symbolic.Int, BigInt:
		return in.builtinMember("Number.prototype", name)
	case symbolic.Seq:
		if index, isIndex := key.(symbolic.Int); isIndex {
			return in.unitAt(holder, index.Term)
		} else if name == "length" {
			return symbolic.Int{Term: in.safeLength(in.Units(holder))}
		}
		return in.builtinMember("String.prototype", name)
	case *Object:
		return in.getFromObject(holder, key, name)
	case symbolic.Unknown:
		in.Describe(holder)
	case Opaque:
		panic(in.Stuck("%s", holder))
	}
	panic(in.Stuck("a property of a function, a class or a Boolean"))
}

// safeLength returns a length, which JavaScript never lets grow past the safe integers.
func (in *Interpreter) safeLength(length smt.Term) smt.Term {
	in.Assume(length.AtMost(symbolic.Longest))
	return length
}

func (in *Interpreter) getFromObject(o *Object, key Value, name string) Value {
	index, isIndex := key.(symbolic.Int)
	switch {
	case o.kind == plainObject:
		return in.getProperty(o, in.propertyKey(key))
	case o.kind == arrayObject && isIndex:
		return in.itemAt(in.items(o), index.Term)
	case o.kind == arrayObject && name == "length":
		return symbolic.Int{Term: in.safeLength(in.Len(in.items(o)))}
	case o.kind == arrayObject:
		return in.builtinMember("Array.prototype", name)
	case name == "size":
		return symbolic.Int{Term: in.safeLength(in.Count(in.table(o)))}
	case o.kind == mapObject:
		return in.builtinMember("Map.prototype", name)
	}
	return in.builtinMember("Set.prototype", name)
}

func (in *Interpreter) itemAt(items symbolic.Seq, index smt.Term) Value {
	if !in.Branch(index.Indexes(in.Len(items))) {
		return Undefined{}
	}
	return in.Spell(in.Item(items, index))
}

// ownProperty returns a property of a plain object, before it is spelled.
func (in *Interpreter) ownProperty(o *Object, key Value) (v Value, isThere bool) {
	u, isUnknown := in.contentsOf(o).(symbolic.Unknown)
	if name, isNamed := literal(key); isUnknown && isNamed && u.Type.Kind == value.Data {
		return in.recordField(u, name)
	}
	v, isThere = in.Get(in.table(o), key)
	return in.known(unboxed(v)), isThere
}

// checkAbsent refuses to call a property absent that the real type of an input may have, and the model's lacks.
func (in *Interpreter) checkAbsent(o *Object, key Value) {
	if o.declared == nil {
		return
	}
	isDeclared := smt.False
	for _, variant := range o.declared.Variants {
		for _, field := range variant.Fields {
			isDeclared = isDeclared.Or(in.Equal(key, in.Text(field.Name)))
		}
	}
	if !in.Branch(isDeclared) {
		panic(in.Stuck("a property that the model's type does not have"))
	}
}

func (in *Interpreter) isInherited(key Value) smt.Term {
	is := smt.False
	if _, isText := key.(symbolic.Seq); isText {
		for _, name := range inherited {
			is = is.Or(in.Equal(key, in.Text(name)))
		}
	}
	return is
}

func (in *Interpreter) getProperty(o *Object, key Value) Value {
	if v, isThere := in.ownProperty(o, key); isThere {
		if getter, isGetter := v.(getter); isGetter {
			return in.call(getter.Function, nil, symbolic.Seq{}, nil)
		}
		return in.Spell(v)
	}
	if method := in.methodOf(o, key); method != nil {
		return method
	}
	if name, _ := literal(key); name == "hasOwnProperty" {
		return Builtin("Object.prototype.hasOwnProperty")
	}
	if in.Branch(in.isInherited(key)) {
		return Opaque("a property of Object.prototype")
	}
	in.checkAbsent(o, key)
	return Undefined{}
}

func (in *Interpreter) hasOwnProperty(holder, key Value) bool {
	o, key := in.object(holder, plainObject), in.propertyKey(key)
	_, isThere := in.ownProperty(o, key)
	if !isThere {
		in.checkAbsent(o, key)
	}
	return isThere
}

// hasProperty is `key in holder`.
func (in *Interpreter) hasProperty(holder, key Value) smt.Term {
	o, isObject := holder.(*Object)
	if index, isIndex := key.(symbolic.Int); isIndex && isObject && o.kind == arrayObject {
		return index.Indexes(in.Len(in.items(o)))
	}
	if in.hasOwnProperty(holder, key) || in.methodOf(o, key) != nil {
		return smt.True
	}
	return in.isInherited(key)
}

// set is holder[key] = v.
func (in *Interpreter) set(holder, key, v Value) {
	o, isObject := holder.(*Object)
	index, isIndex := key.(symbolic.Int)
	switch {
	case isObject && o.kind == arrayObject && isIndex:
		in.setItem(o, index.Term, v)
	case isObject && o.kind == plainObject:
		key = in.propertyKey(key)
		if _, isText := key.(symbolic.Seq); isText && in.Branch(in.Equal(key, in.Text("__proto__"))) {
			panic(in.Stuck("an assignment to __proto__"))
		}
		in.methodOf(o, key) // which refuses a setter
		in.define(o, key, v)
	default:
		if _, isBuiltin := holder.(Builtin); isBuiltin && in.module.isLoading {
			in.module.reflects = true
		}
		panic(in.Stuck("an assignment to a property of something other than a plain object or an array"))
	}
}

func (in *Interpreter) setItem(array *Object, index smt.Term, v Value) {
	items := in.items(array)
	switch length := in.Len(items); {
	case in.Branch(index.Indexes(length)):
		differs := func() smt.Term { return in.strictlyEqual(in.itemAt(items, index), v).Not() }
		in.changeIf(differs, array, in.Update(items, index, v))
	case in.Branch(index.Equals(length)):
		in.change(array, items.Append(v))
	default:
		panic(in.Stuck("an assignment outside an array"))
	}
}

// define gives a plain object a property of its own.
func (in *Interpreter) define(o *Object, key, v Value) {
	if name, isKnown := literal(key); o.isDescribed || o.hasHidden && (!isKnown || name == "__esModule") {
		panic(in.Stuck("a change to an object that has getters"))
	}
	table := in.table(o)
	if o.isReceiver {
		held, _ := in.Get(table, key)
		if field, isField := held.(*symbolic.Cell); isField {
			in.checkChangeable(o)
			in.Write(field, v)
			return
		}
		in.checkAbsent(o, key)
	}
	if o.access() == borrowed {
		in.changeIf(func() smt.Term { return in.lacks(table, key, v) }, o, table.Put(key, v))
		return
	}
	// A record stays short, since most writes replace its latest entry for a key.
	for i, entry := range slices.Backward(table.Entries) {
		isSame := in.Equal(entry.Key, key)
		if isSame == smt.True && entry.Present == smt.True {
			table.Entries = slices.Clone(table.Entries)
			table.Entries[i].Value = v
			in.change(o, table)
			return
		}
		if isSame != smt.False {
			break
		}
	}
	in.change(o, table.Put(key, v))
}

func (in *Interpreter) deleteMember(n *tree.Node) Value {
	if n.Kind != tree.Member {
		panic(in.Stuck("`delete` on something other than a property"))
	}
	o := in.object(in.eval(n.Kids[0]), plainObject)
	key := in.propertyKey(in.eval(n.Kids[1]))
	if o.isDescribed || o.hasHidden || o.isReceiver {
		panic(in.Stuck("`delete` on an instance, or on an object that has getters"))
	}
	in.changeIf(func() smt.Term { return in.Has(in.table(o), key) }, o, in.table(o).Remove(key))
	return boolean(true)
}

func (in *Interpreter) objectLiteral(n *tree.Node) *Object {
	o := in.newObject(plainObject, symbolic.Table{})
	for _, part := range n.Kids {
		if part.Kind == tree.Spread {
			in.copyProperties(o, in.eval(part.Kids[0]))
			continue
		}
		if name, _ := part.Key(); name == "__proto__" && part.Text != "computed" {
			panic(in.Stuck("an object with a prototype of its own"))
		}
		key := in.propertyKey(in.key(part.Kids[0]))
		in.define(o, key, in.eval(part.Kids[1]))
	}
	return o
}

// copyProperties is the spread of a value into a new object.
func (in *Interpreter) copyProperties(o *Object, from Value) {
	if slices.Contains([]string{"undefined", "null", "boolean", "number"}, in.typeOf(from)) {
		return
	}
	source := in.object(from, plainObject)
	own, copied := in.table(o), in.table(source)
	if source.isDescribed || source.hasHidden || source.isReceiver {
		panic(in.Stuck("a copy of an instance, or of an object that has getters"))
	}
	o.isUnordered, o.declared = o.isUnordered || source.isUnordered, cmp.Or(o.declared, source.declared)
	if !own.HasBase() && own.Entries == nil {
		in.change(o, copied)
		return
	}
	for _, key := range in.Items(in.Keys(copied)) {
		key = in.Spell(key)
		in.define(o, key, in.ValueOf(copied, key))
	}
}
