package syntax

// Assumption is something that Dafny believes without proof.
type Assumption struct {
	What string // such as "an assume"
	Line int
	// Stated is set where the author owns up to it, with {:axiom} or {:extern}. Any other is a hole
	// in a proof, of which Dafny only warns.
	Stated bool
}

// Assumptions lists those in d, but not in its members.
func (d *Decl) Assumptions() (all []Assumption) {
	line, isAxiom := d.Span.Program.At(d.NameAt).Line, statesAxiom(d.Attributes)
	// A trait's member and an abstract module's get their bodies elsewhere, and are proved there.
	isAbstract := d.IsAbstract() || d.Parent.Kind == Trait && !d.Has("static")
	switch {
	case d.Body == nil && d.Ensures() != nil && !isAbstract:
		all = append(all, Assumption{"an ensures clause but no body", line, isAxiom || d.isExtern()})
	case d.SkipsVerification() && len(d.Nodes()) > 0:
		all = append(all, Assumption{"{:verify false}", line, isAxiom})
	}
	for n := range All(d.Nodes()...) {
		switch {
		case n.Is(Assertion, "assume"):
			all = append(all, Assumption{"an assume", n.Token().Line, isAxiom || statesAxiom(n.Attributes)})
		case n.Body == nil && (n.Form == While || n.Form == For || n.Form == Forall):
			all = append(all, Assumption{"a " + n.Text + " statement without a body", n.Token().Line, isAxiom})
		}
	}
	return all
}

func statesAxiom(attributes []Attribute) bool {
	return hasAttribute(attributes, "axiom") || hasAttribute(attributes, "Axiom")
}

// isExtern reports whether foreign code stands for d. None can for a lemma.
func (d *Decl) isExtern() bool {
	return d.Kind != Lemma && (d.HasAttribute("extern") || d.HasAttribute("Extern"))
}
