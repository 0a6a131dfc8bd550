package relate

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// signature is a function with the domain on which something is proved of it.
type signature struct {
	*Function
	limit  limit
	params []*symbolic.Type
	result *symbolic.Type
	// requires states a limit on the nameable integers.
	requires []string
	// isPlain is set where a call only maps values to a value, so that its result can be an Unknown.
	isPlain bool
}

type signatureKey struct {
	function *Function
	limit    limit
}

// limit narrows the integers of a domain. The zero value leaves all the safe ones.
type limit struct {
	most  string // in digits
	where extent
}

// extent says to which integers of an input a limit applies.
type extent uint8

const (
	everywhere extent = iota
	// nameable are those for which Suggest can write a precondition.
	nameable
)

func limitOf(most *numeric.Int, where extent) limit {
	if most == nil {
		return limit{}
	}
	return limit{most.String(), where}
}

func (p *Prover) signatureOf(f *Function, l limit) *signature {
	key := signatureKey{f, l}
	if p.signatures[key] == nil {
		s := &signature{Function: f, limit: l, result: p.types[f.Result], isPlain: p.mapsValues(f)}
		most, _ := numeric.ParseInt(l.most)
		narrowed, bounds := map[*symbolic.Type]*symbolic.Type{}, &bounder{prover: p, function: f, most: most}
		for _, param := range f.Params {
			t := l.narrow(p.types[param.Type], narrowed)
			if l.where == nameable {
				t = bounds.narrow(param.Type, param.Name, "%s", 0)
			}
			s.params = append(s.params, t)
		}
		s.requires = bounds.lines
		p.signatures[key] = s
	}
	return p.signatures[key]
}

func (p *Prover) mapsValues(f *Function) bool {
	isMutable := func(id value.ID) bool {
		return p.source.Types[id].IsArray() || p.source.Types[id].Form == value.Class
	}
	holdsMutable := func(id value.ID) bool { return slices.ContainsFunc(p.source.Types.Reach(id), isMutable) }
	isSimple := func(a manifest.Argument) bool { return a.Keys == nil && !a.Rest }
	isGhost := func(param syntax.Param) bool { return param.Ghost }
	isPlain := f.Changed() == nil && !f.Throws && !holdsMutable(f.Result) && len(f.Decl.Results) == 1 &&
		len(f.Params) == len(f.Decl.Params) && len(f.Params) == len(f.Arguments) &&
		!slices.ContainsFunc(slices.Concat(f.Decl.Params, f.Decl.Results), isGhost)
	for i := 0; isPlain && i < len(f.Params); i++ {
		isPlain = isSimple(f.Arguments[i]) && f.Arguments[i].Params[0] == i && !holdsMutable(f.Params[i].Type)
	}
	return isPlain
}

// narrow returns a type whose integers are within the limit.
func (l limit) narrow(t *symbolic.Type, done map[*symbolic.Type]*symbolic.Type) *symbolic.Type {
	if t == nil || l.most == "" || t.Kind == value.String || t.Unsupported != "" {
		return t
	}
	if done[t] != nil {
		return done[t]
	}
	narrowed := new(*t)
	done[t] = narrowed
	if most, _ := numeric.ParseInt(l.most); t.Kind == value.Int {
		narrowed.Held = t.Held.Meet(symbolic.Around(most))
	}
	narrowed.Key, narrowed.Elem = l.narrow(t.Key, done), l.narrow(t.Elem, done)
	narrowed.Variants = slices.Clone(t.Variants)
	for i, variant := range t.Variants {
		narrowed.Variants[i].Fields = slices.Clone(variant.Fields)
		for j, field := range variant.Fields {
			narrowed.Variants[i].Fields[j].Type = l.narrow(field.Type, done)
		}
	}
	return narrowed
}
