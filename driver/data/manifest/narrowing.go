package manifest

import "slices"

// InputNames are the functions of the model that xcheck.toml names for a target's inputs.
type InputNames struct {
	Where string `json:"where,omitempty"` // a predicate that they must meet
	From  string `json:"from,omitempty"`  // a function that makes some
}

// Narrowing is what the search needs to know of the predicate InputNames.Where.
type Narrowing struct {
	Facts []Fact `json:"facts,omitempty"`
}

// Maker is the function InputNames.From. Its result has the type of some value within the target's arguments.
type Maker struct {
	Signature
	Facts []Fact `json:"facts,omitempty"`
	// MakesAll says that the result is instead a tuple of all the arguments.
	MakesAll bool `json:"makesAll,omitempty"`
}

// Narrowed returns the target with its Narrowing, if it has one, as a last requires clause. A proof, a guard
// and a replay take the target as it is.
func (t *Target) Narrowed() Target {
	narrowed := *t
	if t.Narrowing != nil {
		narrowed.Requires = append(slices.Clip(t.Requires), Clause{Text: t.InputNames.Where, Narrows: true})
		narrowed.Facts = slices.Concat(t.Facts, t.Narrowing.Facts)
	}
	return narrowed
}

// IsNarrowed reports whether Narrowed has added a clause.
func (t *Target) IsNarrowed() bool {
	return slices.ContainsFunc(t.Requires, func(clause Clause) bool { return clause.Narrows })
}
