package value

import "slices"

// Reach returns the types that values of the given ones are made of, themselves included.
func (t Table) Reach(roots ...ID) []ID {
	var reached []ID
	seen := map[ID]bool{}
	var visit func(id ID)
	visit = func(id ID) {
		if seen[id] {
			return
		}
		seen[id], reached = true, append(reached, id)
		typ := t[id]
		for _, item := range typ.Items {
			visit(item)
		}
		for _, variant := range typ.Variants {
			for _, field := range variant.Fields {
				visit(field.Type)
			}
		}
		switch typ.Kind {
		case Map:
			visit(typ.Key)
			visit(typ.Elem)
		case Seq, Set, Optional, Function:
			visit(typ.Elem)
		}
	}
	for _, root := range roots {
		visit(root)
	}
	return reached
}

// Holds reports whether values of a type can have a part of some kind.
func (t Table) Holds(id ID, kind Kind) bool {
	return slices.ContainsFunc(t.Reach(id), func(part ID) bool { return t[part].Kind == kind })
}
