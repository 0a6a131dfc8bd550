package obligations

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/dafny/tool"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// candidateLength keeps the solver from offering arrays of billions of elements.
const candidateLength = 8

// Candidate is the solver's guess at an input that breaks an obligation. It is often wrong.
type Candidate struct {
	unit *Unit
	// equal maps the text of each side of an equation to the other side.
	equal map[string]syntax.Span
	// members maps the text of a collection to what is in it, and holds all else that is stated.
	members map[string][]syntax.Span
	holds   map[string]bool
}

var initialState = regexp.MustCompile(`initial state:\s*assume (.*);`)

// Candidates asks the solver for inputs on which the twins of some typed units fail.
func (a *Analysis) Candidates(ctx context.Context, units []*Unit) (map[*Unit][]Candidate, error) {
	if len(units) == 0 {
		return nil, nil
	}
	s := &scratch{Analysis: a}
	for _, u := range units {
		s.addTwin(u, checked, preconditions(a.inputsOf(u), limits{length: candidateLength}))
	}
	v, err := a.verify(ctx, s, "--extract-counterexample")
	if err != nil {
		return nil, err
	}
	candidates := map[*Unit][]Candidate{}
	for _, u := range units {
		for _, failure := range cmp.Or(symbolOf(v, u, a.twinName(u)), &tool.Symbol{}).Errors {
			if state := initialState.FindStringSubmatch(failure.Message); state != nil {
				candidates[u] = append(candidates[u], readCandidate(u, state[1]))
			}
		}
	}
	return candidates, nil
}

// readCandidate reads a conjunction such as `2 == |xs| && 71 == xs[1] && o.Some?`.
func readCandidate(u *Unit, state string) Candidate {
	c := Candidate{u, map[string]syntax.Span{}, map[string][]syntax.Span{}, map[string]bool{}}
	p, err := syntax.Parse("const state := (" + state + ")")
	if err != nil {
		return c
	}
	all := p.Decls[0].Body.Inner()
	if body := p.Find(all.Start, all.End, "::"); body < all.End {
		all.Start = body + 1
	}
	for _, conjunct := range split(all, "&&") {
		if sides := split(conjunct, "=="); len(sides) == 2 {
			for i, side := range sides {
				if known, ok := c.equal[side.Compact()]; !ok || known.Tokens()[0].IsName() {
					c.equal[side.Compact()] = sides[1-i]
				}
			}
		} else if sides := split(conjunct, "in"); len(sides) == 2 {
			c.members[sides[1].Compact()] = append(c.members[sides[1].Compact()], sides[0])
		}
		c.holds[conjunct.Compact()] = true
	}
	return c
}

// split leaves out empty parts.
func split(span syntax.Span, separator string) []syntax.Span {
	var parts []syntax.Span
	for !span.Empty() {
		part := span
		if part.End = span.Program.Find(span.Start, span.End, separator); !part.Empty() {
			parts = append(parts, part)
		}
		span.Start = part.End + 1
	}
	return parts
}

// Values returns the candidate as arguments of the unit's target, with zeros for what it omits.
func (c Candidate) Values(target manifest.Target, types value.Table) []value.Value {
	var names []string
	if target.Method != "" {
		names = append(names, "this")
	}
	for _, param := range c.unit.model.Params {
		names = append(names, param.Name)
	}
	d := decoder{c, types, maxCandidateParts}
	values := make([]value.Value, len(target.Params))
	for i, param := range target.Params[:min(len(names), len(values))] {
		values[i] = d.decode(param.Type, names[i], syntax.Span{})
		types.Dedupe(param.Type, &values[i])
	}
	return values
}

// maxCandidateParts ends the decoding of a recursive type.
const maxCandidateParts = 2000

type decoder struct {
	Candidate
	types value.Table
	parts int
}

// decode reads the value at a path, from a term if there is one and else from the equations.
func (d *decoder) decode(id value.ID, path string, term syntax.Span) value.Value {
	if d.parts--; d.parts < 0 {
		return value.Value{}
	}
	if known, ok := d.equal[term.Compact()]; term.Empty() {
		term = d.equal[path]
	} else if ok && term.Tokens()[0].IsName() && term.Tokens()[len(term.Tokens())-1].Text != ")" {
		term = known
	}
	var items []syntax.Span // of a display or a constructor
	head := term
	if !term.Empty() && term.Program.At(term.End-1).Closes() {
		head.End = term.Program.At(term.End - 1).Partner
		items = split(syntax.Span{Program: term.Program, Start: head.End + 1, End: term.End - 1}, ",")
	}
	var v value.Value
	switch t := d.types[id]; t.Kind {
	case value.Bool:
		return value.OfBool(term.Compact() == "true")
	case value.Int:
		v.Int, _ = numeric.ParseInt(strings.Trim(term.Compact(), "()")) // zero for anything else
	case value.String:
		for _, token := range term.Tokens() {
			if token.Kind == syntax.Char {
				v.Text += token.Unquote()
			}
		}
		v.Text += strings.Repeat("a", max(d.length(path)-len(v.Text), 0))
	case value.Seq:
		if !head.Empty() {
			items = nil
		}
		for i := range max(d.length(path), len(items)) {
			v.Items = append(v.Items, d.decode(t.Elem, fmt.Sprintf("%s[%d]", path, i), nth(items, i)))
		}
	case value.Tuple:
		for i, item := range t.Items {
			v.Items = append(v.Items, d.decode(item, fmt.Sprint(path, ".", i), nth(items, i)))
		}
	case value.Set:
		for _, member := range d.members[path] {
			v.Items = append(v.Items, d.decode(t.Elem, member.Compact(), member))
		}
	case value.Map:
		for _, key := range d.members[path] {
			v.Items = append(v.Items, d.decode(t.Key, key.Compact(), key), d.decode(t.Elem, path+"["+key.Compact()+"]", syntax.Span{}))
		}
	case value.Optional:
		if d.is(path, head, "Some") {
			v.Items = []value.Value{d.decode(t.Elem, path+".value", nth(items, 0))}
		} else if len(t.Absent) > 0 {
			v.Tag = int(t.Absent[0])
		}
	case value.Data:
		return d.datatype(t, path, head, items)
	}
	return v
}

// datatype minds that Dafny prints a constructor's arguments in the alphabetical order of its fields.
func (d *decoder) datatype(t value.Type, path string, head syntax.Span, items []syntax.Span) value.Value {
	v := value.Value{Tag: max(slices.IndexFunc(t.Variants, func(v value.Variant) bool { return d.is(path, head, v.Name) }), 0)}
	fields := t.Variants[v.Tag].Fields
	sorted := slices.SortedFunc(slices.Values(fields), func(a, b value.Field) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	for _, field := range fields {
		v.Items = append(v.Items, d.decode(field.Type, path+"."+field.Name, nth(items, slices.Index(sorted, field))))
	}
	return v
}

func (d *decoder) is(path string, head syntax.Span, constructor string) bool {
	return d.holds[path+"."+constructor+"?"] || strings.HasSuffix(head.Compact(), "."+constructor)
}

func (d *decoder) length(path string) int {
	length, _ := strconv.Atoi(d.equal["|"+path+"|"].Compact()) // zero when it is not stated
	for at := length; at < candidateLength; at++ {
		if d.holds[fmt.Sprintf("|%s| > %d", path, at)] {
			length = at + 1
		}
	}
	return min(length, candidateLength)
}

func nth(items []syntax.Span, i int) syntax.Span {
	if i < len(items) {
		return items[i]
	}
	return syntax.Span{}
}
