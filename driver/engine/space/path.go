package space

import (
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
)

// path is a manifest.Path whose first steps are resolved, since every case follows it.
type path struct {
	param    int
	fields   []int // the first steps, through records, which every input has
	node     *Node // where those lead
	rest     []manifest.Step
	isLength bool // it ends in a Length step, which rest leaves out
}

func (s *Space) resolve(from manifest.Path) path {
	p := path{param: from.Param, node: s.Root.Parts[0][from.Param], rest: from.Steps}
	if last := len(p.rest) - 1; last >= 0 && p.rest[last].Move == manifest.Length {
		p.rest, p.isLength = p.rest[:last], true
	}
	for len(p.rest) > 0 && p.rest[0].Move == manifest.Field && len(p.node.Parts) == 1 {
		index := p.rest[0].Index
		p.fields, p.node, p.rest = append(p.fields, index), p.node.Parts[0][index], p.rest[1:]
	}
	return p
}

// follow appends the places of an input that the path leads to.
func (p *path) follow(args []value.Value, found []Place) []Place {
	v := &args[p.param]
	for _, index := range p.fields {
		v = &v.Items[index]
	}
	if len(p.rest) == 0 {
		return append(found, Place{p.node, v})
	}
	return descend(Place{p.node, v}, p.rest, found)
}

func descend(p Place, steps []manifest.Step, found []Place) []Place {
	if len(steps) == 0 {
		return append(found, p)
	}
	step, count := steps[0], len(p.Value.Items)
	first, end, stride := step.Index, min(step.Index+1, count), 1
	switch step.Move {
	case manifest.Field:
		if p.Value.Tag != step.Variant {
			return found
		}
	case manifest.Each:
		first, end, stride = p.Width()-1, count, max(p.Width(), 1)
	case manifest.EachKey:
		end, stride = count, 2
	}
	for i := max(first, 0); i < end; i += stride {
		found = descend(p.Item(i), steps[1:], found)
	}
	return found
}
