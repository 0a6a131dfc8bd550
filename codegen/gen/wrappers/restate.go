package wrappers

import (
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
)

// restatement turns a clause into an expression over plain parameters.
type restatement struct {
	*call
	owner *syntax.Decl
	// before and after name the receiver on each side of the call.
	before, after string
	// result replaces the call of the function on its own parameters, unless it is empty.
	result  string
	failure string
}

func (r *restatement) restate(span syntax.Span) string {
	source := r.source
	members := map[int]bool{} // the names that mean a member of the receiver without saying `this`
	calls := map[int]bool{}
	for _, use := range source.Uses(r.owner, span) {
		members[use.At] = members[use.At] || r.isMethod && use.Decl.Parent == r.decl.Parent && source.At(use.At-1).Text != "."
		calls[use.At] = calls[use.At] || use.Decl == r.decl && source.At(use.At-1).Text != "."
	}
	var text strings.Builder
	oldUntil := 0
	for i := span.Start; i < span.End; i++ {
		token, receiver := source.At(i), r.after
		if i < oldUntil {
			receiver = r.before
		}
		if i > span.Start && source.At(i-1).EndOffset() < token.Offset {
			text.WriteByte(' ')
		}
		switch end := r.ownCallEnd(i); {
		case token.Text == "old" && source.At(i+1).Text == "(":
			oldUntil = max(oldUntil, source.At(i+1).Partner)
			if r.changesArguments() {
				r.failure = "it speaks of an object argument before the call"
			}
		case slices.Contains([]string{"fresh", "unchanged", "allocated"}, token.Text):
			r.failure = "it speaks of the heap"
		case token.Text == "this":
			text.WriteString(receiver)
		case calls[i] && r.result != "" && end > i:
			text.WriteString(r.result)
			i = end
		case members[i]:
			text.WriteString(receiver + "." + token.Text)
		case isTypeParam(token.Text, r.owner) && source.At(i-1).Text != "." && !r.isParam(token.Text):
			text.WriteString("int")
		default:
			text.WriteString(token.Text)
		}
	}
	if r.result == "" && r.changesArguments() && slices.ContainsFunc(r.decl.Ensures(), func(s syntax.Span) bool { return s == span }) {
		r.failure = "the call may change an object argument"
	}
	return text.String()
}

func (r *restatement) isParam(name string) bool {
	return slices.ContainsFunc(r.owner.Params, func(p syntax.Param) bool { return p.Name == name })
}

// ownCallEnd returns the closing parenthesis of `name(parameters)` at a token, or 0.
func (r *restatement) ownCallEnd(at int) int {
	open := at + 1
	if r.source.At(at).Text != r.decl.Name || r.source.At(open).Text != "(" {
		return 0
	}
	var params []string
	for _, param := range r.owner.Params {
		params = append(params, param.Name)
	}
	end := r.source.At(open).Partner
	arguments := syntax.Span{Program: r.source, Start: open + 1, End: end}
	if strings.ReplaceAll(arguments.Compact(), " ", "") != strings.Join(params, ",") {
		return 0
	}
	return end
}

// changesArguments reports whether the call may modify more than its receiver. A clause gets only
// the receiver on both sides of the call.
func (r *restatement) changesArguments() bool {
	return slices.ContainsFunc(r.decl.Clauses, func(clause syntax.Clause) bool {
		return clause.Keyword == "modifies" && slices.ContainsFunc(clause.Expr.Tokens(), func(t syntax.Token) bool { return r.isParam(t.Text) })
	})
}
