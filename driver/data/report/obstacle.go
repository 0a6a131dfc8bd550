package report

// Obstacle says why something was not checked, and what to do about it.
type Obstacle struct {
	ReasonCode ReasonCode `json:"reasonCode,omitempty"`
	Reason     string     `json:"reason,omitempty"`
	NextStep   string     `json:"nextStep,omitempty"`
	Location   Location   `json:"location,omitzero"`
}

// Location is a place in one of the user's files. File is relative to the harness in a manifest,
// and to the working directory in a report. Line counts from 1, and is 0 for the whole file.
type Location struct {
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
}

func (o *Obstacle) Error() string { return o.Reason }

// ReasonCode is the stable name of an Obstacle.
type ReasonCode string

// NeedsBuild reports whether the code says that the harness does not describe today's project.
func (c ReasonCode) NeedsBuild() bool {
	return c == NotBuilt || c == StaleHarness || c == DamagedHarness
}

// The reason codes.
const (
	MissingFile        ReasonCode = "missing-file"
	ToolUnavailable    ReasonCode = "tool-unavailable"
	LeanOnly           ReasonCode = "lean-only"
	MetadataFailed     ReasonCode = "metadata-failed"
	MissingMark        ReasonCode = "missing-mark"
	UnknownOption      ReasonCode = "unknown-option"
	VerificationFailed ReasonCode = "verification-failed"
	NotVerified        ReasonCode = "not-verified"
	CompilationFailed  ReasonCode = "compilation-failed"
	LimitExceeded      ReasonCode = "limit-exceeded"
	NoTarget           ReasonCode = "no-target"
	AmbiguousName      ReasonCode = "ambiguous-name"
	NotBuilt           ReasonCode = "not-built"
	StaleModel         ReasonCode = "stale-model"
	StaleHarness       ReasonCode = "stale-harness"
	DamagedHarness     ReasonCode = "damaged-harness"
	UnsupportedType    ReasonCode = "unsupported-type"
	UnsupportedClause  ReasonCode = "unsupported-clause"
	ImportFailed       ReasonCode = "import-failed"
	MissingExport      ReasonCode = "missing-export"
	NoAcceptedInput    ReasonCode = "no-accepted-input"
	NoContract         ReasonCode = "no-contract"
	BudgetSpent        ReasonCode = "budget-spent"
	MostlySkipped      ReasonCode = "mostly-skipped"
	ModelFailed        ReasonCode = "model-failed"
	UndecidedOrder     ReasonCode = "undecided-order"
	OpaqueInput        ReasonCode = "opaque-input"
	PatchedBuiltins    ReasonCode = "patched-builtins"
	WorkerFailed       ReasonCode = "worker-failed"
	SearchStopped      ReasonCode = "search-stopped"
	ReplayRefused      ReasonCode = "replay-refused"
	ProofUnknown       ReasonCode = "proof-unknown"
	ProofUnsupported   ReasonCode = "proof-unsupported"
	Interrupted        ReasonCode = "interrupted"
)
