package obligations

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
)

// maxLength bounds the size of every array, string, set and map that JavaScript engines can hold.
const maxLength = 1 << 32

// writer copies generated code, and puts something of its own in place of each site.
type writer struct {
	*Analysis
	unit   *Unit
	site   func(w *writer, s *site) string
	lemmas []*syntax.Decl // that the copy calls
}

// copy returns a span with its sites replaced, and with what is known of lengths and calls.
func (w *writer) copy(span syntax.Span) string {
	p := span.Program
	var text strings.Builder
	for i := span.Start; i < span.End; {
		if i > span.Start && p.At(i-1).EndOffset() < p.At(i).Offset {
			text.WriteByte(' ')
		}
		part := syntax.Span{Program: p, Start: i, End: i + 1}
		if s := w.unit.sites[i]; s != nil {
			part = s.Span
			text.WriteString(w.site(w, s))
		} else if end := lengthEnd(p, i); end > 0 {
			part.End = end
			fmt.Fprintf(&text, "(assume {:axiom} |%s| < %d; %s)", w.copy(part.Inner()), maxLength, part.Compact())
		} else if lemma := w.contractOf(w.unit.calls[i]); lemma != nil {
			args := syntax.Span{Program: p, Start: i + 1, End: p.At(i+1).Partner + 1}
			part.End, w.lemmas = args.End, append(w.lemmas, lemma)
			fmt.Fprintf(&text, "(%s%s; %s(%s))", lemma.Name, args.Compact(), p.At(i).Text, w.copy(args.Inner()))
		} else {
			text.WriteString(p.At(i).Text)
		}
		i = part.End
	}
	return text.String()
}

// contractOf returns the lemma that holds a function's ensures, if it is proved and applies to
// every call.
func (a *Analysis) contractOf(u *Unit) *syntax.Decl {
	if u == nil || u.model == nil || !u.model.IsFunction() || u.helper || !a.Verified(u.Name) {
		return nil
	}
	name := u.model.Name + "_ensures"
	lemma := a.Model.Lookup(nil, name)
	if lemma == nil || lemma.Kind != syntax.Lemma || a.generated.Lookup(nil, name) == nil || !sameTokens(lemma.ParamList, u.model.ParamList) {
		return nil
	}
	if slices.ContainsFunc(a.Model.Reach(lemma), skipsVerification) {
		return nil
	}
	for _, clause := range lemma.Requires() {
		if !containsClause(u.model.Requires(), clause) {
			return nil
		}
	}
	return lemma
}

// typed binds the left operand to a variable, whose type Dafny then prints.
func typed(w *writer, s *site) string {
	return fmt.Sprintf("((var %s%d := %s; %[1]s%[2]d) %[4]s %[5]s)", w.prefix, s.id, w.copy(s.left()), s.op(), w.copy(s.right()))
}

// checked states a site's obligation. An operand is assumed safe only after the checks inside it:
// assuming f(x + 1) safe before checking x + 1 would be circular.
func checked(w *writer, s *site) string {
	operand := func(span syntax.Span) string {
		if !s.integer || isLiteral(span) {
			return w.copy(span)
		}
		return fmt.Sprintf("(assume {:axiom} %ssafe(%s); %s)", w.prefix, w.copy(span), span.Compact())
	}
	operation := fmt.Sprintf("(%s %s %s)", operand(s.left()), s.op(), operand(s.right()))
	if !s.integer || !s.arithmetic() {
		return operation
	}
	var lemma string
	if s.op() == "*" && !isLiteral(s.left()) && !isLiteral(s.right()) {
		lemma = fmt.Sprintf("%sproduct(%s, %s); ", w.prefix, s.left().Compact(), s.right().Compact())
	}
	return fmt.Sprintf(`(%sassert {:error "%s%d"} %[2]ssafe%[4]s; %[5]s)`, lemma, w.prefix, s.id, operation, s.Compact())
}

func isLiteral(span syntax.Span) bool {
	return !slices.ContainsFunc(span.Tokens(), func(t syntax.Token) bool { return t.Kind == syntax.Word || t.Text == "|" })
}

// solverHints are the attributes that a twin keeps.
var solverHints = []string{"isolate_assertions", "vcs_split_on_every_assert", "fuel"}

// signature writes the type parameters and parameters of a copy.
func signature(d *syntax.Decl) string {
	if d.Kind == syntax.Const {
		return "()"
	}
	return syntax.Span{Program: d.Span.Program, Start: d.NameAt + 1, End: d.ParamList.End}.Compact()
}

func clauses(d *syntax.Decl, inputs []string, keywords ...string) string {
	var text strings.Builder
	for _, clause := range d.Clauses {
		if slices.Contains(keywords, clause.Keyword) {
			fmt.Fprintf(&text, "  %s\n", clause.Span.Compact())
		}
	}
	for _, input := range inputs {
		fmt.Fprintf(&text, "  requires %s\n", input)
	}
	return text.String()
}

// twin writes the copy of the unit, without its ensures and with further preconditions. It need
// not terminate, which keeps Dafny from guessing a measure from a rewritten loop guard.
func (w *writer) twin(inputs []string) string {
	d := w.unit.model
	var text strings.Builder
	keyword, result := "ghost function", ""
	switch {
	case d.Kind == syntax.Const:
		result = ": " + w.unit.generated.Type.String()
	case d.IsFunction():
		result = ": " + d.Results[0].Type.String()
	case len(d.Results) > 0:
		keyword, result = "method", fmt.Sprintf(" returns (%s: %s)", d.Results[0].Name, d.Results[0].Type)
	default:
		keyword = "method"
	}
	for _, attribute := range d.Attributes {
		if slices.Contains(solverHints, attribute.Name) {
			keyword += " " + attribute.Span.Compact()
		}
	}
	fmt.Fprintf(&text, "%s %s%s%s\n%s", keyword, w.twinName(w.unit), signature(d), result, clauses(d, inputs, "requires", "reads", "modifies"))
	if d.Kind == syntax.Const {
		return text.String() + "{ " + w.copy(w.unit.generated.Body) + " }\n"
	}
	if d.Kind == syntax.Method {
		text.WriteString("  decreases *\n")
	}
	for _, p := range w.unit.pieces {
		text.WriteString(w.piece(p) + "\n")
	}
	return text.String()
}

func (w *writer) piece(p piece) string {
	span := p.proof
	if p.line != nil {
		span = p.line.Span
	}
	switch first := span.Tokens()[0].Text; {
	case first == "decreases":
		return ""
	case p.line == nil || !p.line.executable:
		return span.Compact()
	case first == "while":
		return w.copy(span) + " decreases *"
	}
	return w.copy(span)
}

func (a *Analysis) twinName(u *Unit) string    { return fmt.Sprintf("%stwin%d", a.prefix, u.id) }
func (a *Analysis) vacuityName(u *Unit) string { return fmt.Sprintf("%svacuous%d", a.prefix, u.id) }

// vacuityLimit is the solver's resources for finding preconditions contradictory: about a second.
const vacuityLimit = 1_000_000

// vacuity writes a lemma that holds only if no input meets the preconditions.
func (a *Analysis) vacuity(u *Unit, inputs []string) string {
	return fmt.Sprintf("lemma {:induction false} {:resource_limit %d} %s%s\n%s  ensures false\n{}\n",
		vacuityLimit, a.vacuityName(u), signature(u.model), clauses(u.model, inputs, "requires"))
}
