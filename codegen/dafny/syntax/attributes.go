package syntax

import (
	"slices"
	"strings"
)

// Attribute is `{:Name Args}` or `@Name(Args)`.
type Attribute struct {
	Name   string
	Args   Span
	Values []*Node // the expressions in Args
	Span   Span
}

// Unproved is the attribute that xcheck gives a function whose contract Dafny has believed, and nothing proves.
const Unproved = "xcheckUnproved"

// HasAttribute reports whether the declaration has an attribute of that name.
func (d *Decl) HasAttribute(name string) bool { return hasAttribute(d.Attributes, name) }

// HasAttribute reports whether the constructor has an attribute of that name.
func (v Variant) HasAttribute(name string) bool { return hasAttribute(v.Attributes, name) }

func hasAttribute(attributes []Attribute, name string) bool {
	return slices.ContainsFunc(attributes, func(a Attribute) bool { return a.Name == name })
}

// IsOnly reports whether the attribute has Dafny verify what bears it, and assume the rest.
func (a Attribute) IsOnly() bool { return a.Name == "only" || a.Name == "VerifyOnly" }

// SkipsVerification reports whether d, which may be nil, or something around it has {:verify false}.
func (d *Decl) SkipsVerification() bool {
	return d != nil && (d.Parent.SkipsVerification() || slices.ContainsFunc(d.Attributes, func(a Attribute) bool {
		return strings.EqualFold(a.Name, "verify") && len(a.Values) == 1 && !a.Values[0].Ungrouped().Is(Literal, "true")
	}))
}

// AddsContracts reports whether Dafny writes Valid() into the clauses of a class's members.
func (d *Decl) AddsContracts() bool {
	return d.HasAttribute("autocontracts") || d.HasAttribute("AutoContracts")
}

// NarrowingAttribute returns the name of an attribute by which Dafny assumes part of the proof of d.
// It is empty where there is none.
func (d *Decl) NarrowingAttribute() string {
	for _, name := range []string{"selective_checking", "ignore"} {
		if d.HasAttribute(name) {
			return name
		}
	}
	if d.Contains(func(n *Node) bool { return slices.ContainsFunc(n.Attributes, Attribute.IsOnly) }) {
		return "only"
	}
	return ""
}
