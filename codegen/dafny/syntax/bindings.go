package syntax

import "slices"

// bindings holds, by name, the stretches of tokens in which that name is a variable. A stretch may
// end early, which only lets a variable pass for the declaration that it shadows.
type bindings map[string][]Span

func (b bindings) covers(p *Program, index int) bool {
	if p.At(index-1).Text == "." {
		return false
	}
	return slices.ContainsFunc(b[p.At(index).Text], func(s Span) bool { return s.Start <= index && index < s.End })
}

func (p *Program) bindings(scope *Decl, span Span) bindings {
	bound := bindings{}
	for owner := scope; owner != nil; owner = owner.Parent {
		for _, param := range owner.TypeParams {
			bound[param.Name] = []Span{span}
		}
	}
	if scope != nil {
		bound[scope.Variable] = []Span{span}
		for _, param := range scope.Params {
			bound[param.Name] = []Span{span}
		}
		for _, result := range scope.Results {
			if !scope.IsFunction() || span.End <= scope.Body.Start {
				bound[result.Name] = []Span{span}
			}
		}
	}
	bind := func(names []int, from int, stops ...string) {
		if len(names) == 0 {
			return
		}
		stretch := Span{p, from, p.Find(from, span.End, stops...)}
		for _, at := range names {
			bound[p.At(at).Text] = append(bound[p.At(at).Text], Span{p, at, at + 1}, stretch)
		}
	}
	for i := span.Start; i < span.End; i++ {
		switch token := p.At(i); {
		case token.Text == "var":
			names := p.boundNames(i+1, p.Find(i, span.End, ":=", ":|", ":-", ";"))
			stops := []string{"case", "else"}
			if before := p.At(i - 1).Text; scope != nil && !scope.IsFunction() && (before == "{" || before == ";" || before == "}") {
				stops = stops[:1] // a statement, which no else can end
			}
			bind(names, p.Find(i, span.End, ";"), stops...)
		case token.Text == "for":
			bind([]int{i + 1}, p.Find(i, span.End, "{")+1)
		case binderWords[token.Text] && p.At(i+1).IsName():
			end := p.Find(i, span.End, "|", "::", "<-", "{", "ensures")
			bind(p.boundNames(i+1, end), end, "then", "else", "case", ";", ",", "{", "invariant", "decreases")
		case token.Text == "case" && p.At(i+2).Text == "(":
			if end := p.At(i + 2).Partner; p.At(end+1).Text == "=>" && p.isConstructor(scope, p.At(i+1).Text) {
				bind(p.boundNames(i+3, end), end+1, "case")
			}
		case token.Text == "=>":
			bind(p.lambdaNames(i), i, "then", "else", "case", ";", ",")
		}
	}
	return bound
}

func (p *Program) isConstructor(scope *Decl, name string) bool {
	decl := p.Lookup(scope, name)
	return decl != nil && decl.Kind == Datatype
}

// lambdaNames returns the parameters before an arrow, if it is that of a lambda.
func (p *Program) lambdaNames(arrow int) []int {
	first := arrow - 1
	if p.At(first).Text == ")" {
		first = p.At(first).Partner
	}
	if !slices.Contains([]string{"(", ",", ":=", "=>"}, p.At(first-1).Text) {
		return nil
	}
	return p.boundNames(first, arrow)
}

// boundNames returns the variables of a list or pattern, without its types and constructors.
func (p *Program) boundNames(from, to int) []int {
	var names []int
	for i := from; i < to; i++ {
		switch token := p.At(i); {
		case token.Text == "{:":
			i = token.Partner
		case token.Text == ":":
			_, end := p.TypeAt(i + 1)
			i = end - 1
		case token.IsName() && p.At(i+1).Text != "(":
			names = append(names, i)
		}
	}
	return names
}

// Find returns the index of the first of some tokens from an index on, passing over all that is in
// brackets. Without one, it gives that of the bracket that closes around from, or else limit.
func (p *Program) Find(from, limit int, texts ...string) int {
	for i := from; i < limit; i++ {
		token := p.At(i)
		if token.Closes() || slices.Contains(texts, token.Text) {
			return i
		}
		if token.Opens() {
			i = token.Partner
		}
	}
	return limit
}
