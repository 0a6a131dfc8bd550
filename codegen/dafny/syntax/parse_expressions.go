package syntax

// Expressions are read by recursive descent, with one function for each level of precedence in
// Dafny's grammar. From the loosest to the tightest these are:
//
//	<==>    ==> <==    && ||    comparisons    << >>    + -    * / %    & | ^    as is    unary
//
// What an expression may take in at its end depends on where it stands, which a context says.

// context lists the tokens that end an expression here, although they could continue it.
type context uint8

const (
	endsAtSemicolon context = 1 << iota // elsewhere `lemma(x); e` is one expression
	endsAtArrow                         // elsewhere `x => e` is a lambda
	endsAtBar                           // elsewhere `a | b` is a bitwise or

	enclosed context = 0
	inClause         = endsAtSemicolon | endsAtArrow
)

// maxHeight keeps the walks of a tree from exhausting the stack.
const maxHeight = 20 * MaxDepth

// start begins a node at the token at hand.
func (p *parser) start(form Form) *Node {
	return &Node{Form: form, Span: Span{p.program, p.at, p.at}, At: p.at}
}

// keyword begins a node whose Text is the token at hand, and passes over that token.
func (p *parser) keyword(form Form) *Node {
	n := p.start(form)
	n.Text = p.next()
	return n
}

// continuing begins a node whose first operand has been read.
func (p *parser) continuing(form Form, first *Node) *Node {
	n := p.start(form)
	n.Span.Start, n.Args = first.Span.Start, []*Node{first}
	return n
}

func (p *parser) finish(n *Node) *Node {
	n.Span.End = p.at
	for _, child := range n.Children() {
		n.height = max(n.height, child.height+1)
	}
	p.limit("expressions", n.height, maxHeight)
	return n
}

// descend counts one level of recursion until leave is called.
func (p *parser) descend() (leave func()) {
	p.height++
	p.limit("expressions", p.height, maxHeight)
	return func() { p.height-- }
}

// list reads one item or more, with commas between them.
func (p *parser) list(item func() *Node) []*Node {
	items := []*Node{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

// listUntil reads a list that may be empty, and the bracket that closes it.
func (p *parser) listUntil(closer string, item func() *Node) []*Node {
	var items []*Node
	if !p.is(closer) {
		items = p.list(item)
	}
	p.expect(closer)
	return items
}

func (p *parser) enclosedExpression() *Node        { return p.expression(enclosed) }
func (p *parser) expressionBeforeSemicolon() *Node { return p.expression(endsAtSemicolon) }

func (p *parser) expression(c context) *Node {
	defer p.descend()()
	e := p.equivalence(c)
	if p.is("decreases", "nonincreases") && p.ahead(1).Text == "to" {
		comparison := p.continuing(Builtin, e)
		comparison.Text = "decreases"
		p.at += 2
		if !p.is(")") {
			comparison.Args = append(comparison.Args, p.equivalence(c))
		}
		return p.finish(comparison)
	}
	if c&endsAtSemicolon != 0 || e.Form != Call || !p.is(";") {
		return e
	}
	lemma := p.continuing(Invoke, e)
	p.at++
	return p.prefixed(p.finish(lemma), c)
}

func (p *parser) prefixed(statement *Node, c context) *Node {
	n := p.continuing(Prefixed, statement)
	n.Body = p.expression(c)
	return p.finish(n)
}

// binary reads the operator at hand, which is width tokens long, and its right operand.
func (p *parser) binary(left *Node, width int, operand func(context) *Node, c context) *Node {
	n := p.continuing(Binary, left)
	for range width {
		n.Text += p.next()
	}
	n.Args = append(n.Args, operand(c))
	return p.finish(n)
}

func (p *parser) leftAssociative(c context, operand func(context) *Node, operators ...string) *Node {
	e := operand(c)
	for p.is(operators...) {
		e = p.binary(e, 1, operand, c)
	}
	return e
}

func (p *parser) equivalence(c context) *Node { return p.leftAssociative(c, p.implication, "<==>") }

func (p *parser) implication(c context) *Node {
	defer p.descend()()
	e := p.leftAssociative(c, p.logical, "<==")
	if p.is("==>") {
		return p.binary(e, 1, p.implication, c)
	}
	return e
}

// logical gives && and || one precedence, since Dafny refuses a mix of the two.
func (p *parser) logical(c context) *Node {
	if !p.is("&&", "||") {
		return p.leftAssociative(c, p.comparison, "&&", "||")
	}
	bulleted := p.keyword(Group) // the leading operator means nothing
	bulleted.Args = []*Node{p.leftAssociative(c, p.comparison, "&&", "||")}
	return p.finish(bulleted)
}

func (p *parser) comparison(c context) *Node {
	first := p.shift(c)
	n := p.continuing(Chain, first)
	for p.is("==", "!=", "<", "<=", ">", ">=", "in", "!in", "!") {
		operator := p.next()
		if operator == "!" {
			p.expect("!")
			operator = "!!"
		}
		if p.is("#") { // the equality of codatatypes up to a depth
			operator += p.next()
			p.skipGroup("[")
		}
		n.Operators, n.Args = append(n.Operators, operator), append(n.Args, p.shift(c))
	}
	switch len(n.Operators) {
	case 0:
		return first
	case 1:
		n.Form, n.Text, n.Operators = Binary, n.Operators[0], nil
	}
	return p.finish(n)
}

// touching reports whether the next two tokens have these texts and nothing between them.
func (p *parser) touching(first, second string) bool {
	return p.is(first) && p.ahead(1).Text == second && p.ahead(0).EndOffset() == p.ahead(1).Offset
}

func (p *parser) shift(c context) *Node {
	e := p.sum(c)
	for p.touching("<", "<") || p.touching(">", ">") {
		e = p.binary(e, 2, p.sum, c)
	}
	return e
}

func (p *parser) sum(c context) *Node     { return p.leftAssociative(c, p.product, "+", "-") }
func (p *parser) product(c context) *Node { return p.leftAssociative(c, p.bitwise, "*", "/", "%") }

func (p *parser) bitwise(c context) *Node {
	if c&endsAtBar != 0 {
		return p.conversion(c)
	}
	return p.leftAssociative(c, p.conversion, "&", "|", "^")
}

func (p *parser) conversion(c context) *Node {
	e := p.unary(c)
	for p.is("as", "is") {
		n := p.continuing(Conversion, e)
		n.Text = p.next()
		n.Types = []*Type{p.typeWith(p.typeArgumentsInExpression)}
		e = p.finish(n)
	}
	return e
}

func (p *parser) unary(c context) *Node {
	if !p.is("-", "!") {
		return p.primary(c)
	}
	defer p.descend()()
	n := p.keyword(Unary)
	n.Args = []*Node{p.unary(c)}
	return p.finish(n)
}

func (p *parser) primary(c context) *Node {
	if c&endsAtArrow == 0 && p.atLambda() {
		return p.lambda(c)
	}
	open := p.openEnded(c)
	if open != nil {
		return open
	}
	e := p.atom()
	for p.is(".", "(", "[") {
		e = p.suffix(e)
	}
	return e
}

func (p *parser) atom() *Node {
	token := p.ahead(0)
	switch {
	case token.Kind == Number || token.Kind == String || token.Kind == Char || p.is("true", "false", "null"):
		return p.finish(p.keyword(Literal))
	case p.is("this"):
		return p.finish(p.keyword(This))
	case p.is("("):
		return p.parenthesized()
	case p.is("|"):
		n := p.keyword(Length)
		n.Args = []*Node{p.expression(endsAtBar)}
		p.expect("|")
		return p.finish(n)
	case p.is("[", "{", "map", "imap", "iset") || p.is("multiset") && p.ahead(1).Text == "{":
		return p.display()
	case p.is("old", "fresh", "unchanged", "allocated", "multiset", "seq") || p.is("assigned") && p.ahead(1).Text == "(":
		return p.builtin()
	case token.IsName():
		return p.instantiated(p.keyword(Name))
	}
	p.expected("an expression")
	return p.start(Literal)
}

// instantiated reads what may follow a name: type arguments, a label, or the depth of a prefix call.
func (p *parser) instantiated(n *Node) *Node {
	isPrefixCall := p.accept("#")
	n.Types = p.typeArgumentsInExpression()
	if isPrefixCall {
		p.skipGroup("[")
	}
	if p.is("@") && p.ahead(-1).EndOffset() == p.ahead(0).Offset { // else it is the next declaration's attribute
		p.at++
		p.name()
	}
	return p.finish(n)
}

// afterTypeArguments are the tokens that make Dafny read `a<b>` as type arguments, and not as two comparisons.
var afterTypeArguments = wordSet(`<==> ==> <== && || . ( [ { @ ) ] } , ; then else case == != as is => by in < >
	decreases modifies reads requires ensures invariant witness function predicate least greatest inductive
	twostate lemma ghost static import export class trait datatype codatatype var const newtype type iterator
	method constructor`)

func (p *parser) typeArgumentsInExpression() []*Type {
	if !p.is("<") {
		return nil
	}
	trial := *p
	types := trial.typeArguments()
	next := trial.ahead(0)
	if trial.err != nil || next.Kind != End && !afterTypeArguments[next.Text] {
		return nil
	}
	p.at = trial.at
	return types
}

func (p *parser) builtin() *Node {
	n := p.keyword(Builtin)
	n.Types = p.typeArguments()
	if p.accept("@") {
		p.name()
	}
	p.expect("(")
	n.Args = p.listUntil(")", func() *Node { return p.frame(enclosed) })
	return p.finish(n)
}

// frame reads an item of a reads, modifies or decreases clause.
func (p *parser) frame(c context) *Node {
	if p.is("*") {
		n := p.keyword(Wildcard)
		p.accept("*")
		return p.finish(n)
	}
	n := p.start(Frame)
	if !p.is("`") {
		n.Args = []*Node{p.expression(c)}
	}
	if !p.accept("`") {
		return n.Args[0]
	}
	n.At = p.at
	n.Text = p.name()
	return p.finish(n)
}

func (p *parser) parenthesized() *Node {
	n := p.keyword(Group)
	if p.is("decreases", "nonincreases") {
		p.at += 2
	}
	hasGhost := false
	n.Args = p.listUntil(")", func() *Node {
		if p.is("ghost") && p.ahead(1).Text != "var" {
			p.at++
			hasGhost = true
		}
		return p.argument()
	})
	if len(n.Args) != 1 || hasGhost {
		n.Form, n.Text = Display, "tuple"
	}
	return p.finish(n)
}

func (p *parser) display() *Node {
	n := p.start(Display)
	switch {
	case p.is("["):
		n.Text = "seq"
	case p.is("{"):
		n.Text = "set"
	default:
		n.Text = p.next()
	}
	switch n.Text {
	case "seq":
		p.expect("[")
		n.Args = p.listUntil("]", p.enclosedExpression)
	case "map", "imap":
		p.expect("[")
		for more := !p.is("]"); more; more = p.accept(",") {
			key := p.enclosedExpression()
			p.expect(":=")
			n.Args = append(n.Args, key, p.enclosedExpression())
		}
		p.expect("]")
	default:
		p.expect("{")
		n.Args = p.listUntil("}", p.enclosedExpression)
	}
	return p.finish(n)
}

func (p *parser) argument() *Node {
	if p.ahead(1).Text != ":=" {
		return p.enclosedExpression()
	}
	n := p.start(Labelled)
	n.Text = p.name()
	p.at++
	n.Args = []*Node{p.enclosedExpression()}
	return p.finish(n)
}

func (p *parser) suffix(e *Node) *Node {
	n := p.continuing(Call, e)
	switch opener := p.next(); {
	case opener == "[":
		p.subscript(n)
	case opener == "(":
		n.Args = append(n.Args, p.listUntil(")", p.argument)...)
	case p.accept("("):
		n.Form, n.Args = DataUpdate, append(n.Args, p.listUntil(")", p.argument)...)
	default:
		n.Form, n.At = Select, p.at
		n.Text = p.name()
		return p.instantiated(n)
	}
	return p.finish(n)
}

func (p *parser) subscript(n *Node) {
	n.Form = Index
	operand := func() { n.Args = append(n.Args, p.enclosedExpression()) }
	hasFirst := !p.is("..")
	if hasFirst {
		operand()
	}
	switch {
	case p.accept(".."):
		n.Form, n.Text = Slice, ".."
		if hasFirst {
			n.Text = "low.."
		}
		if !p.is("]") {
			n.Text += "high"
			operand()
		}
	case p.accept(":="):
		n.Form = Update
		operand()
	case p.is(":"):
		n.Form, n.Text = Slice, ":"
		for p.accept(":") && !p.is("]") {
			operand()
		}
	default:
		for p.accept(",") {
			operand()
		}
	}
	p.expect("]")
}

// Conjuncts splits an expression at each && that is not inside another operator.
func Conjuncts(e *Node) []*Node {
	e = e.Ungrouped()
	if !e.Is(Binary, "&&") {
		return []*Node{e}
	}
	return append(Conjuncts(e.Args[0]), Conjuncts(e.Args[1])...)
}
