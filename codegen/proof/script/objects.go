package script

import (
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/js/tree"
)

type objectKind string

const (
	plainObject objectKind = "a plain object"
	arrayObject objectKind = "an array"
	mapObject   objectKind = "a Map"
	setObject   objectKind = "a Set"
)

// Access says what the code may do with an object.
type Access uint8

const (
	// owned is an object to which this run holds every reference.
	owned Access = iota
	// borrowed is an input, or stands for an object that a call or a loop has given. It may be any
	// other object, so it can be read, and not changed.
	borrowed
	// shared is an object that a borrowed one may stand for, so it can no longer be changed either.
	shared
	// frozen is one that the code has given to Object.freeze.
	frozen
	// retired is one for which another owned object now stands, so it cannot even be read.
	retired
)

// Object is a plain object, an array, a Map or a Set.
type Object struct {
	kind objectKind
	// contents holds a Seq for an array and else a Table, or an Unknown that gives that when it is opened.
	contents *symbolic.Cell
	state    *symbolic.Cell // holds its Access
	version  int            // counts its changes

	origin      smt.Term       // of one that this run has not made
	declared    *symbolic.Type // of an input record, of which no other field is known
	class       *Class
	isReceiver  bool // its properties are cells, as the fields of the model's object are
	isUnordered bool // the order of its keys is not known
	isConstant  bool // no code can change it after load
	isDescribed bool // Object.defineProperty has given it properties, which only reading understands
	hasHidden   bool // some of those are not enumerable
	// onWrite is called where the code would change a borrowed object.
	onWrite func()
}

func (o *Object) access() Access { return o.state.Value().(Access) }

func (in *Interpreter) newObject(kind objectKind, contents Value) *Object {
	o := &Object{kind: kind, contents: in.NewCell(contents), state: in.NewCell(owned)}
	in.objects = append(in.objects, o)
	return o
}

func (in *Interpreter) array(items symbolic.Seq) *Object { return in.newObject(arrayObject, items) }

// asWritten notes what the whole module shows of the object that a literal has made.
func (in *Interpreter) asWritten(literal *tree.Node, o *Object) *Object {
	o.isConstant = literal.IsConstant
	return o
}

// object returns a value that must be an object of some kind.
func (in *Interpreter) object(v Value, kind objectKind) *Object {
	o, isObject := v.(*Object)
	if !isObject || o.kind != kind {
		panic(in.Stuck("a value that should be %s", kind))
	}
	return o
}

// contentsOf is the one way to look into an object.
func (in *Interpreter) contentsOf(o *Object) Value {
	switch {
	case o.access() == retired:
		panic(in.Stuck("an object that a loop changes under another name"))
	case o.contents.IsOlderThan(in.sealed) && !o.isConstant && o.access() != frozen:
		panic(in.Stuck("an object of the module that other code can change"))
	}
	return in.known(o.contents.Value())
}

// change is the one way to change an object.
func (in *Interpreter) change(o *Object, contents Value) {
	in.checkChangeable(o)
	o.version++
	in.Write(o.contents, contents)
}

// changeIf is change, where a condition tells whether the contents differ. A write to an input that leaves it
// as it was does no harm.
func (in *Interpreter) changeIf(differs func() smt.Term, o *Object, contents Value) {
	if o.access() != borrowed || !in.IsBounded() || in.Branch(in.Fact(differs)) {
		in.change(o, contents)
	}
}

func (in *Interpreter) checkChangeable(o *Object) {
	if o.onWrite != nil {
		o.onWrite()
	}
	switch {
	case o.contents.IsOlderThan(in.sealed) && (len(in.running) > 0 || !o.isConstant):
		panic(in.Stuck("a change to an object of the module"))
	case o.access() == borrowed && in.IsBounded():
		panic(in.Differs("a change to an argument"))
	case o.access() != owned:
		panic(in.Stuck("a change to an object that may have another name"))
	}
}

func (in *Interpreter) items(array *Object) symbolic.Seq {
	contents := in.contentsOf(array)
	if u, isUnknown := contents.(symbolic.Unknown); isUnknown {
		contents = in.Open(u)
	}
	switch contents := contents.(type) {
	case symbolic.Seq:
		return contents
	case symbolic.Data: // a tuple
		return symbolic.SeqOf(contents.Fields...)
	}
	panic(in.Stuck("an array with holes"))
}

func (in *Interpreter) table(o *Object) symbolic.Table {
	contents := in.contentsOf(o)
	u, isUnknown := contents.(symbolic.Unknown)
	if !isUnknown {
		return contents.(symbolic.Table)
	}
	if data, isRecord := in.Open(u).(symbolic.Data); isRecord {
		return in.recordTable(u, data.Variant)
	}
	return symbolic.Table{Base: u}
}

// isSameObject is === on objects.
func (in *Interpreter) isSameObject(a, b *Object) bool {
	switch {
	case a == b || a.access() == borrowed && b.access() == borrowed && a.origin == b.origin:
		return true
	case a.access() == retired || b.access() == retired,
		(a.access() == borrowed || b.access() == borrowed) && !in.IsBounded():
		panic(in.Stuck("a comparison of objects that may be one"))
	}
	return false // within bounds only inputs are borrowed, and no object is in them twice
}
