package script

import (
	"slices"

	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/value"
)

func (a agreement) sequences(opened Value, script symbolic.Seq, t *symbolic.Type) smt.Term {
	model, isSeq := opened.(symbolic.Seq)
	if !isSeq {
		return smt.False
	}
	length := a.Len(model)
	agrees := length.Equals(a.Len(script))
	if a.strictness == Exactly && t.Length > 0 {
		agrees = agrees.And(length.Equals(smt.Int(t.Length)))
	}
	areAlike := func(x, y symbolic.Part) bool {
		isSameWindow := x.Item == nil && y.Item == nil && x.Base.Term == y.Base.Term && x.From == y.From && x.To == y.To
		return x.Item != nil && y.Item != nil || isSameWindow && y.Base.Type.Elem.Fits(t.Elem)
	}
	if !slices.EqualFunc(model.Parts, script.Parts, areAlike) {
		return agrees.And(a.Claim(func() smt.Term {
			index := a.Fresh()
			if !a.Branch(agrees.And(index.Indexes(length))) {
				return smt.True
			}
			return a.of(a.Item(model, index), a.Item(script, index), t.Elem)
		}))
	}
	for i, part := range model.Parts {
		if part.Item != nil {
			agrees = agrees.And(a.of(part.Item, script.Parts[i].Item, t.Elem))
		}
	}
	return agrees
}

func (a agreement) tables(opened, script Value, t *symbolic.Type) smt.Term {
	model, isTable := opened.(symbolic.Table)
	o, isObject := script.(*Object)
	if !isTable || !isObject || o.class != nil || o.isDescribed || o.hasHidden || o.isReceiver {
		return smt.False
	}
	isEither := t.Kind == value.Map && t.Container == value.EitherContainer && a.strictness == Loosely
	if o.kind != a.kindOf(t) && (!isEither || o.kind != mapObject) {
		return smt.False
	}
	table := a.table(o)
	if t.Key == symbolic.Never {
		return a.Count(model).Equals(smt.Zero).And(a.Count(table).Equals(smt.Zero))
	}
	if !t.Key.IsPrimitive() || t.Key.BigInt || table.HasBase() && !table.Base.Type.Key.Fits(t.Key) {
		a.Incomparable = "a set or map with such keys"
		return smt.False
	}
	// JavaScript has no key outside the type, and each key of the type is on both sides or on neither.
	agrees := smt.True
	for _, entry := range table.Entries {
		agrees = agrees.And(entry.Present.Implies(a.Claim(func() smt.Term { return a.isKey(entry.Key, t.Key) })))
	}
	return agrees.And(a.Claim(func() smt.Term {
		modelKey, scriptKey := a.anyKey(t.Key)
		has := a.Has(model, modelKey)
		sameKeys := has.Iff(a.Has(table, scriptKey))
		if t.Kind == value.Set || !a.Branch(has.And(sameKeys)) {
			return sameKeys
		}
		modelValue, isInModel := a.Get(model, modelKey)
		scriptValue, isInScript := a.Get(table, scriptKey)
		if !isInModel || !isInScript {
			return smt.False
		}
		return a.of(modelValue, scriptValue, t.Elem)
	}))
}

func (a agreement) isKey(key Value, t *symbolic.Type) smt.Term {
	if t.IsEnum() {
		return t.IsCode(a.ID(key, t.Tag))
	}
	return a.primitives(key, key, t)
}

// anyKey returns an arbitrary key, as each side has it. It need not be one that JavaScript can hold.
func (a agreement) anyKey(t *symbolic.Type) (model, script Value) {
	key := symbolic.Unknown{Term: a.Fresh(), Type: t}
	if t.IsEnum() {
		return key, a.tagOf(key)
	}
	key.Type = &symbolic.Type{Kind: t.Kind, Elem: t.Elem}
	return a.Open(key), a.Open(key)
}
