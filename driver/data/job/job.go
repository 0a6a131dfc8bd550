// Package job is what xcheck and a target's binary say to each other. The binary reads Jobs as
// JSON on its standard input, and writes one Event a line. It exits when that input closes, so the
// caller keeps it open until the last lane has been reported.
package job

import (
	"slices"
	"time"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// The defaults of Settings.
const (
	DefaultCases   = 10_000
	DefaultSeed    = 17
	DefaultTimeout = 2 * time.Second
	// A collection or a compilation can hold up any call for less than ShortestTimeout, and Node's
	// timers end at 2^31 ms, which must hold LongestTimeout after its doublings.
	ShortestTimeout = 50 * time.Millisecond
	LongestTimeout  = 12 * time.Hour
)

// Settings are the choices that shape a verdict.
type Settings struct {
	Cases      int             `json:"cases,omitempty"` // 0 when not given: DefaultCases, or the whole of a small domain
	Time       time.Duration   `json:"time,omitempty"`  // search this long instead
	Seed       int64           `json:"seed"`
	Timeout    time.Duration   `json:"timeout"`
	Checks     []report.Check  `json:"checks"`
	SafeDomain bool            `json:"safeDomain,omitempty"`
	MaxInt     *numeric.Int    `json:"maxInt,omitempty"`
	Tolerance  int64           `json:"tolerance,omitempty"` // as value.Rules has it
	SignedZero bool            `json:"signedZero,omitempty"`
	Strict     bool            `json:"strict,omitempty"`
	AllowStale bool            `json:"allowStale,omitempty"`
	NoVerify   bool            `json:"noVerify,omitempty"`
	FailOn     report.Severity `json:"failOn,omitempty"`
}

// Job asks a binary to search some lanes of its target.
type Job struct {
	Folder    string               `json:"folder"` // the target's; a binary refuses another's job
	Types     value.Table          `json:"types"`
	Target    manifest.Target      `json:"target"`
	Producers []manifest.Target    `json:"producers,omitempty"`
	Helpers   []manifest.Signature `json:"helpers,omitempty"`
	Externs   []Extern             `json:"externs,omitempty"`
	Settings  Settings             `json:"settings"`
	Runtime   Runtime              `json:"runtime"`
	Lanes     []int                `json:"lanes"` // any share of 0 to LaneCount-1

	// KeepsState is set where the module may remember something from one call of the target to the next.
	// Siblings are then the other targets that can reach the same state.
	KeepsState bool      `json:"keepsState,omitempty"`
	Siblings   []Sibling `json:"siblings,omitempty"`

	// Unverified is set when Dafny has not proved the target's clauses.
	Unverified bool `json:"unverified,omitempty"`
	// Proved is the prover's outcome, where that is a proof of the code that runs.
	Proved report.Equivalence `json:"proved,omitempty"`
	// ModelGap says why agreeing with the model shows nothing: it is stale or unproved. Only Conclude reads it.
	ModelGap *report.Obstacle `json:"-"`
	// Coverage asks which parts of the JavaScript the cases run.
	Coverage bool `json:"coverage,omitempty"`
	// Accepted lists, by category, the causes that xcheck.toml accepts for this target.
	Accepted          map[report.Category][]string `json:"accepted,omitempty"`
	AcceptedWitnesses []AcceptedWitness            `json:"acceptedWitnesses,omitempty"`
	// Saved cases are tried first. Those that no longer fit are passed over.
	Saved []Case `json:"saved,omitempty"`
	// Starts are inputs for the search to build on, each as the Args of an Issue.
	Starts [][]jsvalue.Value `json:"starts,omitempty"`
	// Replay is the only case to run, when set.
	Replay *Case `json:"replay,omitempty"`
	// AsksAcceptance replaces the model's function by one that says whether its requires clauses hold.
	AsksAcceptance bool `json:"asksAcceptance,omitempty"`
	// Mutants replaces the checks with a test of these planted faults of the module, which count from 1.
	Mutants []int `json:"mutants,omitempty"`
	// Overflows replaces the checks with a run of these inputs, each as the Args of an Issue, to see whether
	// one makes the model compute an unsafe integer.
	Overflows [][]jsvalue.Value `json:"overflows,omitempty"`
	// Hunt measures the search, and gives no findings: it ends at the first such failure, or at that of each mutant.
	Hunt *Hunt `json:"hunt,omitempty"`
}

// Hunt names the failure of a known fault.
type Hunt struct {
	Category report.Category `json:"category,omitempty"`
	Severity report.Severity `json:"severity,omitempty"` // the least
}

// Extern is a function that the model calls, with the module that has it.
type Extern struct {
	manifest.Foreign
	Module string `json:"module"`
}

// Runtime is the JavaScript to run. Paths are absolute.
type Runtime struct {
	Node        string `json:"node"`
	NodeVersion string `json:"nodeVersion,omitempty"`
	Worker      string `json:"worker"` // the worker's main.mjs
	Module      string `json:"module"` // the bundle of the source, or the deployed module
	// Deployed is set when Module was not bundled from the source.
	Deployed bool `json:"deployed,omitempty"`
	// Entry is the function or class to take from Module: the top-level name in a bundle of the
	// source, otherwise an export.
	Entry string `json:"entry"`
	// Functions takes the place of Entry for a reducer. It has one for each function, by the operation's name.
	Functions map[string]string `json:"functions,omitempty"`
	// Helpers is the bundle of the source, when Module is not. Clauses find private names there.
	Helpers   string `json:"helpers,omitempty"`
	Contracts string `json:"contracts,omitempty"`
	// Ambient is as manifest.Compilation has it.
	Ambient []string `json:"ambient,omitempty"`
	// Instrumented is the copy of Module that reports its comparisons, if one could be made.
	Instrumented string `json:"instrumented,omitempty"`
	// Counting is the copy of Module that shows which code runs, if one could be made.
	Counting *Counting `json:"counting,omitempty"`
}

// Sibling is another target of a job's source.
type Sibling struct {
	Target manifest.Target `json:"target"`
	Entry  string          `json:"entry"` // as Runtime has it
}

// Case is one input, as an Issue records it.
type Case struct {
	Category     report.Category   `json:"category"`
	Args         []jsvalue.Value   `json:"args"`
	RuntimeArgs  []jsvalue.Value   `json:"runtimeArgs,omitempty"`
	EarlierCalls [][]jsvalue.Value `json:"earlierCalls,omitempty"`
	EarlierSteps []report.Step     `json:"earlierSteps,omitempty"`
}

// Overflow is one of a job's Overflows that does so.
type Overflow struct {
	Args          []jsvalue.Value `json:"args"`
	Call          string          `json:"call"`
	Operation     string          `json:"operation,omitempty"` // such as "9007199254740991 + 1 = 9007199254740992"
	ModelResult   string          `json:"modelResult"`         // as JavaScript, with exact numbers
	RuntimeResult string          `json:"runtimeResult"`
	Agree         bool            `json:"agree"`
}

// Event is one line of a binary's output.
type Event struct {
	Progress int         `json:"progress,omitempty"` // cases since the last event
	Lane     *LaneResult `json:"lane,omitempty"`
}

// LaneResult is what one lane found.
type LaneResult struct {
	Lane     int              `json:"lane"`
	Obstacle *report.Obstacle `json:"obstacle,omitempty"`
	Findings []Finding        `json:"findings,omitempty"`
	Overflow *Overflow        `json:"overflow,omitempty"`
	Mutants  []MutantResult   `json:"mutants,omitempty"` // in the order of the job's
	// WorkToFailure answers a Hunt, for the target or for each mutant. It is 0 where there was no failure.
	WorkToFailure []int `json:"workToFailure,omitempty"`
	// Execution is what the cases ran, if the job asked for Coverage.
	Execution Execution `json:"execution,omitzero"`

	Checks         []report.Check `json:"checks,omitempty"`
	Completed      []report.Check `json:"completed,omitempty"` // those that ran to their end, with no obstacle
	Cases          int            `json:"cases"`
	Calls          int            `json:"calls,omitempty"` // in the counted sequences of a class or reducer
	UncountedCases int            `json:"uncountedCases"`
	ContractCases  int            `json:"contractCases"`
	SavedCases     int            `json:"savedCases"`
	Distinct       int            `json:"distinct"`
	Skipped        int            `json:"skipped"`
	Rejected       []int          `json:"rejected"`   // by requires clause
	Reached        []int          `json:"reached"`    // coverage probes
	InputSize      int            `json:"inputSize"`  // numbers, characters and other leaves over all cases
	Exhaustive     bool           `json:"exhaustive"` // Cases is the whole domain
	Warnings       []string       `json:"warnings,omitempty"`
	Seconds        float64        `json:"seconds"`
}

// Warn adds a sentence to the warnings, unless they have it.
func (r *LaneResult) Warn(warning string) {
	if !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

// Finding is an Issue that still lacks its ID and replay command.
type Finding struct {
	Issue    report.Issue `json:"issue"`
	Size     int          `json:"size"` // the smaller witness wins among lanes
	Standing Standing     `json:"standing,omitempty"`
	// Contrast points at the code of a finding that has no cause.
	Contrast *Contrast `json:"contrast,omitempty"`
}

// Standing is what a finding does to the run, as the engine's policy has decided.
type Standing string

// The standings.
const (
	Fails  Standing = ""
	Passes Standing = "passes" // it is accepted, or below the gate
	Note   Standing = "note"   // it is no issue at all
)
