// A finite space is numbered like a mixed-radix integer. Each node counts its values: fields
// multiply, and variants and lengths add. An index is then split into one digit for each node.

package space

import (
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// tooMany stands for every count that is infinite or not worth knowing. Two such multiply safely.
const tooMany = 1 << 30

// Listing numbers every input of a finite space.
type Listing struct {
	root   *Node
	counts map[*Node]int
}

// List returns the space's inputs, if there are at most limit. It holds all that requires can
// accept in the domain, each once, and each spelling of an absent value as an input of its own.
func (s *Space) List(limit int) (*Listing, bool) {
	l := &Listing{root: s.Root, counts: map[*Node]int{}}
	return l, l.Count() <= limit
}

// Count returns the number of inputs.
func (l *Listing) Count() int { return l.count(l.root) }

// At returns the arguments with an index below Count.
func (l *Listing) At(index int, arena *value.Arena) []value.Value {
	return l.fields(l.root.Parts[0], index, arena)
}

func (l *Listing) count(n *Node) int {
	count, known := l.counts[n]
	if !known {
		l.counts[n] = tooMany // what a recursive type finds when it comes back here
		count = min(l.measure(n), tooMany)
		l.counts[n] = count
	}
	return count
}

func (l *Listing) product(nodes []*Node) int {
	product := 1
	for _, n := range nodes {
		product = min(product*l.count(n), tooMany)
	}
	return product
}

func power(base, exponent int) int {
	result := 1
	for ; exponent > 0 && result < tooMany; exponent-- {
		result = min(result*base, tooMany)
	}
	return result
}

// longestListed bounds the collections of a listed space, whatever their elements.
const longestListed = 64

func (l *Listing) measure(n *Node) (count int) {
	//exhaustive:enforce
	switch n.Kind {
	case value.Void:
		return 1
	case value.Bool:
		return 2
	case value.Int:
		return countIntegers(n)
	case value.String:
		if len(n.Members) > 0 {
			return len(n.Members)
		}
	case value.Optional:
		return max(len(n.Absent), 1) + l.count(n.Parts[0][0])
	case value.Tuple, value.Data:
		for _, fields := range n.Parts {
			count += l.product(fields)
		}
		return count
	case value.Seq:
		if n.MaxLength <= longestListed {
			for length := n.MinLength; length <= n.MaxLength; length++ {
				count += power(l.count(n.Parts[0][0]), length)
			}
			return count
		}
	case value.Set, value.Map:
		keys := l.count(n.Parts[0][0])
		if keys <= longestListed {
			// JavaScript can tell the orders of one set apart, so each is an input.
			for length, orders := 0, 1; length <= min(keys, n.MaxLength); length++ {
				count += orders
				orders = min(min(orders*(keys-length), tooMany)*l.product(n.Parts[0][1:]), tooMany)
			}
			return count
		}
	case value.Real, value.Char, value.Token, value.Function:
	}
	return tooMany
}

func countIntegers(n *Node) int {
	r := n.Range
	switch {
	case n.Generic || r.Low == nil || r.High == nil || !n.BigInt && (!r.Low.IsSafe() || !r.High.IsSafe()):
		return tooMany
	case r.Empty():
		return 0
	}
	span := r.High.Sub(*r.Low)
	if span.BitLen() < 30 {
		return small(span) + 1
	}
	return tooMany
}

func (l *Listing) fields(nodes []*Node, index int, arena *value.Arena) []value.Value {
	items := arena.Take(len(nodes))
	for i, n := range nodes {
		count := l.count(n)
		items[i] = l.at(n, index%count, arena)
		index /= count
	}
	return items
}

func (l *Listing) at(n *Node, index int, arena *value.Arena) (v value.Value) {
	//exhaustive:enforce
	switch n.Kind {
	case value.Bool:
		v.Tag = index
	case value.Int:
		v.Int = n.Range.Low.Add(numeric.IntOf(int64(index)))
	case value.String:
		v.Text = n.Members[index]
	case value.Optional:
		absent := max(len(n.Absent), 1)
		if index >= absent {
			v.Items = l.fields(n.Parts[0], index-absent, arena)
		} else if len(n.Absent) > 0 {
			v.Tag = int(n.Absent[index])
		}
	case value.Tuple, value.Data:
		for ; index >= l.product(n.Parts[v.Tag]); v.Tag++ {
			index -= l.product(n.Parts[v.Tag])
		}
		v.Items = l.fields(n.Parts[v.Tag], index, arena)
	case value.Seq:
		elem, length := n.Parts[0][0], n.MinLength
		count := l.count(elem)
		for ; index >= power(count, length); length++ {
			index -= power(count, length)
		}
		v.Items = arena.Take(length)
		for i := range v.Items {
			v.Items[i] = l.at(elem, index%count, arena)
			index /= count
		}
	case value.Set, value.Map:
		v.Items = l.arrangement(n, index, arena)
	case value.Void, value.Real, value.Char, value.Token, value.Function:
	}
	return v
}

// arrangement returns distinct keys in some order, each with its value if n is a map.
func (l *Listing) arrangement(n *Node, index int, arena *value.Arena) []value.Value {
	key, rest := n.Parts[0][0], n.Parts[0][1:]
	keys, values, length := l.count(key), l.product(rest), 0
	for orders := 1; index >= orders; length++ {
		index -= orders
		orders *= (keys - length) * values
	}
	items := arena.Take(length * n.Width())[:0]
	var taken uint64
	for placed := range length {
		skip, chosen := index%(keys-placed), 0
		index /= keys - placed
		for ; taken>>chosen&1 == 1 || skip > 0; chosen++ {
			skip -= int(1 - taken>>chosen&1)
		}
		taken |= 1 << chosen
		items = append(append(items, l.at(key, chosen, arena)), l.fields(rest, index%values, arena)...)
		index /= values
	}
	return items
}
