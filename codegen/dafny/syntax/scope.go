package syntax

import "slices"

// scopes sets the Binder of every Name in one declaration. It walks the tree with a stack of the
// variables that are in scope, and each node pops what it pushed.
type scopes struct {
	program *Program
	decl    *Decl
	stack   []*Node
}

func (p *Program) bindNames(d *Decl) {
	s := &scopes{program: p, decl: d}
	if d.Variable != "" {
		s.bind(d.Witness)
		s.stack = []*Node{d.variable}
		s.bind(d.Constraint)
		return
	}
	for _, variant := range d.Variants {
		s.declareParams(variant.Fields)
		s.stack = nil
	}
	s.declareParams(d.Params)
	inputs := len(s.stack)
	s.declareParams(d.Results)
	for _, attribute := range d.Attributes {
		s.bindAll(attribute.Values)
	}
	s.bindClauses(d.Clauses)
	s.bind(d.ByMethod)
	if d.IsFunction() { // whose result has a name only in its clauses
		s.stack = s.stack[:inputs]
	}
	s.bind(d.Body)
}

func (s *scopes) declareParams(params []Param) {
	for _, param := range params {
		if param.Variable != nil {
			s.stack = append(s.stack, param.Variable)
		}
	}
	for _, param := range params {
		s.bind(param.Default)
	}
}

func (s *scopes) bindAll(nodes []*Node) {
	for _, n := range nodes {
		s.bind(n)
	}
}

func (s *scopes) bindClauses(clauses []Clause) {
	for _, clause := range clauses {
		s.bindAll(clause.Children())
	}
}

func (s *scopes) bind(n *Node) {
	if n == nil {
		return
	}
	outer := len(s.stack)
	switch {
	case n.Form == Name:
		n.Binder = s.find(n.Text)
	case n.Form == Assign:
		s.bindAll(slices.Concat(n.Vars, n.Args))
	case n.Form == For || n.Is(Var, ":=", ":-") || n.Is(Let, ":=", ":-"):
		s.bindAll(n.Args) // which still see a variable that the new one hides
		s.declare(n.Vars, false)
	case n.Form == If || n.Form == Conditional:
		s.bindAll(n.Args[:2])
		s.stack = s.stack[:outer] // the variables of a BindingGuard end before the else
		s.bindAll(n.Args[2:])
	default:
		s.declare(n.Vars, n.Form == Case)
		s.bindAll(n.Args)
	}
	s.bindClauses(n.Clauses)
	s.bindAttributes(n)
	s.bind(n.Body)
	if n.Form != Var && n.Form != BindingGuard { // whose variables last for what follows
		s.stack = s.stack[:outer]
	}
}

func (s *scopes) bindAttributes(n *Node) {
	for _, attribute := range n.Attributes {
		s.bindAll(attribute.Values)
	}
}

// declare pushes the variables of some patterns. In a case, a name that could be a constant or a
// constructor becomes a Name, since only the type of the subject could tell.
func (s *scopes) declare(patterns []*Node, inCase bool) {
	for _, pattern := range patterns {
		switch {
		case pattern.Form != Variable:
			s.declare(pattern.Vars, inCase)
		case inCase && pattern.Types == nil && s.namesValue(pattern.Text):
			pattern.Form = Name
		default:
			s.bindDomain(pattern)
		}
	}
}

// bindDomain pushes a variable, which its own range sees and the collection after `<-` does not.
func (s *scopes) bindDomain(variable *Node) {
	clauses := variable.Clauses
	if len(clauses) > 0 && clauses[0].Keyword == "<-" {
		s.bindClauses(clauses[:1])
		clauses = clauses[1:]
	}
	s.stack = append(s.stack, variable)
	s.bindClauses(clauses)
	s.bindAttributes(variable)
}

func (s *scopes) namesValue(name string) bool {
	return slices.ContainsFunc(s.program.resolve(s.decl, []string{name}, search{}), func(d *Decl) bool {
		isBare := func(v Variant) bool { return v.Name == name && len(v.Fields) == 0 }
		return d.Kind == Const && d.Parent.Kind == Module || slices.ContainsFunc(d.Variants, isBare)
	})
}

func (s *scopes) find(name string) *Node {
	for _, variable := range slices.Backward(s.stack) {
		if variable.Text == name {
			return variable
		}
	}
	return nil
}
