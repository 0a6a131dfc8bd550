package lsc

// lsc models a file whole or not at all. Where it refuses one, xcheck finds the part that it accepts
// by putting `//@ skip` before declarations, in its own copy:
//
//  1. The declarations are ordered so that each follows those that it needs. Any beginning of that
//     order is then a source that lacks nothing.
//  2. Bisection finds the first declaration with which lsc refuses the source. The line that lsc's
//     message quotes is tried first, but only lsc's answers decide.
//  3. That declaration is left out, with all that need it, and the search goes on with the rest.
//
// What is left never mentions what was left out, so its model is the one that it would have had.

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"xcheck/codegen/source/typescript"
)

// skipDirective has a line break on each side, since lsc reads only comments that lead a declaration.
const skipDirective = "\n//@ skip\n"

// partial is the search for the part of a source that lsc accepts.
type partial struct {
	*session
	declarations []typescript.Declaration
	needs        []map[int]bool // by declaration: itself, and all that it needs at any remove
	order        []int          // the declarations that are still in the model
}

// describePart returns the metadata of the part that lsc accepts, or nil if that holds no function.
func (s *session) describePart(ctx context.Context, why *refusal) (*Metadata, error) {
	declarations, err := s.source.Declarations(ctx)
	if err != nil {
		return nil, err
	}
	p := newPartial(s, declarations)
	var omitted []Omission
	for accepted := -1; ; {
		accepted, why, err = p.firstRefused(ctx, accepted, why)
		if err != nil || accepted < 0 || accepted == len(p.order) {
			return nil, err
		}
		omitted = append(omitted, p.omit(p.order[accepted], why)...)
		if !slices.ContainsFunc(p.order, func(d int) bool { return len(declarations[d].Functions) > 0 }) {
			return nil, nil
		}
		metadata, err := p.describe(ctx, p.keeping(len(p.order)))
		if err == nil {
			slices.SortStableFunc(omitted, func(a, b Omission) int { return a.Line - b.Line })
			metadata.Omitted = omitted
		}
		if !errors.As(err, &why) {
			return metadata, err
		}
	}
}

func newPartial(s *session, declarations []typescript.Declaration) *partial {
	p := &partial{session: s, declarations: declarations}
	for d, declaration := range declarations {
		needs := map[int]bool{}
		for queue := []int{d}; len(queue) > 0; queue = queue[1:] {
			if !needs[queue[0]] {
				needs[queue[0]] = true
				queue = append(queue, declarations[queue[0]].Needs...)
			}
		}
		p.needs = append(p.needs, needs)
		if len(declaration.Names()) > 0 {
			p.order = append(p.order, d)
		}
	}
	// A declaration needs more than each that it needs, unless the two need each other.
	slices.SortStableFunc(p.order, func(a, b int) int { return len(p.needs[a]) - len(p.needs[b]) })
	return p
}

// keeping returns the source with only the first declarations of the order, and those that they need.
func (p *partial) keeping(count int) variant {
	v, copied := variant{}, 0
	var text strings.Builder
	for d, declaration := range p.declarations {
		isNeeded := slices.ContainsFunc(p.order[:count], func(user int) bool { return p.needs[user][d] })
		if !isNeeded || !slices.Contains(p.order, d) {
			text.WriteString(p.source.Text[copied:declaration.Start] + skipDirective)
			v.skips, copied = append(v.skips, declaration.Line), declaration.Start
		}
	}
	v.text = text.String() + p.source.Text[copied:]
	return v
}

// firstRefused returns how many declarations of the order lsc accepts, and why it refuses the next.
// lsc is known to refuse them all, and to accept the given number. That number is -1 until it has
// accepted the source with none, as it does not when a type is at fault.
func (p *partial) firstRefused(ctx context.Context, accepted int, why *refusal) (int, *refusal, error) {
	for refused := len(p.order); refused-accepted > 1; {
		count := (accepted + refused) / 2
		quoted := slices.IndexFunc(p.order, func(d int) bool { return p.declarations[d].Line <= why.Line && why.Line <= p.declarations[d].EndLine })
		if max(accepted, 0) <= quoted && quoted < refused {
			count = max(quoted, accepted+1)
		}
		_, err := p.ask(ctx, p.keeping(count), generateModel)
		switch {
		case err == nil:
			accepted = count
		case errors.As(err, &why):
			refused = count
		default:
			return 0, nil, err
		}
	}
	return accepted, why, nil
}

// omit takes a declaration out of the order, with all that need it, and returns what they declare.
func (p *partial) omit(refused int, why *refusal) (omitted []Omission) {
	// Of several that need each other, the message may say which one is at fault.
	line := 0
	for _, d := range p.order {
		if line == 0 && p.needs[refused][d] && p.needs[d][refused] {
			line = why.lineWithin(p.source.Text, p.declarations[d].Line, p.declarations[d].EndLine)
			if line > 0 {
				refused = d
			}
		}
	}
	culprit := p.declarations[refused]
	placed := refusal{Message: why.Message, Line: max(line, culprit.Line)}
	p.order = slices.DeleteFunc(p.order, func(d int) bool {
		if !p.needs[d][refused] {
			return false
		}
		for _, name := range p.declarations[d].Names() {
			omission := Omission{Name: name, Line: p.declarations[d].Line, Refusal: placed}
			if d != refused {
				omission.Needs = culprit.Names()[0]
			}
			omitted = append(omitted, omission)
		}
		return true
	})
	return omitted
}

// variant is the text of a source, perhaps with a skipDirective added on some of its lines.
type variant struct {
	text  string
	skips []int // those lines, in order
}

// sourceLine returns the line of the source that a line of the variant comes from.
func (v variant) sourceLine(line int) int {
	for _, skip := range v.skips {
		if line > skip {
			line = max(skip, line-strings.Count(skipDirective, "\n"))
		}
	}
	return line
}

// lineMember matches a line number in JSON. Inside a string its quotes would be escaped.
var lineMember = regexp.MustCompile(`"line": ?(\d+)`)

// withSourceLines returns a document of lsc's about the variant, with the lines of the source.
func (v variant) withSourceLines(document []byte) []byte {
	return lineMember.ReplaceAllFunc(document, func(member []byte) []byte {
		line, _ := strconv.Atoi(string(lineMember.FindSubmatch(member)[1]))
		return fmt.Appendf(nil, `"line":%d`, v.sourceLine(line))
	})
}
