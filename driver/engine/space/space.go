// Package space describes the inputs of a target: its types, narrowed by the chosen domain and by
// what its requires clauses imply. The compiled clauses stay the judge of what is accepted.
package space

import (
	"maps"
	"math"
	"slices"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/driver/data/wtf8"
	"xcheck/numeric"
)

// Domain narrows the inputs that JavaScript holds as numbers. It never bounds a bigint.
type Domain struct {
	Safe   bool
	MaxInt *numeric.Int
}

// Unbounded is the MaxLength of a collection that nothing bounds.
const Unbounded = math.MaxInt32

// Node is a type at one position of the input, with the bounds that hold there.
type Node struct {
	*value.Type
	ID value.ID // NoID for the parameter list, and for the arguments of a drawn function

	Stated Range // of a number: what its type and the requires clauses say
	Range  Range // Stated, within the domain
	// The safe integers in the Range of an Int are those from leastSafe up to endOfSafe. Other nodes have none.
	leastSafe, endOfSafe int64

	MinLength, MaxLength int

	// Parts are the nodes inside, by variant: the element; the key and value; the items or fields;
	// or a function's result and arguments.
	Parts [][]*Node
	// Depth is the least nesting of a value, or Unbounded when there is none.
	Depth int
}

// NoID marks a Node that the table does not hold.
const NoID value.ID = -1

// Part returns the node of v.Items[i].
func (n *Node) Part(v *value.Value, i int) *Node {
	switch n.Kind {
	case value.Data:
		return n.Parts[v.Tag][i]
	case value.Tuple:
		return n.Parts[0][i]
	case value.Map, value.Function:
		return n.Parts[0][i%2]
	}
	return n.Parts[0][0]
}

// IsNumber reports whether JavaScript holds the node's values as doubles that it computes with.
func (n *Node) IsNumber() bool {
	return n.Kind == value.Real || n.Kind == value.Int && !n.BigInt && !n.Generic
}

// Width returns how many Items make one element of a collection, and 0 for any other node.
func (n *Node) Width() int {
	switch n.Kind {
	case value.Seq, value.Set:
		return 1
	case value.Map:
		return 2
	}
	return 0
}

// Space is the inputs of one function, as a tuple of its parameters.
type Space struct {
	Types   value.Table
	Root    *Node
	domain  Range
	plain   map[value.ID]*Node
	hasKeys bool

	relations []relation
	relater   relater
	floors    map[position]float64 // see floors.go
}

// New returns the space of a signature.
func New(types value.Table, signature manifest.Signature, facts []manifest.Fact, domain Domain) *Space {
	s := &Space{Types: types, plain: map[value.ID]*Node{}}
	safe := numeric.IntOf(numeric.MaxSafe)
	if domain.Safe {
		s.domain = symmetric(safe)
	}
	if domain.MaxInt != nil {
		s.domain = s.domain.Within(symmetric(*domain.MaxInt))
	}
	ids := make([]value.ID, len(signature.Params))
	for i, param := range signature.Params {
		ids[i] = param.Type
	}
	s.Root = s.tuple(ids)
	s.measureDepths()
	// Bounds come first, since they replace the nodes that relations lead to.
	for _, fact := range slices.DeleteFunc(slices.Clone(facts), s.bound) {
		s.addRelation(fact)
	}
	s.relater.Space = s
	return s
}

func symmetric(limit numeric.Int) Range {
	low := limit.Neg()
	return Range{&low, &limit}
}

func (s *Space) tuple(ids []value.ID) *Node {
	return &Node{Type: &value.Type{Kind: value.Tuple, Items: ids}, ID: NoID, Parts: [][]*Node{s.nodes(ids...)}}
}

func (s *Space) nodes(ids ...value.ID) []*Node {
	nodes := make([]*Node, len(ids))
	for i, id := range ids {
		nodes[i] = s.node(id)
	}
	return nodes
}

// node returns the node of a type that no fact bounds. Such nodes are shared, and may form cycles.
func (s *Space) node(id value.ID) *Node {
	known, ok := s.plain[id]
	if ok {
		return known
	}
	t := &s.Types[id]
	n := &Node{Type: t, ID: id, MaxLength: Unbounded, Depth: Unbounded}
	s.plain[id], s.hasKeys = n, s.hasKeys || n.hasKeys()
	s.narrow(n, Range{t.Min, t.Max})
	if t.Length > 0 {
		n.MinLength, n.MaxLength = t.Length, t.Length
	}
	//exhaustive:enforce
	switch t.Kind {
	case value.Seq, value.Set, value.Optional:
		n.Parts = [][]*Node{s.nodes(t.Elem)}
	case value.Map:
		n.Parts = [][]*Node{s.nodes(t.Key, t.Elem)}
	case value.Tuple:
		n.Parts = [][]*Node{s.nodes(t.Items...)}
	case value.Function:
		n.Parts = [][]*Node{{s.node(t.Elem), s.tuple(t.Items)}}
	case value.Data:
		for _, variant := range t.Variants {
			var fields []*Node
			for _, field := range variant.Fields {
				fields = append(fields, s.node(field.Type))
			}
			n.Parts = append(n.Parts, fields)
		}
	case value.Void, value.Bool, value.Int, value.Real, value.Char, value.String, value.Token:
	}
	return n
}

func (s *Space) narrow(n *Node, stated Range) {
	n.Stated = n.Stated.Within(stated)
	n.Range = n.Stated
	if n.IsNumber() {
		n.Range = n.Range.Within(s.domain)
	}
	if n.Kind == value.Int {
		safe := n.Range.Within(symmetric(numeric.IntOf(numeric.MaxSafe)))
		n.leastSafe, n.endOfSafe = nearest(safe.Low), nearest(safe.High)+1
	}
}

func (s *Space) measureDepths() {
	for changed := true; changed; {
		changed = false
		for _, n := range s.plain {
			depth := 0
			if n.Kind == value.Data || n.Kind == value.Tuple || n.MinLength > 0 {
				depth = deepest(n.Parts[n.Shallowest()])
			}
			if depth < n.Depth {
				n.Depth, changed = depth, true
			}
		}
	}
}

func deepest(nodes []*Node) int {
	depth := 0
	for _, n := range nodes {
		depth = max(depth, min(n.Depth+1, Unbounded))
	}
	return depth
}

// Shallowest returns the first variant with the least nesting, in which a recursive type ends.
func (n *Node) Shallowest() int {
	best := 0
	for variant, fields := range n.Parts {
		if deepest(fields) < deepest(n.Parts[best]) {
			best = variant
		}
	}
	return best
}

// bound stores a constant bound in the node that it concerns, copying the nodes on the way there.
func (s *Space) bound(fact manifest.Fact) bool {
	if len(fact.Terms) > 0 || !isOrder(fact.Relation) {
		return false
	}
	allowed := rangeOf(fact.Relation, &fact.Offset)
	n := s.Root.own(0, fact.Subject.Param)
	for _, step := range fact.Subject.Steps {
		switch {
		case step.Move == manifest.Length:
			lengths := Range{new(numeric.IntOf(0)), new(numeric.IntOf(Unbounded))}
			if allowed.Low != nil {
				n.MinLength = max(n.MinLength, small(lengths.Clamp(*allowed.Low)))
			}
			if allowed.High != nil {
				n.MaxLength = min(n.MaxLength, small(lengths.Clamp(*allowed.High)))
			}
			return true
		case len(n.Parts) == 0 || step.Move == manifest.Item && n.Kind != value.Tuple:
			return false
		case step.Move == manifest.Each && n.Kind == value.Map:
			n = n.own(0, 1)
		default:
			n = n.own(step.Variant, step.Index)
		}
	}
	s.narrow(n, allowed)
	return true
}

func isOrder(relation manifest.Relation) bool {
	return relation == manifest.AtLeast || relation == manifest.AtMost || relation == manifest.Equal
}

// own replaces a part with a copy that can be bounded alone.
func (n *Node) own(variant, index int) *Node {
	part := *n.Parts[variant][index]
	part.Parts = slices.Clone(part.Parts)
	for i := range part.Parts {
		part.Parts[i] = slices.Clone(part.Parts[i])
	}
	n.Parts[variant][index] = &part
	return &part
}

func small(n numeric.Int) int {
	i, _ := n.Int64()
	return int(i)
}

// Has reports whether some type within the inputs meets a condition.
func (s *Space) Has(condition func(*Node) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.plain)), condition)
}

// Place is one value inside an input.
type Place struct {
	*Node
	Value *value.Value
}

// Places appends every value inside the arguments to list, each before those that it holds.
func (s *Space) Places(args []value.Value, list []Place) []Place {
	for i := range args {
		list = Place{s.Root.Parts[0][i], &args[i]}.Collect(list)
	}
	return list
}

// Collect appends the place, and every place inside it, to list.
func (p Place) Collect(list []Place) []Place {
	list = append(list, p)
	if p.Kind != value.Real {
		for i := range p.Value.Items {
			item := p.Item(i)
			if len(item.Value.Items) == 0 {
				list = append(list, item)
			} else {
				list = item.Collect(list)
			}
		}
	}
	return list
}

// Item returns the place of one of the Items.
func (p Place) Item(i int) Place { return Place{p.Part(p.Value, i), &p.Value.Items[i]} }

// Size returns the length of a collection or string, and -1 for anything else.
func (p Place) Size() int {
	if p.Kind == value.String {
		return wtf8.Count(p.Value.Text)
	}
	width := p.Width()
	if width > 0 {
		return len(p.Value.Items) / width
	}
	return -1
}
