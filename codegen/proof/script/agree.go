package script

import (
	"slices"

	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/value"
)

// Strictness says how closely JavaScript must keep to a type.
type Strictness bool

const (
	// Loosely is how `xcheck run` compares a result: null and undefined are alike, and fields that the model
	// lacks are passed over, unless the type is closed.
	Loosely Strictness = false
	// Exactly admits only what Spell could give, so that an Unknown of the type can stand for the value.
	Exactly Strictness = true
)

// deepestAgreement limits the levels of unknown values that are opened to compare them.
const deepestAgreement = 6

// Agrees returns the claim that a value of JavaScript spells one of the model, as a type says. The claim
// speaks of an arbitrary index or key, so it may be proved or refuted, and never assumed.
func (in *Interpreter) Agrees(model, script Value, t *symbolic.Type, strictness Strictness) smt.Term {
	at := in.At
	defer func() { in.At = at }()
	return agreement{in, strictness, deepestAgreement}.of(model, script, t)
}

type agreement struct {
	*Interpreter
	strictness Strictness
	depth      int
}

func (a agreement) of(model, script Value, t *symbolic.Type) smt.Term {
	return a.Claim(func() smt.Term {
		if model == nil || script == nil {
			return smt.False
		}
		script, inner := unboxed(script), a
		x, isUnknown := model.(symbolic.Unknown)
		y, isAlso := a.unopened(script)
		if isUnknown && isAlso {
			isDecided := x.Term == y.Term || !t.IsPrimitive() && (!a.IsBounded() || a.depth == 0)
			if isDecided && y.Type.Fits(t) && (x.Type.Fits(t) || x.Term == y.Term) {
				return x.Term.Equals(y.Term)
			}
			if inner.depth--; a.depth == 0 {
				return smt.False
			}
		}
		return inner.opened(model, a.Spell(script), t)
	})
}

// unopened returns the Unknown that a value is or stands for.
func (a agreement) unopened(v Value) (symbolic.Unknown, bool) {
	if o, isObject := v.(*Object); isObject {
		v = a.contentsOf(o)
	}
	u, isUnknown := v.(symbolic.Unknown)
	return u, isUnknown
}

// opened may panic on a value of the wrong kind, which is then no agreement.
func (a agreement) opened(model, script Value, t *symbolic.Type) smt.Term {
	switch {
	case t.Kind == value.Void:
		return smt.Bool(a.strictness == Loosely || a.typeOf(script) == "undefined")
	case t.Kind == value.Real:
		return a.reals(model, script)
	case t.Unsupported != "" || t.Kind == value.Function:
		a.Incomparable = t.Unsupported
		return smt.False
	case t.IsEnum():
		return a.ID(model, t).Equals(a.ID(a.primitiveFor(script, t.Tag), t.Tag))
	case t.IsPrimitive():
		return a.primitives(a.Open(model), script, t)
	case t.Kind == value.Seq:
		return a.sequences(a.Open(model), a.items(a.object(script, arrayObject)), t)
	case t.Kind == value.Set || t.Kind == value.Map:
		return a.tables(a.Open(model), script, t)
	}
	data, isData := a.Open(model).(symbolic.Data)
	if !isData || data.Decl != t.Decl || len(data.Fields) != len(t.Variants[data.Variant].Fields) {
		return smt.False
	}
	fields := t.Variants[data.Variant].Fields
	switch {
	case t.Kind == value.Optional && fields == nil:
		return a.absent(script, t)
	case t.Kind == value.Optional:
		return smt.Bool(!a.isAbsent(script)).And(a.of(data.Fields[0], script, t.Elem))
	case t.Form == value.ArrayOrOther:
		o, isObject := script.(*Object)
		return smt.Bool((isObject && o.kind == arrayObject) == (data.Variant == 0)).
			And(a.of(data.Fields[0], script, fields[0].Type))
	case t.Kind == value.Tuple:
		items := a.items(a.object(script, arrayObject))
		agrees := smt.Bool(a.Branch(a.Len(items).Equals(smt.Int(len(fields)))))
		for i := 0; i < len(fields) && agrees != smt.False; i++ {
			agrees = agrees.And(a.of(data.Fields[i], a.Item(items, smt.Int(i)), fields[i].Type))
		}
		return agrees
	}
	return a.records(data, a.object(script, plainObject), t)
}

func (a agreement) isAbsent(v Value) bool {
	kind := a.typeOfHeld(v)
	return kind == "undefined" || kind == "null"
}

func (a agreement) absent(script Value, t *symbolic.Type) smt.Term {
	spelling := value.Undefined
	if _, isNull := script.(Null); isNull {
		spelling = value.Null
	}
	return smt.Bool(a.isAbsent(script) && (a.strictness == Loosely || t.Admits(spelling)))
}

func (a agreement) primitives(model, script Value, t *symbolic.Type) smt.Term {
	if quotient, isQuotient := script.(symbolic.Real); isQuotient {
		script = integer(a.integer(quotient))
	}
	if isDouble(script) {
		a.Incomparable = "a number that is no safe integer"
	}
	script = a.primitiveFor(script, t)
	if t.Kind == value.Char {
		model, t = symbolic.SeqOf(model), symbolic.String
	}
	if t.Kind == value.String && a.IsBounded() { // where IDs are hard on the solver, and nothing is Exactly
		return a.Equal(a.string(model), a.string(script))
	}
	id := a.ID(script, t)
	agrees := a.ID(model, t).Equals(id)
	switch {
	case a.strictness == Loosely:
		return agrees
	case t.Kind == value.Int:
		return agrees.And(t.Held.Holds(id))
	}
	return agrees.And(t.IsMember(id, a.UTF16))
}

// reals compares a number with an exact quotient. JavaScript's own quotient is exact if, in lowest terms,
// its denominator is a power of two.
func (a agreement) reals(model, script Value) smt.Term {
	quotient, isQuotient := script.(symbolic.Real)
	if n, isInteger := script.(symbolic.Int); isInteger {
		quotient, isQuotient = symbolic.Real{Numerator: n.Term, Denominator: smt.One}, true
	}
	if _, isReal := model.(symbolic.Real); !isReal || !isQuotient || a.strictness == Exactly {
		a.Incomparable = "a fraction"
		return smt.False
	}
	const mostHalvings = 53
	isExact := quotient.Numerator.Mul(powerOfTwo(mostHalvings)).Mod(quotient.Denominator).Equals(smt.Zero)
	return isExact.And(a.Equal(model, quotient))
}

func (a agreement) records(data symbolic.Data, o *Object, t *symbolic.Type) smt.Term {
	isInstance := o.class != nil || o.isReceiver
	if o.isDescribed || o.hasHidden || isInstance && (a.strictness == Exactly || t.Form != value.Class) ||
		t.Form == value.Class && a.strictness == Exactly {
		return smt.False
	}
	agrees, names := smt.True, []string{}
	if t.Form == value.Tagged {
		names = append(names, t.TagField)
		agrees = a.Claim(func() smt.Term {
			tag, isThere := a.ownProperty(o, a.propertyKey(a.Text(t.TagField)))
			if !isThere {
				return smt.False
			}
			return a.ID(a.primitiveFor(a.Spell(tag), t.Tag), t.Tag).Equals(t.Variants[data.Variant].Code)
		})
	}
	for i, field := range t.Variants[data.Variant].Fields {
		names = append(names, field.Name)
		agrees = agrees.And(a.Claim(func() smt.Term { return a.field(data.Fields[i], o, field) }))
	}
	if a.strictness == Loosely && !t.IsClosed {
		return agrees
	} else if a.strictness == Loosely {
		names = append(names, t.Others...)
	}
	return agrees.And(a.Claim(func() smt.Term { return a.hasOnly(a.table(o), names) }))
}

func (a agreement) field(model Value, o *Object, field symbolic.Field) smt.Term {
	if held, isThere := a.ownProperty(o, a.propertyKey(a.Text(field.Name))); isThere {
		return a.of(model, held, field.Type)
	}
	if slices.Contains(inherited, field.Name) || a.methodOf(o, a.Text(field.Name)) != nil { // so it is not undefined
		return smt.False
	}
	if field.Type.Kind != value.Optional || a.strictness == Exactly && !field.Type.Admits(value.Omitted) {
		return smt.False
	}
	data, isData := a.Open(model).(symbolic.Data)
	return smt.Bool(isData && data.Decl == field.Type.Decl && len(data.Fields) == 0)
}

func (a agreement) hasOnly(table symbolic.Table, names []string) smt.Term {
	only := smt.Bool(!table.HasBase())
	for _, entry := range table.Entries {
		if a.strictness == Loosely && entry.Value == (Undefined{}) {
			continue
		}
		if name, isKnown := literal(entry.Key); !isKnown || !slices.Contains(names, name) {
			only = only.And(a.Has(table, entry.Key).Not())
		}
	}
	return only
}
