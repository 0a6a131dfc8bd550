package model

import (
	"fmt"
	"regexp"
	"slices"

	"xcheck/codegen/dafny/syntax"
)

// Program is a model, with what has been worked out about its declarations.
type Program struct {
	*syntax.Program
	isVerified func(*syntax.Decl) bool

	refs               map[*syntax.Decl][]*syntax.Decl
	calls              map[*syntax.Decl][]*syntax.Decl
	reviewed           map[*syntax.Decl]intrinsic
	recursing, ghostly map[*syntax.Node]bool
	doubts             map[*syntax.Decl]*Doubt
	simple, recursive  map[*syntax.Decl]bool
	natural            map[*syntax.Decl]bool
	// hasSubsets is set where Dafny may infer a type that is narrower than nat.
	hasSubsets bool
}

// Read prepares a model whose externs are linked, and that holds what it needs of the standard library.
// IsVerified says whether Dafny has proved a declaration, with all that it rests on.
func Read(program *syntax.Program, isVerified func(*syntax.Decl) bool) *Program {
	return &Program{
		Program: program, isVerified: isVerified,
		refs: map[*syntax.Decl][]*syntax.Decl{}, calls: map[*syntax.Decl][]*syntax.Decl{},
		reviewed: map[*syntax.Decl]intrinsic{}, ghostly: map[*syntax.Node]bool{}, doubts: map[*syntax.Decl]*Doubt{},
		recursing: map[*syntax.Node]bool{}, simple: map[*syntax.Decl]bool{}, recursive: map[*syntax.Decl]bool{},
		natural: map[*syntax.Decl]bool{},
		hasSubsets: slices.ContainsFunc(program.Decls, func(d *syntax.Decl) bool {
			return d.Kind == syntax.SubsetType || d.Kind == syntax.Newtype
		}),
	}
}

func remember[K comparable, V any](known map[K]V, key K, find func(K) V) V {
	v, isKnown := known[key]
	if !isKnown {
		v = find(key)
		known[key] = v
	}
	return v
}

func (p *Program) refsOf(d *syntax.Decl) []*syntax.Decl { return remember(p.refs, d, p.Refs) }

// code returns what a callable runs.
func code(d *syntax.Decl) *syntax.Node {
	if d.ByMethod != nil {
		return d.ByMethod
	}
	return d.Body
}

// callees returns the compiled functions, methods and constants that the code of a declaration may use.
func (p *Program) callees(d *syntax.Decl) []*syntax.Decl {
	return remember(p.calls, d, func(d *syntax.Decl) []*syntax.Decl {
		if code(d) == nil {
			return nil
		}
		return slices.DeleteFunc(p.NodeRefs(d, code(d)), func(callee *syntax.Decl) bool {
			return callee.Kind == syntax.Lemma || !callee.IsCallable() && callee.Kind != syntax.Const
		})
	})
}

// IsRecursive reports whether a declaration may call itself.
func (p *Program) IsRecursive(d *syntax.Decl) bool {
	return remember(p.recursive, d, func(d *syntax.Decl) bool {
		return slices.Contains(syntax.Closure(p.callees, p.callees(d)...), d)
	})
}

// IsSimple reports whether a call neither loops nor recurses, and has few branches.
func (p *Program) IsSimple(d *syntax.Decl) bool {
	return remember(p.simple, d, func(d *syntax.Decl) bool {
		const mostBranches = 12
		branches := 0
		for _, reached := range syntax.Closure(p.callees, d) {
			if p.IsRecursive(reached) {
				return false
			}
			for n := range syntax.All(code(reached)) {
				switch {
				case n.Form == syntax.While, n.Form == syntax.For, n.Form == syntax.Lambda,
					n.Form == syntax.Quantifier, n.Form == syntax.Comprehension:
					return false
				case n.Form == syntax.If, n.Form == syntax.Conditional, n.Form == syntax.Case,
					n.Is(syntax.Binary, "&&", "||"):
					branches++
				}
			}
		}
		return branches <= mostBranches
	})
}

// Doubt is a reason why what Dafny says of some code cannot be taken for granted.
type Doubt struct {
	Reason string // a noun phrase
	Line   int    // of the program's text
	// Misleads is set where the interpreter would compute wrong values, so that even its witnesses are useless.
	Misleads bool
}

// Doubt returns something that a declaration rests on and that Dafny believes without proof, or that this
// package would misread. It is nil if there is nothing.
func (p *Program) Doubt(d *syntax.Decl) (doubt *Doubt) {
	if !p.isVerified(d) {
		line, _ := d.Span.Lines()
		doubt = &Doubt{"a model that Dafny has not proved", line, false}
	}
	for _, reached := range syntax.Closure(p.refsOf, d) {
		if own := remember(p.doubts, reached, p.ownDoubt); own != nil && (doubt == nil || own.Misleads) {
			doubt = own
		}
	}
	return doubt
}

// wrapping matches the types whose arithmetic is not that of the integers.
var wrapping = regexp.MustCompile(`^(bv[0-9]+|ORDINAL)$`)

func (p *Program) ownDoubt(d *syntax.Decl) *Doubt {
	name := syntax.Restore(d.Name)
	first, _ := d.Span.Lines()
	for _, token := range d.Header.Tokens() {
		if token.Kind == syntax.Word && wrapping.MatchString(token.Text) {
			return &Doubt{"the type " + token.Text, token.Line, true}
		}
	}
	switch {
	case d.IsStandard():
		return nil
	case d.Kind == syntax.Trait || d.Has("co") || d.HasAttribute("extern"):
		return &Doubt{name + ", which is a trait, a codatatype or an extern", first, true}
	case d.IsCallable() && d.Body == nil && d.Ensures() != nil, d.HasAttribute(syntax.Unproved):
		return &Doubt{"the axiom " + name, first, false}
	case d.SkipsVerification() || d.NarrowingAttribute() != "":
		return &Doubt{name + ", which Dafny does not verify in full", first, false}
	case d.HasAttribute("axiom") && d.Body != nil && !p.keepsPreconditions(d):
		return &Doubt{name + ", whose own file may require more of it", first, false}
	case slices.ContainsFunc(d.Exprs("decreases"), isWildcard):
		return &Doubt{name + ", which may not end", first, false}
	}
	for _, token := range d.Span.Tokens() { // also after :| and :-
		if d.Members == nil && token.Kind == syntax.Word && (token.Text == "assume" || token.Text == "expect") {
			return &Doubt{fmt.Sprintf("the unproved `%s` in %s", token.Text, name), token.Line, false}
		}
	}
	for n := range syntax.All(d.Nodes()...) {
		isLoop := n.Form == syntax.While || n.Form == syntax.For || n.Form == syntax.Forall
		if isLoop && n.Body == nil {
			return &Doubt{fmt.Sprintf("the unproved `%s` in %s", n.Text, name), n.Token().Line, false}
		}
	}
	return nil
}

func isWildcard(n *syntax.Node) bool { return n.Form == syntax.Wildcard }

// keepsPreconditions reports whether an extern that xcheck has linked to the model of another file
// requires all that this model does. Dafny has not seen that call.
func (p *Program) keepsPreconditions(extern *syntax.Decl) bool {
	return !slices.ContainsFunc(p.callees(extern), func(linked *syntax.Decl) bool {
		return !requiresNoMore(linked, extern)
	})
}

// requiresNoMore reports whether one callable has the parameters of another, and only its preconditions.
func requiresNoMore(d, other *syntax.Decl) bool {
	isSame := func(a, b syntax.Param) bool { return a.Name == b.Name && a.Type.String() == b.Type.String() }
	return slices.EqualFunc(d.Params, other.Params, isSame) &&
		!slices.ContainsFunc(d.Requires(), func(clause *syntax.Node) bool {
			return !slices.ContainsFunc(other.Requires(), func(given *syntax.Node) bool {
				return given.String() == clause.String()
			})
		})
}

// promise returns the lemma in which lsc states the ensures clauses of a function, if those can be relied on.
func (p *Program) promise(function *syntax.Decl) *syntax.Decl {
	for _, lemma := range function.Parent.Members {
		if lemma.Kind == syntax.Lemma && lemma.Name == function.Name+"_ensures" && len(lemma.Results) == 0 &&
			requiresNoMore(lemma, function) && p.Doubt(lemma) == nil {
			return lemma
		}
	}
	return nil
}
