package value

import "strconv"

// NoID is the Child of a Function's tuple of arguments, whose types are the Function's Items.
const NoID ID = -1

// Child returns the type of v.Items[i].
func (t Table) Child(id ID, v Value, i int) ID { return t[id].Part(v.Tag, i) }

// Part is Table.Child for a value of which only the variant is given.
func (typ *Type) Part(variant, i int) ID {
	//exhaustive:enforce
	switch typ.Kind {
	case Seq, Set, Optional:
		return typ.Elem
	case Tuple:
		return typ.Items[i]
	case Data:
		return typ.Variants[variant].Fields[i].Type
	case Map:
		if i%2 == 0 {
			return typ.Key
		}
		return typ.Elem
	case Function:
		if i%2 == 0 {
			return typ.Elem
		}
	case Void, Bool, Int, Real, Char, String, Token:
	}
	return NoID
}

// hasParts reports whether the Items of v are values in their own right. A Real's are not.
func (t Table) hasParts(id ID, v *Value) bool { return len(v.Items) > 0 && t[id].Kind != Real }

// step returns what the path of v.Items[i] adds to the path of v.
func (t Table) step(id ID, v *Value, i int) string {
	switch typ := &t[id]; {
	case typ.Kind == Optional, typ.IsUntagged():
		return ""
	case typ.Kind == Data:
		return "." + typ.Variants[v.Tag].Fields[i].Name
	case typ.Kind == Set:
		return "{" + strconv.Itoa(i) + "}"
	case typ.Kind == Map:
		return entryStep(i)
	case typ.Kind == Function && i == 0:
		return ".default"
	case typ.Kind == Function:
		return entryStep(i - 1)
	}
	return indexStep(i)
}

func indexStep(i int) string { return "[" + strconv.Itoa(i) + "]" }

func entryStep(i int) string { return [...]string{".key", ".value"}[i%2] + strconv.Itoa(i/2) }

// Walk visits v and then each of its parts, as they are after the visit. A path adds [i], .field,
// {i} in a set, and .key0 or .value0 in a map. A Function is walked as a map from its arguments,
// after its .default.
func (t Table) Walk(id ID, v *Value, path string, visit func(id ID, v *Value, path string)) {
	visit(id, v, path)
	if !t.hasParts(id, v) {
		return
	}
	for i := range v.Items {
		item, itemPath := &v.Items[i], path+t.step(id, v, i)
		child := t.Child(id, *v, i)
		if child != NoID {
			t.Walk(child, item, itemPath, visit)
			continue
		}
		for j, param := range t[id].Items {
			t.Walk(param, &item.Items[j], itemPath+indexStep(j), visit)
		}
	}
}

// everyPart reports whether all direct parts of v pass a test. It stops at the first that fails.
func (t Table) everyPart(id ID, v Value, passes func(t Table, id ID, v *Value) bool) bool {
	if !t.hasParts(id, &v) {
		return true
	}
	for i := range v.Items {
		child := t.Child(id, v, i)
		if child != NoID {
			if !passes(t, child, &v.Items[i]) {
				return false
			}
			continue
		}
		for j, param := range t[id].Items {
			if !passes(t, param, &v.Items[i].Items[j]) {
				return false
			}
		}
	}
	return true
}
