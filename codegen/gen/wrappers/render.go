package wrappers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	bodies "xcheck/templates/dafny"
)

// draft is one attempt at the program's text.
type draft struct {
	text     string
	owners   []owner
	compiled map[*syntax.Decl]bool // the ghosts that are tried as compiled code

	out     strings.Builder
	lines   int
	reached map[*syntax.Decl]bool
	live    []*Wrapper
}

// owner is what the text from a line on was written for.
type owner struct {
	line    int
	decl    *syntax.Decl
	wrapper *Wrapper
}

func (d *draft) write(text string, decl *syntax.Decl, wrapper *Wrapper) {
	d.owners = append(d.owners, owner{d.lines + 1, decl, wrapper})
	d.out.WriteString(text + "\n")
	d.lines += strings.Count(text, "\n") + 1
}

func (d *draft) ownerOf(line int) owner {
	for _, o := range slices.Backward(d.owners) {
		if o.line <= line {
			return o
		}
	}
	return owner{}
}

func (p *Program) render(live []*Wrapper) (*draft, error) {
	d := &draft{compiled: map[*syntax.Decl]bool{}, reached: map[*syntax.Decl]bool{}, live: live}
	var roots []*syntax.Decl
	for _, w := range live {
		roots = append(roots, w.refs...)
		for _, decl := range p.ghostsRun(w.refs, w.runsGhostState) {
			d.compiled[decl] = true
		}
	}
	for _, decl := range syntax.Closure(p.refsOf, roots...) {
		d.reached[decl] = true
	}
	p.renderMembers(d, p.source.Root)
	var err error
	d.text, err = p.renameAll(d.out.String())
	return d, err
}

func (p *Program) renderMembers(d *draft, parent *syntax.Decl) {
	for _, member := range parent.Members {
		switch {
		case member.Kind == syntax.Import:
			p.renderImport(d, member)
		case member.Kind == syntax.Module:
			p.renderModule(d, member)
		case !d.reached[member]:
		case member.IsCallable():
			d.write(p.callable(member, d.compiled[member]), member, nil)
		case member.Kind == syntax.Field && (!member.IsGhost() || d.compiled[member]):
			d.write(fmt.Sprintf("var %s: %s", member.Name, member.Type), member, nil)
		case member.Kind == syntax.Field:
			d.write(fmt.Sprintf("ghost var %s: %s", member.Name, member.Type), member, nil)
		case member.Kind == syntax.AbstractType:
			d.write(fmt.Sprintf("datatype %s%s = %[1]s(id: nat)", member.Name, typeParams(member, false)), member, nil)
		case member.Header != member.Span || len(member.Members) > 0:
			d.write(edited(member.Header, cleaned(member, false))+" {", member, nil)
			p.renderMembers(d, member)
			d.write("}", member, nil)
		default:
			d.write(edited(member.Span, cleaned(member, d.compiled[member])), member, nil)
		}
	}
	for _, w := range d.live {
		if w.scope == parent {
			d.write(w.text, nil, w)
		}
	}
}

// renderModule writes a module that neither refines nor hides anything: it has its inherited members
// itself, and exports them all.
func (p *Program) renderModule(d *draft, module *syntax.Decl) {
	if module.IsAbstract() {
		return
	}
	header := "module "
	if flags := slices.DeleteFunc(module.Options(), isFunctionSyntax); len(flags) > 0 {
		header += fmt.Sprintf("{:options %q} ", strings.Join(flags, " "))
	}
	d.write(header+module.Name+" {", module, nil)
	p.renderMembers(d, module)
	d.write("}", module, nil)
}

func (p *Program) renderImport(d *draft, decl *syntax.Decl) {
	module := p.source.Imported(decl)
	switch {
	case module.IsAbstract():
	case decl.Inherited && module != nil && module.Parent != decl.Parent: // its own path may mean nothing here
		d.write(fmt.Sprintf("import %s %s = %s", strings.Join(decl.Modifiers, " "), decl.Name, decl.PathTo(module)), decl, nil)
	default:
		span := decl.Span
		span.End = decl.ExportSet.Start
		d.write(span.Text(), decl, nil)
	}
}

// keepsClause tells the clauses that Dafny needs even when it proves nothing.
func keepsClause(d *syntax.Decl, clause syntax.Clause) bool {
	if clause.Keyword == "requires" { // the body may reveal a labelled one
		return d.Kind != syntax.Lemma && clause.Label != ""
	}
	return clause.Keyword == "decreases" && clause.Exprs[0].Form == syntax.Wildcard
}

// callable returns a function or method without its specification, and with a body that compiles.
// The body starts on the line on which the source has it, where it stands in the same declaration.
func (p *Program) callable(d *syntax.Decl, compileGhost bool) string {
	head := syntax.Span{Program: p.source, Start: d.Span.Start, End: d.Signature.End}
	edits := cleaned(d, compileGhost)
	if d.ParamList.Compact() == "..." {
		edits = append(edits, replace(d.Signature, inheritedSignature(d)))
	} else if compileGhost && len(d.TypeParams) > 0 { // ghost code compares values of any type
		edits = append(edits, replace(syntax.Span{Program: p.source, Start: d.Signature.Start, End: d.ParamList.Start}, typeParams(d, true)))
	}
	if accumulates(d) {
		at := p.source.At(d.NameAt).Offset
		edits = append(edits, syntax.Edit{From: at, To: at, Text: "{:tailrecursion false} "})
	}
	text := edited(head, edits)
	for _, clause := range d.Clauses {
		if keepsClause(d, clause) {
			text += " " + clause.Span.Compact()
		}
	}
	body := cmp.Or(d.ByMethod, d.Body)
	if body != nil && d.Span.Holds(body.Span) {
		_, headLine := head.Lines()
		bodyLine, _ := body.Span.Lines()
		text += strings.Repeat("\n", bodyLine-headLine)
	}
	return text + " " + p.body(d, compileGhost)
}

func inheritedSignature(d *syntax.Decl) string {
	for _, original := range d.Lineage() {
		if original.ParamList.Compact() != "..." {
			return original.Signature.Compact()
		}
	}
	return "..."
}

func (p *Program) body(d *syntax.Decl, compileGhost bool) string {
	var arguments []string
	for _, param := range d.Params {
		arguments = append(arguments, param.Name)
	}
	placeholder := "{ " + d.Name + typeArguments(d, func(name string) string { return name }) + "(" + list(arguments) + ") }"
	switch {
	case d.Kind == syntax.Lemma:
		return "{}"
	case d.ByMethod != nil:
		return placeholder + " by method " + edited(d.ByMethod.Span, p.openArms(d.ByMethod))
	case d.Body != nil && compileGhost:
		return edited(d.Body.Span, p.boundedQuantifiers(d))
	case d.Body != nil:
		return edited(d.Body.Span, p.openArms(d.Body))
	case d.IsGhost() && d.IsFunction(), d.Parent.Kind == syntax.Trait && !d.Has("static"):
		return ""
	case HasSuppliedBody(d):
		return "\n" + bodies.StringSplit
	case d.IsFunction(): // the rewrite of the Go replaces it
		return placeholder
	}
	return "{}"
}

// accumulates reports whether a function adds, subtracts or multiplies a number that it gets from
// itself. Dafny would compile that to a loop which combines the terms in the opposite order, and
// the trace would show steps that JavaScript never takes.
func accumulates(d *syntax.Decl) bool {
	if !d.IsFunction() || slices.ContainsFunc(d.Results, isCollection) {
		return false
	}
	isOwnCall := func(operand *syntax.Node) bool {
		call := operand.Ungrouped()
		return call.Form == syntax.Call && call.Args[0].Text == d.Name
	}
	return d.Body.Contains(func(n *syntax.Node) bool {
		return n.Form == syntax.Binary && syntax.IsArithmetic(n.Text) && slices.ContainsFunc(n.Args, isOwnCall)
	})
}

func isCollection(result syntax.Param) bool {
	return slices.Contains([]string{"seq", "string", "set", "multiset", "map"}, result.Type.Name)
}

// HasSuppliedBody reports whether the scratch program gives a bodiless function a real body.
func HasSuppliedBody(d *syntax.Decl) bool {
	return d.Body == nil && d.Name == "StringSplit" && d.ParamList.Compact() == "(s: string, d: string)"
}

// cleaned removes the attributes, which may name what was dropped or tie a declaration to foreign
// code. It spells a function in today's syntax, and on request as compiled code.
func cleaned(d *syntax.Decl, compileGhost bool) []syntax.Edit {
	var edits []syntax.Edit
	for _, attribute := range d.Attributes {
		edits = append(edits, replace(attribute.Span, ""))
	}
	for _, variant := range d.Variants {
		for _, attribute := range variant.Attributes {
			edits = append(edits, replace(attribute.Span, ""))
		}
	}
	program := d.Span.Program
	for i := d.Span.Start; i < d.NameAt; i++ {
		switch word := program.At(i).Text; {
		case word == "ghost" && compileGhost, word == "method" && d.IsFunction():
			edits = append(edits, replace(program.TokenSpan(i), ""))
		case word == string(d.Kind) && d.IsImplicitlyGhost() && !compileGhost:
			edits = append(edits, replace(program.TokenSpan(i), "ghost "+word))
		}
	}
	return edits
}

// replace keeps the span's line breaks, so that an error's line leads back to the user's file.
func replace(span syntax.Span, text string) syntax.Edit {
	from, to := span.Offsets()
	return syntax.Edit{From: from, To: to, Text: text + strings.Repeat("\n", strings.Count(span.Text(), "\n"))}
}

// edited returns a span after edits whose offsets count from the start of the program.
func edited(span syntax.Span, edits []syntax.Edit) string {
	from, _ := span.Offsets()
	shifted := make([]syntax.Edit, len(edits))
	for i, edit := range edits {
		shifted[i] = syntax.Edit{From: edit.From - from, To: edit.To - from, Text: edit.Text}
	}
	return syntax.Apply(span.Text(), shifted)
}

// typeParams writes a declaration's type parameters, on request each with equality.
func typeParams(d *syntax.Decl, equality bool) string {
	return typeArguments(d, func(name string) string {
		if !equality {
			return name
		}
		param := d.TypeParams[slices.IndexFunc(d.TypeParams, func(t syntax.TypeParam) bool { return t.Name == name })]
		others := slices.DeleteFunc(slices.Clone(param.Characteristics), func(c string) bool { return c == "==" })
		return name + "(" + strings.Join(append(others, "=="), ",") + ")"
	})
}

// typeArguments writes one thing for each type parameter of a declaration, in angle brackets.
func typeArguments(d *syntax.Decl, argument func(param string) string) string {
	var all []string
	for _, param := range d.TypeParams {
		all = append(all, argument(param.Name))
	}
	if all == nil {
		return ""
	}
	return "<" + strings.Join(all, ", ") + ">"
}
