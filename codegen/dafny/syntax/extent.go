package syntax

var (
	// infixWords continue an expression after an operand. Any other word there starts something new.
	infixWords = wordSet("in then else case by")
	// prefixWords still await their operand.
	prefixWords = wordSet(`if match case var ghost assert assume expect reveal calc forall exists
		set iset map imap multiset seq old fresh unchanged allocated new`)
	binderWords    = wordSet("forall exists set iset map imap")
	statementWords = wordSet("var assert assume expect reveal")
)

// expression passes over one expression, or a list of them, without building it. All it must know
// is whether an operand is due: a brace is then a set display, and otherwise the start of a body.
func (p *parser) expression(list bool) Span {
	start := p.at
	e := extent{parser: p, list: list, operandDue: true}
	for e.step() {
	}
	if p.at == start {
		p.expected("an expression")
	}
	return p.since(start)
}

// ExpressionEnd returns the index past the expression, or list of them, that starts at a token.
func (p *Program) ExpressionEnd(index int) int {
	return (&parser{program: p, at: index}).expression(true).End
}

type extent struct {
	*parser
	list       bool
	operandDue bool
	bars       []bool // what awaits a bar: true for a binder, false for an open |length|
	statements int    // that await their semicolon
}

func (e *extent) step() bool {
	token := e.ahead(0)
	switch {
	case token.Kind == End || token.Closes():
		return false
	case token.Text == "{:":
		e.group()
	case token.Opens():
		if token.Text == "{" && !e.operandDue && e.ahead(1).Text != "case" {
			return false
		}
		proof := e.ahead(-1).Text == "by" || e.ahead(-1).Text == "calc"
		if e.ahead(-1).Text == "by" {
			e.statements--
		}
		e.group()
		e.operandDue = proof
	case token.Kind == Punctuation:
		return e.symbol(token.Text)
	case e.operandDue:
		e.operand(token)
	case token.Text == "as" || token.Text == "is":
		e.at++
		if _, end := e.program.TypeAt(e.at); end > e.at {
			e.at = end
		}
	case infixWords[token.Text] || !e.list && e.is("requires", "reads"):
		e.at++
		e.operandDue = true
	default:
		return false
	}
	return true
}

func (e *extent) operand(token Token) {
	keyword := e.ahead(-1).Text != "."
	if keyword && binderWords[token.Text] && e.ahead(1).IsName() {
		e.bars = append(e.bars, true)
	}
	if keyword && statementWords[token.Text] {
		e.statements++
	}
	e.operandDue = keyword && prefixWords[token.Text]
	e.at++
}

func (e *extent) symbol(text string) bool {
	last := len(e.bars) - 1
	inBinder := last >= 0 && e.bars[last]
	due := true
	switch text {
	case "|":
		if e.operandDue {
			e.bars = append(e.bars, false)
		} else if last >= 0 {
			due, e.bars = inBinder, e.bars[:last]
		}
	case "::":
		if inBinder {
			e.bars = e.bars[:last]
		}
	case ":":
		if t, end := e.program.TypeAt(e.at + 1); t != nil {
			e.at, due = end-1, false
		}
	case "*":
		due = !e.operandDue // a wildcard, as in `decreases *`
	case ",":
		if !e.list && !inBinder && e.statements == 0 {
			return false
		}
	case "@":
		if e.ahead(-1).EndOffset() < e.ahead(0).Offset { // the next declaration's attribute
			return false
		}
	case ";":
		next := e.ahead(1)
		continues := next.IsName() && !modifiers[next.Text] || next.Text == "(" || next.Text == "assert" || next.Text == "if"
		if e.statements == 0 && !continues { // else it follows the call of a lemma
			return false
		}
		e.statements = max(e.statements-1, 0)
	}
	e.operandDue = due
	e.at++
	return true
}
