package job

// MutantStatus is what became of a planted fault.
type MutantStatus string

// The statuses.
const (
	// CaughtByContract means that it breaks an ensures clause, throws or hangs.
	CaughtByContract MutantStatus = "caught-by-contract"
	// CaughtByModel means that its result differs, although every ensures clause held on each input that was tried.
	CaughtByModel MutantStatus = "caught-by-model"
	// Survived means that no input showed a difference.
	Survived MutantStatus = "survived"
)

// MutantResult is the status of a mutant, with the input that shows it.
type MutantResult struct {
	Status      MutantStatus `json:"status"`
	Call        string       `json:"call,omitempty"`
	ModelResult string       `json:"modelResult,omitempty"`
	Result      string       `json:"result,omitempty"` // the mutant's, or how it failed
	Clause      string       `json:"clause,omitempty"` // the one that is false
}
