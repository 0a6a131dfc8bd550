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
	equal map[string]*syntax.Node
	// members maps the text of a collection to what is in it, and holds all else that is stated.
	members map[string][]*syntax.Node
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
			state := initialState.FindStringSubmatch(failure.Message)
			if state != nil {
				candidates[u] = append(candidates[u], readCandidate(u, state[1]))
			}
		}
	}
	return candidates, nil
}

// readCandidate reads a conjunction such as `2 == |xs| && 71 == xs[1] && o.Some?`.
func readCandidate(u *Unit, state string) Candidate {
	c := Candidate{u, map[string]*syntax.Node{}, map[string][]*syntax.Node{}, map[string]bool{}}
	p, err := syntax.Parse("const state := (" + state + ")")
	if err != nil {
		return c
	}
	all := p.Decls[0].Body.Ungrouped()
	if all.Form == syntax.Quantifier {
		all = all.Body
	}
	for _, conjunct := range syntax.Conjuncts(all) {
		c.holds[conjunct.String()] = true
		switch sides := conjunct.Args; {
		case conjunct.Is(syntax.Binary, "=="):
			for i, side := range sides {
				if !isValue(c.equal[side.String()]) {
					c.equal[side.String()] = sides[1-i]
				}
			}
		case conjunct.Is(syntax.Binary, "in"):
			c.members[sides[1].String()] = append(c.members[sides[1].String()], sides[0])
		}
	}
	return c
}

// isValue tells a literal, a display or a constructor's call from a path such as rs[0].name.
func isValue(term *syntax.Node) bool {
	return term != nil && !slices.Contains([]syntax.Form{syntax.Name, syntax.Select, syntax.Index}, term.Form)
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
		values[i] = d.decode(param.Type, names[i], nil)
		types.Dedupe(param.Type, &values[i])
	}
	return values
}

// maxCandidateParts ends the decoding of a recursive type.
const maxCandidateParts = 2000

// unstated stands for a value of which the solver says nothing.
var unstated = &syntax.Node{Form: syntax.Wildcard}

type decoder struct {
	Candidate
	types value.Table
	parts int
}

// decode reads the value at a path, from a term if there is one and else from the equations.
func (d *decoder) decode(id value.ID, path string, term *syntax.Node) value.Value {
	d.parts--
	if d.parts < 0 {
		return value.Value{}
	}
	if term == nil {
		term = d.equal[path]
	} else if !isValue(term) {
		term = cmp.Or(d.equal[term.String()], term)
	}
	term = cmp.Or(term.Ungrouped(), unstated)
	var items []*syntax.Node // of a display or a constructor
	head := term
	switch term.Form {
	case syntax.Call:
		head, items = term.Args[0], term.Args[1:]
	case syntax.Display:
		items = term.Args
	}
	var v value.Value
	//exhaustive:enforce
	switch t := d.types[id]; t.Kind {
	case value.Bool:
		return value.OfBool(term.Text == "true")
	case value.Int:
		v.Int, _ = numeric.ParseInt(term.String()) // zero for anything else
	case value.String:
		for _, item := range items {
			if item.Token().Kind == syntax.Char {
				v.Text += item.Token().Unquote()
			}
		}
		v.Text += strings.Repeat("a", max(d.length(path)-len(v.Text), 0))
	case value.Seq:
		for i := range max(d.length(path), len(items)) {
			v.Items = append(v.Items, d.decode(t.Elem, fmt.Sprintf("%s[%d]", path, i), nth(items, i)))
		}
	case value.Tuple:
		for i, item := range t.Items {
			v.Items = append(v.Items, d.decode(item, fmt.Sprint(path, ".", i), nth(items, i)))
		}
	case value.Set:
		for _, member := range d.members[path] {
			v.Items = append(v.Items, d.decode(t.Elem, member.String(), member))
		}
	case value.Map:
		for _, key := range d.members[path] {
			v.Items = append(v.Items, d.decode(t.Key, key.String(), key), d.decode(t.Elem, path+"["+key.String()+"]", nil))
		}
	case value.Optional:
		if d.is(path, head, "Some") {
			v.Items = []value.Value{d.decode(t.Elem, path+".value", nth(items, 0))}
		} else if len(t.Absent) > 0 {
			v.Tag = int(t.Absent[0])
		}
	case value.Data:
		return d.datatype(t, path, head, items)
	case value.Void, value.Real, value.Char, value.Token, value.Function:
	}
	return v
}

// datatype minds that Dafny prints a constructor's arguments in the alphabetical order of its fields.
func (d *decoder) datatype(t value.Type, path string, head *syntax.Node, items []*syntax.Node) value.Value {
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

func (d *decoder) is(path string, head *syntax.Node, constructor string) bool {
	return d.holds[path+"."+constructor+"?"] || head.Is(syntax.Select, constructor)
}

func (d *decoder) length(path string) int {
	length, _ := strconv.Atoi(cmp.Or(d.equal["|"+path+"|"], unstated).Text) // zero when it is not stated
	for at := length; at < candidateLength; at++ {
		if d.holds[fmt.Sprintf("|%s| > %d", path, at)] {
			length = at + 1
		}
	}
	return min(length, candidateLength)
}

func nth(items []*syntax.Node, i int) *syntax.Node {
	if i < len(items) {
		return items[i]
	}
	return nil
}
