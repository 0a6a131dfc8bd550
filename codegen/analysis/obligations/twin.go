package obligations

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
)

// maxLength bounds the size of every array, string, set and map that JavaScript engines can hold.
const maxLength = 1 << 32

// writer copies the model's code, and puts something of its own in place of each site.
type writer struct {
	*Analysis
	unit   *Unit
	code   map[*syntax.Node]bool // the nodes of the model that are no proof
	site   func(w *writer, s *site) string
	lemmas []*syntax.Decl // that the copy calls
}

// copy returns a node with its sites replaced, and with what is known of lengths and calls.
func (w *writer) copy(n *syntax.Node) string { return n.Rewrite(w.replacement) }

func (w *writer) replacement(n *syntax.Node) (text string, replaced bool) {
	switch {
	case !w.code[n]:
	case w.unit.sites[n] != nil:
		return w.site(w, w.unit.sites[n]), true
	case n.Form == syntax.Length:
		return fmt.Sprintf("(assume {:axiom} |%s| < %d; %s)", w.copy(n.Args[0]), maxLength, n), true
	case n.Form == syntax.Call:
		return w.callWithContract(n)
	case n.Form == syntax.While:
		return w.endlessLoop(n), true
	}
	return "", false
}

func (w *writer) callWithContract(call *syntax.Node) (text string, replaced bool) {
	lemma := w.contractOf(w.calledBy(w.unit, call))
	if lemma == nil {
		return "", false
	}
	w.lemmas = append(w.lemmas, lemma)
	var plain, copied []string
	for _, argument := range call.Args[1:] {
		plain, copied = append(plain, argument.String()), append(copied, w.copy(argument))
	}
	return fmt.Sprintf("(%s(%s); %s(%s))", lemma.Name, strings.Join(plain, ", "), call.Args[0], strings.Join(copied, ", ")), true
}

// endlessLoop lets a loop run forever, which keeps Dafny from guessing a measure from a rewritten guard.
func (w *writer) endlessLoop(loop *syntax.Node) string {
	text := "while " + w.copy(loop.Args[0])
	for _, clause := range loop.Clauses {
		if clause.Keyword != "decreases" {
			text += " " + clause.Span.Compact()
		}
	}
	return text + " decreases * " + w.copy(loop.Body)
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
	return fmt.Sprintf("((var %s%d := %s; %[1]s%[2]d) %[4]s %[5]s)", w.prefix, s.id, w.copy(s.Args[0]), s.Text, w.copy(s.Args[1]))
}

// checked states a site's obligation. An operand is assumed safe only after the checks inside it:
// assuming f(x + 1) safe before checking x + 1 would be circular.
func checked(w *writer, s *site) string {
	operand := func(n *syntax.Node) string {
		if !s.integer || isLiteral(n) {
			return w.copy(n)
		}
		return fmt.Sprintf("(assume {:axiom} %ssafe(%s); %s)", w.prefix, w.copy(n), n)
	}
	operation := fmt.Sprintf("(%s %s %s)", operand(s.Args[0]), s.Text, operand(s.Args[1]))
	if !s.integer || !s.arithmetic() {
		return operation
	}
	var lemma string
	if s.isProduct() {
		lemma = fmt.Sprintf("%sproduct(%s, %s); ", w.prefix, s.Args[0], s.Args[1])
	}
	return fmt.Sprintf(`(%sassert {:error "%s%d"} %[2]ssafe%[4]s; %[5]s)`, lemma, w.prefix, s.id, operation, s.Node)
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

// twin writes the copy of the unit, without its ensures and with further preconditions.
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
		return text.String() + "{ " + w.copy(d.Body) + " }\n"
	}
	if d.Kind == syntax.Method {
		text.WriteString("  decreases *\n")
	}
	return text.String() + w.copy(d.Body) + "\n"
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
