package report

// Equivalence is what is known of whether a function's JavaScript equals its model. docs/proofs.md states
// the theorem of each.
type Equivalence string

// The equivalences.
const (
	Equal          Equivalence = "equal"
	EqualWhileSafe Equivalence = "equal-while-safe"
	EqualUpToSize  Equivalence = "equal-up-to-size"
	Differs        Equivalence = "differs"
	Undecided      Equivalence = "unknown"
)

// IsProof reports whether it speaks of inputs of any size.
func (e Equivalence) IsProof() bool { return e == Equal || e == EqualWhileSafe }

// Proof says for which inputs an Equivalence holds, or what stood in the way of a proof.
type Proof struct {
	Domain string `json:"domain,omitempty"` // in words
	Size   int    `json:"size,omitempty"`   // of EqualUpToSize
	// Assumptions are those beyond what every proof assumes.
	Assumptions []string `json:"assumptions,omitempty"`

	Reason   string   `json:"reason,omitempty"` // a sentence
	Location Location `json:"location,omitzero"`
}
