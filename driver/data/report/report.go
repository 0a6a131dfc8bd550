// Package report is the JSON form of xcheck's verdicts: lemmascript-crosscheck's report, with
// added keys.
package report

import "xcheck/driver/data/jsvalue"

// The schema names.
const (
	Schema    = "lemmascript-crosscheck.report/v1"
	RunSchema = "xcheck.batch/v1"
)

// Run holds the reports of one command: one for each source.
type Run struct {
	Schema  string   `json:"schema"`
	Reports []Report `json:"reports"`
	// UnusedExceptions are sentences on the entries of xcheck.toml that matched nothing.
	UnusedExceptions []string `json:"unusedExceptions,omitempty"`
	// Narrowing is what xcheck.toml leaves out of the inventory.
	Narrowing Narrowing `json:"inventory,omitzero"`
	// Unbuilt lists the sources of the inventory that the harness lacks.
	Unbuilt []string `json:"unbuilt,omitempty"`
	Shard   *Shard   `json:"shard,omitempty"` // set when this is one share of a larger run
	// JavaScript is what all targets, and loading, reached of the whole files. It is set when that was measured.
	JavaScript *LineCoverage `json:"javascriptCoverage,omitempty"`
}

// Narrowing holds the patterns of xcheck.toml for marked sources: the only ones to check, and ones to pass over.
type Narrowing struct {
	Sources []string `json:"sources,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
}

// Report holds the verdicts of one source.
type Report struct {
	Schema     string      `json:"schema"`
	Source     string      `json:"source,omitempty"`     // relative to the working directory
	Provenance *Provenance `json:"provenance,omitempty"` // missing when the whole file failed
	// Imports are the other project files that the source imports. A replay compares their hashes.
	Imports []Import `json:"imports,omitempty"`
	Targets []Target `json:"targets"`
	// Contracts is the harness's file of clauses, relative to the working directory.
	Contracts string `json:"contracts,omitempty"`
	// Unpaired is set only for a hand-written model.
	Unpaired Unpaired `json:"unpaired,omitzero"`
	// Private lists the functions that were no targets because they are not exported.
	Private []string `json:"private,omitempty"`
}

// Unpaired lists the functions that a source and its hand-written model do not have in common.
type Unpaired struct {
	Exports []string `json:"exports,omitempty"` // of the source, without a model
	Model   []string `json:"model,omitempty"`   // of the model, without a counterpart; ghost ones are left out
}

// Import is a file, relative to the source's directory and with forward slashes, and its hash.
type Import struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// Provenance names the files and tools behind a report. Paths are relative to the working directory,
// but absolute in the report of `xcheck FILE.ts`, as lemmascript-crosscheck has them.
type Provenance struct {
	Source         string `json:"source"`
	SourceSHA256   string `json:"sourceSha256"`
	Artifact       string `json:"artifact"`
	ArtifactSHA256 string `json:"artifactSha256"`
	Lemmascript    string `json:"lemmascript"`
	Dafny          string `json:"dafny"`
	Runtime        string `json:"runtime"`
	RuntimeSHA256  string `json:"runtimeSha256"`
	// Project is a Dafny project file that applied unasked. It is always relative.
	Project string `json:"project,omitempty"`
}

// Conclusion is a target's verdict.
type Conclusion string

// The conclusions.
const (
	IssueFound Conclusion = "issue"
	NoIssue    Conclusion = "no-issue"
	NotChecked Conclusion = "not-checked"
)

// Evidence is what a conclusion rests on.
type Evidence string

// The kinds of evidence.
const (
	Counterexample Evidence = "counterexample"
	Sampled        Evidence = "sampled"
	Exhaustive     Evidence = "exhaustive"
	ToolFailure    Evidence = "tool-failure"
)

// Check is a way of checking a target.
type Check string

// The checks, in the order in which they run.
const (
	Contract     Check = "contract"
	Differential Check = "differential"
)

// Target is the verdict on one function.
type Target struct {
	Target        string     `json:"target"`
	RuntimeTarget string     `json:"runtimeTarget"`
	Line          int        `json:"line,omitempty"`
	Conclusion    Conclusion `json:"conclusion"`
	Evidence      Evidence   `json:"evidence"`
	Cases         int        `json:"cases"`
	Seed          int64      `json:"seed"`
	Checks        []Check    `json:"checks,omitempty"`
	ContractCases int        `json:"contractCases,omitempty"`

	// Equivalence is what the prover said of the code that ran, and Proof says for which inputs.
	Equivalence Equivalence `json:"equivalence,omitempty"`
	Proof       *Proof      `json:"proof,omitempty"`

	Issue  *Issue  `json:"issue,omitempty"` // the first of Issues
	Issues []Issue `json:"issues"`
	// Notes are findings that fail nothing: input-domain, unless the run is strict, and the accepted
	// findings of a target that is NotChecked.
	Notes []Issue `json:"notes,omitempty"`

	Obstacle // set when NotChecked
	// Incomplete says why a target with issues may have more that were not looked for.
	Incomplete *Obstacle `json:"incomplete,omitempty"`

	Domain         string     `json:"domain,omitempty"`         // in words
	Tolerance      int64      `json:"tolerance,omitempty"`      // in units in the last place, for the reals in its result
	Calls          int        `json:"calls,omitempty"`          // in the sequences of a class or reducer, without the first of each
	Distinct       int        `json:"distinct"`                 // a lower bound on the different inputs among Cases
	Rejected       int        `json:"rejected"`                 // drawn inputs that failed requires
	RejectedBy     string     `json:"rejectedBy,omitempty"`     // the clause that rejected most
	Skipped        int        `json:"skipped,omitempty"`        // accepted inputs that could not be compared
	UncountedCases int        `json:"uncountedCases,omitempty"` // compared as well, beyond the budget
	SavedCases     int        `json:"savedCases,omitempty"`
	Coverage       *Coverage  `json:"coverage,omitempty"`
	Verified       bool       `json:"verified"` // whether Dafny has proved the model
	Stale          bool       `json:"stale,omitempty"`
	Warnings       []string   `json:"warnings,omitempty"` // whole sentences that qualify the verdict
	Assumptions    []string   `json:"assumptions,omitempty"`
	Instantiations []string   `json:"instantiations,omitempty"`
	Functions      []Function `json:"functions,omitempty"` // those that a reducer's sequences call
	Waiver         string     `json:"waiver,omitempty"`    // the reason given in xcheck.toml
	FailOn         Severity   `json:"failOn,omitempty"`    // the least severity that fails the gate; empty for any
	Reused         bool       `json:"reused,omitempty"`    // from an earlier run, under --changed
	Seconds        float64    `json:"seconds"`

	// JavaScript is what the cases reached of the functions that they entered, when that was measured.
	JavaScript *LineCoverage `json:"javascriptCoverage,omitempty"`
}

// Function is one function of a reducer.
type Function struct {
	Target        string `json:"target"` // under which it is checked alone
	Name          string `json:"name"`   // in the programs of findings
	RuntimeTarget string `json:"runtimeTarget"`
}

// Coverage counts the model's branches.
type Coverage struct {
	Reached   int      `json:"reached"`
	Total     int      `json:"total"`
	Unreached []string `json:"unreached,omitempty"` // the functions that have a branch never reached
	// InCallees counts the unreached branches of other functions. The target may have no way to them.
	InCallees int `json:"unreachedInCallees,omitempty"`
}

// Category is what was seen.
type Category string

// The categories.
const (
	PostconditionViolation Category = "runtime-postcondition-violation"
	ProofDomainGap         Category = "proof-domain-gap"
	RuntimeTimeout         Category = "runtime-timeout"
	RuntimeThrew           Category = "runtime-threw"
	ResultMismatch         Category = "result-mismatch"
	OptionalPresence       Category = "optional-presence"
	InputMutation          Category = "input-mutation"
	ConsoleOutput          Category = "console-output"
	RepresentationMismatch Category = "input-representation-mismatch"
	InputDomain            Category = "input-domain"
)

// Unexplained is the cause of an issue for which xcheck has found none.
const Unexplained = "unexplained"

// GuardAdvice ends the Resolution of an issue whose input is outside the model's types.
const GuardAdvice = "`xcheck guard` writes a module that refuses such an input before the call."

// Categories lists the categories by precedence.
var Categories = []Category{
	PostconditionViolation, ProofDomainGap, RuntimeTimeout, RuntimeThrew, ResultMismatch,
	OptionalPresence, InputMutation, ConsoleOutput, RepresentationMismatch, InputDomain,
}

// Check returns the check that finds issues of the category.
func (c Category) Check() Check {
	if c == PostconditionViolation || c == ProofDomainGap {
		return Contract
	}
	return Differential
}

// Issue is one distinct finding, with its smallest witness.
type Issue struct {
	ID       string   `json:"id"`
	Category Category `json:"category"`
	Cause    string   `json:"cause"`
	Severity Severity `json:"severity,omitempty"`
	// Signature names the branches that the witness of an unexplained finding takes.
	Signature  string `json:"signature,omitempty"`
	Summary    string `json:"summary"`        // one sentence on what was seen
	Diagnosis  string `json:"diagnosis"`      // the observation behind the cause
	Resolution string `json:"resolution"`     // what to do
	Line       int    `json:"line,omitempty"` // of the construct at fault, else of the function

	Args        []jsvalue.Value `json:"args"` // model values; JavaScript values for a contract issue
	ParamNames  []string        `json:"paramNames"`
	ArgDisplays []string        `json:"argDisplays"` // as JavaScript, with exact numbers

	// RuntimeArgs are the arguments as JavaScript got them, where Args cannot tell: for presence
	// and rounding findings, and where an absent value is not spelled the usual way.
	RuntimeArgs          []jsvalue.Value `json:"runtimeArgs,omitempty"`
	RuntimeArgDisplays   []string        `json:"runtimeArgDisplays,omitempty"`
	RepresentationLosses []Loss          `json:"representationLosses,omitempty"`
	PresencePath         string          `json:"presencePath,omitempty"` // rooted at arg0, arg1…
	// EarlierCalls are the JavaScript arguments of the calls that must come first.
	EarlierCalls [][]jsvalue.Value `json:"earlierCalls,omitempty"`
	// EarlierSteps has one for each of those, unless all are calls of the target that end before the next.
	EarlierSteps []Step `json:"earlierSteps,omitempty"`

	// Call is the failing call as a JavaScript expression, and Prelude the earlier ones. They
	// name the function, or its class, by the target's own name.
	Call    string   `json:"call,omitempty"`
	Prelude []string `json:"prelude,omitempty"`
	// Program is Call as statements, for a class or reducer: the first call, and the others up to the one that fails.
	Program  []string  `json:"program,omitempty"`
	Scenario *Scenario `json:"scenario,omitempty"`

	ModelResult string         `json:"modelResult,omitempty"` // in Dafny's notation
	ModelValue  *jsvalue.Value `json:"modelValue,omitempty"`  // in its JavaScript shape; BigInt or Rational where no double holds it
	// ModelFails is set in place of ModelValue where the model's result is a failure, so JavaScript must throw.
	ModelFails bool `json:"modelFails,omitempty"`
	// ModelVaries says that the model's free choices give other results too, though not JavaScript's.
	ModelVaries bool `json:"modelVaries,omitempty"`
	// ModifiedArguments lists, from 0, the arguments that follow the returned value in each result.
	ModifiedArguments []int          `json:"modifiedArguments,omitempty"`
	ModelDisplay      string         `json:"modelDisplay,omitempty"` // as JavaScript, with exact numbers
	RuntimeResult     *jsvalue.Value `json:"runtimeResult,omitempty"`
	RuntimeExact      string         `json:"runtimeExact,omitempty"`  // in Dafny's notation
	ResultDisplay     string         `json:"resultDisplay,omitempty"` // RuntimeResult as JavaScript, with exact numbers
	Difference        *Difference    `json:"difference,omitempty"`
	// DeclaredAs is "value" or "promise" when the result has another type than the source declares.
	DeclaredAs     string          `json:"declaredAs,omitempty"`
	MutationBefore []jsvalue.Value `json:"mutationBefore,omitzero"`
	MutationAfter  []jsvalue.Value `json:"mutationAfter,omitzero"`
	Console        []string        `json:"console,omitzero"`
	RuntimeError   string          `json:"runtimeError,omitempty"`
	Stack          []string        `json:"stack,omitempty"` // the frames in the user's code

	FormalPath    string         `json:"formalPath,omitempty"`
	FormalValue   *jsvalue.Value `json:"formalValue,omitempty"`
	FormalDisplay string         `json:"formalDisplay,omitempty"`

	RuntimePath    string         `json:"runtimePath,omitempty"`
	RuntimeValue   *jsvalue.Value `json:"runtimeValue,omitempty"`
	RuntimeDisplay string         `json:"runtimeDisplay,omitempty"`

	PostconditionsSatisfied bool   `json:"postconditionsSatisfied,omitempty"`
	PostconditionClause     int    `json:"postconditionClause,omitempty"` // from 1
	PostconditionText       string `json:"postconditionText,omitempty"`
	// Proof says in a sentence whether the JavaScript's result breaks a proved clause.
	Proof string `json:"proof,omitempty"`

	// Extreme is set when the witness needs a number beyond the safe integers.
	Extreme  bool   `json:"extreme,omitempty"`
	Replay   string `json:"replay,omitempty"`   // a command to paste
	Accepted string `json:"accepted,omitempty"` // the reason given in xcheck.toml
	// AcceptedWitness is a hash of the witness in xcheck.toml whose branches an unexplained issue takes.
	AcceptedWitness string `json:"acceptedWitness,omitempty"`
}

// Loss is one number that changed on its way into JavaScript.
type Loss struct {
	Path         string        `json:"path"`
	FormalValue  jsvalue.Value `json:"formalValue"`
	RuntimeValue jsvalue.Value `json:"runtimeValue"`
}

// Step says how one of the earlier calls of an Issue is made.
type Step struct {
	Target string `json:"target,omitempty"` // where it is another one of the source
	// Overlap is 0 for a call that ends before the next one begins. Any other overlaps the next call of the
	// issue's target. With 1 it starts just before that, and with 2 just after. For a class it is a second
	// object, which is made before the step of that number and from then on takes every other step.
	Overlap int `json:"overlap,omitempty"`
}

// Difference is the first place at which two values differ, and what each has there.
type Difference struct {
	Path    string `json:"path"` // from "result", or from a parameter for a mutation
	Model   string `json:"model"`
	Runtime string `json:"runtime"`
}
