package space

import (
	"slices"

	"xcheck/driver/data/value"
)

// IsExplicitUndefined reports whether the place is a property that is set to undefined, and may be left out.
func (p Place) IsExplicitUndefined() bool {
	return p.Kind == value.Optional && len(p.Value.Items) == 0 && value.Spelling(p.Value.Tag) == value.Undefined &&
		slices.Contains(p.Absent, value.Omitted)
}

// OmitUndefined returns the arguments without the optional properties that are set to undefined, and
// whether there were any.
func (s *Space) OmitUndefined(args []value.Value) (omitted []value.Value, changed bool) {
	omitted = value.CloneAll(args)
	for _, p := range s.Places(omitted, nil) {
		if p.IsExplicitUndefined() {
			p.Value.Tag, changed = int(value.Omitted), true
		}
	}
	return omitted, changed
}
