// Package manifest is what `xcheck build` records about one source.
package manifest

import (
	"cmp"
	"slices"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// Format is the version of the harness layout that this xcheck writes.
const Format = 3

// The files of a source's folder that are found by name.
const (
	FileName         = "manifest.json"
	VerificationName = "verification.json"
	MetadataName     = "lsc.json"
	ContractsName    = "contracts.mjs"
)

// Module is the Go module path of every harness.
const Module = "harness"

// Manifest describes one source. Every path has forward slashes.
type Manifest struct {
	Format      int    `json:"format"`
	Source      string `json:"source"`             // relative to the harness
	Artifact    string `json:"artifact,omitempty"` // the .dfy, relative to the harness; inside it when generated
	Dafny       string `json:"dafny,omitempty"`
	Lemmascript string `json:"lemmascript,omitempty"` // empty for a hand-written model

	// Generator is the revision of the code that wrote the folder. A build by another writes it again.
	Generator int `json:"generator,omitempty"`

	// Plain is set for a hand-written model, given with --model.
	Plain bool `json:"plain,omitempty"`
	// Entries pairs the functions of a hand-written model with exports of another name.
	Entries map[string]string `json:"entries,omitempty"`
	// DafnyFlags are the flags of the build that change what the model means.
	DafnyFlags []string `json:"dafnyFlags,omitempty"`
	// Libraries are those that the flags of the build name, and Project is the Dafny project file that
	// applies to the model. All are relative to the harness.
	Libraries []string `json:"libraries,omitempty"`
	Project   string   `json:"project,omitempty"`

	Inputs []File `json:"inputs"` // all that shaped the folder, relative to the harness
	Files  []File `json:"files"`  // all that was generated, relative to the folder, but for this file and the verification

	// Scope says where a new file can change the source's types without being imported.
	Scope *Scope `json:"scope,omitempty"`

	// Failure says why the source has no targets.
	Failure *report.Obstacle `json:"failure,omitempty"`

	Types   value.Table `json:"types,omitempty"`
	Targets []Target    `json:"targets,omitempty"`
	// Helpers are the functions that clauses call and the model can answer.
	Helpers []Signature `json:"helpers,omitempty"`
	// Externs are the functions that the model only declares, and that run as JavaScript.
	Externs []Foreign `json:"externs,omitempty"`
	// Functions describes the functions of the model by name, and Callees those of the source.
	// Reading the manifest adds to each target what they say of the ones that it uses.
	Functions map[string]Function `json:"functions,omitempty"`
	Callees   map[string]Function `json:"callees,omitempty"`
	// Declarations are those of the model, and those of imported sources' models on which it rests.
	Declarations []Declaration `json:"declarations,omitempty"`
	// Bindings are the top-level names of the source that targets and clauses need at run time.
	Bindings []string `json:"bindings,omitempty"`
	// Inlined holds the values of ambient const enums, which tsc writes in where they are used.
	Inlined []Edit `json:"inlined,omitempty"`
	// Compilation has a path that is relative to the harness.
	Compilation Compilation `json:"compilation,omitzero"`

	// Unpaired is what a hand-written model and its source do not have in common.
	Unpaired Unpaired `json:"unpaired,omitzero"`
}

// Compilation is what the checker has found out about the way in which a source is compiled.
type Compilation struct {
	// Tsconfig is the file that applies, where that is a reference of the nearest tsconfig.json.
	Tsconfig string `json:"tsconfig,omitempty"`
	// Module is the kind of module that tsc writes. It is empty where tsc keeps the imports.
	Module string `json:"module,omitempty"`
	// Ambient lists the globals that the project's code counts on a browser or a bundler to supply.
	Ambient []string `json:"ambient,omitempty"`
}

// The kinds of Compilation.Module.
const (
	ModuleCommonJS = "commonjs"
	ModuleNode     = "node" // the nearest package.json decides
)

// Scope is the files that a tsconfig covers.
type Scope struct {
	Root string `json:"root"` // a folder that holds them all, relative to the harness
	// Include and Exclude are the tsconfig's, as regular expressions for paths from Root.
	Include []string `json:"include"`
	Exclude []string `json:"exclude"`
}

// Edit replaces the bytes from Start up to End of an input, read as Normalize returns it.
type Edit struct {
	Path  string `json:"path"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// Unpaired lists the functions that no target covers.
type Unpaired = report.Unpaired

// File is a path and the SHA-256 of its content with CRLF read as LF and no byte-order mark.
// An empty hash records that the file did not exist.
type File struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// Signature is a compiled function of the model.
type Signature struct {
	Name   string   `json:"name"` // as the source spells it; Class.method for a method
	Params []Param  `json:"params,omitempty"`
	Result value.ID `json:"result"`

	// Modified lists the positions in Params, the receiver aside, that the call may change. Result is
	// then a Tuple of what it returns, of any receiver, and of those, as they are after the call.
	Modified []int   `json:"modified,omitempty"`
	Aliases  []Alias `json:"aliases,omitempty"`
	// Throws is set where the model may fail, which JavaScript does by a throw or a rejection.
	// Result then describes a success.
	Throws bool `json:"throws,omitempty"`
	// Object is set for a class or a reducer, whose cases are sequences of calls.
	Object *Object `json:"object,omitempty"`
}

// Foreign is a function that the model calls and JavaScript runs.
type Foreign struct {
	Signature
	Arguments []Argument `json:"arguments,omitempty"`
	Export    string     `json:"export"`
	// OfString is set where Export names a method of strings, and no export of the source.
	OfString bool `json:"ofString,omitempty"`
}

// Alias lets a case pass one array for two parameters. All its fields are positions in Params.
type Alias struct {
	Param int `json:"param"`
	// Choice is a parameter that neither side's function has. At 0 it changes nothing, and at n it
	// passes Of[n-1] in place of Param.
	Choice int   `json:"choice"`
	Of     []int `json:"of"`
}

// Passed returns the position of the value that a case passes for a parameter.
func (s *Signature) Passed(position int, args []value.Value) int {
	for _, alias := range s.Aliases {
		choice, _ := args[alias.Choice].Int.Int64()
		if alias.Param == position && 0 < choice && choice <= int64(len(alias.Of)) {
			return s.Passed(alias.Of[choice-1], args)
		}
	}
	return position
}

// Param is one parameter of the model. A destructured TypeScript parameter gives several.
type Param struct {
	Name string   `json:"name"`
	Type value.ID `json:"type"`
}

// Target is one function to check.
type Target struct {
	Signature
	Folder   string `json:"folder,omitempty"` // of its main.go, unique over the harness; empty with an Obstacle
	Line     int    `json:"line,omitempty"`   // in the source, from 1
	Exported bool   `json:"exported,omitempty"`
	Export   string `json:"export,omitempty"` // the name under which it, or its class, is exported; "default" included
	// Binding is the source's name for it, or for its class, where that is not the model's. Like
	// Export, it is dotted for a member of a namespace, class or object.
	Binding string `json:"binding,omitempty"`

	// Obstacle says why the target cannot be checked.
	Obstacle *report.Obstacle `json:"obstacle,omitempty"`
	// CoveredBy names a reducer whose sequences check the function in spite of the Obstacle.
	CoveredBy string `json:"coveredBy,omitempty"`
	// Stale is set when the .dfy does not hold what lsc now generates for the target or its callees.
	Stale bool `json:"stale,omitempty"`
	// StaleImport names the imported source whose .dfy makes it so, where that is not its own.
	StaleImport string `json:"staleImport,omitempty"`
	// Proofs names the Declarations that hold its body and its contract.
	Proofs []string `json:"proofs,omitempty"`

	// Method is set for a class method. Params[0] is then the receiver, of form Class, and Result
	// is a Tuple of the method's result and the receiver after the call.
	Method string `json:"method,omitempty"`
	// Returns says what the source declares that a call gives. It is empty unless the source's types
	// state how every part of the result is spelled.
	Returns Returns `json:"returns,omitempty"`
	// Arguments arranges Params, the receiver aside, into the arguments of the JavaScript call.
	Arguments []Argument `json:"arguments,omitempty"`

	// ContractOnly says why the contract check takes the place of the comparison.
	ContractOnly ContractReason `json:"contractOnly,omitempty"`

	// OrderFree is set where the model goes through sets or maps, and every order gives the same result.
	OrderFree bool `json:"orderFree,omitempty"`

	// ModelContract is set where the contract is the model's own clauses, since the source states none.
	ModelContract bool `json:"modelContract,omitempty"`

	Requires []Clause `json:"requires,omitempty"` // as the .dfy has them, in the order of harness.Function
	Ensures  []Clause `json:"ensures,omitempty"`
	Contract Contract `json:"contract,omitzero"`

	// Runs names the Functions that a call may run, Mentions those that only its clauses use, and
	// Calls the Callees.
	Runs     []string `json:"runs,omitempty"`
	Mentions []string `json:"mentions,omitempty"`
	Calls    []string `json:"calls,omitempty"`

	Facts    []Fact   `json:"facts,omitempty"`
	Branches []Branch `json:"branches,omitempty"`
	// Producers names the targets whose results hold values of this target's record or union parameters.
	Producers []string `json:"producers,omitempty"`
	// InputNames are as xcheck.toml had them at the build. Narrowing and Maker are set for those that suit the target.
	InputNames InputNames `json:"inputNames,omitzero"`
	Narrowing  *Narrowing `json:"narrowing,omitempty"`
	Maker      *Maker     `json:"maker,omitempty"`
	// NamesObstacle says what is wrong with them. Unlike an Obstacle, no reducer makes up for it.
	NamesObstacle *report.Obstacle `json:"namesObstacle,omitempty"`

	Literals   Literals    `json:"literals,omitzero"`
	Constructs []Construct `json:"constructs,omitempty"`

	Assumptions    []string `json:"assumptions,omitempty"`    // axioms, assumes, supplied bodies, linked externs
	Instantiations []string `json:"instantiations,omitempty"` // such as "T = number"
}

// ObstacleGiven returns why the target cannot run, given why its model is not proved. Where Dafny's
// verifier and its compiler both refuse the model, the verifier says more.
func (t *Target) ObstacleGiven(unproved *report.Obstacle) *report.Obstacle {
	if t.Obstacle != nil && unproved != nil && unproved.ReasonCode == report.VerificationFailed {
		return unproved
	}
	return t.Obstacle
}

// Staleness explains a Stale target. It is nil for any other.
func (t *Target) Staleness() *report.Obstacle {
	if !t.Stale {
		return nil
	}
	source := cmp.Or(t.StaleImport, "the source")
	return &report.Obstacle{
		ReasonCode: report.StaleModel,
		Reason:     "The .dfy is behind " + source + ", or comes from another version of lsc, so agreeing with it shows nothing.",
		NextStep:   "Run `lsc regen` on " + source + " and then `xcheck build`, or pass --allow-stale.",
	}
}

// Changed lists the positions in Params whose values after the call follow the returned one in Result.
func (t *Target) Changed() []int {
	if t.Method != "" {
		return append([]int{0}, t.Modified...)
	}
	return t.Modified
}

// ModelJudgesInputs reports whether the model can evaluate every requires clause. If not, only the
// source's clauses, run as JavaScript, say which inputs are valid.
func (t *Target) ModelJudgesInputs() bool {
	return !slices.ContainsFunc(t.Requires, func(clause Clause) bool { return clause.Skipped != "" })
}

// RequiresText returns a compiled clause in the source's own words, where they can be told.
func (t *Target) RequiresText(i int) string { return t.sourceText(t.Requires, t.Contract.Requires, i) }

// EnsuresText is RequiresText for an ensures clause.
func (t *Target) EnsuresText(i int) string { return t.sourceText(t.Ensures, t.Contract.Ensures, i) }

// sourceText relies on a current .dfy holding lsc's clauses in their order, and perhaps more.
func (t *Target) sourceText(compiled, written []Clause, i int) string {
	if t.Stale || len(compiled) != len(written) {
		return compiled[i].Text
	}
	return written[i].Text
}

// Returns is what a call gives at once.
type Returns string

// What a call can give.
const (
	ReturnsValue   Returns = "value"
	ReturnsPromise Returns = "promise"
)

// ContractReason is why a target has no single model result worth comparing.
type ContractReason string

// The reasons.
const (
	Havoc   ContractReason = "havoc"   // it reaches `:= *`, `if *` or a const without a value
	Extern  ContractReason = "extern"  // it reaches a function without a body
	Theorem ContractReason = "theorem" // its body only returns true
)

// Argument is one argument of the JavaScript call.
type Argument struct {
	Params []int    `json:"params"`         // positions in Params; exactly one unless Keys is set
	Keys   []string `json:"keys,omitempty"` // a destructured object: the property of each of Params
	Rest   bool     `json:"rest,omitempty"` // an array, spread into the call
}

// Clause is one requires or ensures clause.
type Clause struct {
	Text string `json:"text"`
	// Skipped says why it could not be compiled.
	Skipped string `json:"skipped,omitempty"`
	// Narrows marks the clause that Target.Narrowed adds.
	Narrows bool `json:"narrows,omitempty"`
}

// Contract lists the clauses as the source has them, in the order of the contracts file.
type Contract struct {
	Requires []Clause `json:"requires,omitempty"`
	Ensures  []Clause `json:"ensures,omitempty"`
}

// Branch is a coverage probe in the target or a function of the source that it calls.
type Branch struct {
	Probe    int    `json:"probe"`
	Function string `json:"function"`
	// Arm is its number within the function. Format 1 has none, and Probe is the model's own number.
	Arm int `json:"arm,omitempty"`
}

// Function is what the search and the causes need to know of one function.
type Function struct {
	Arms       []int       `json:"arms,omitempty"` // the branches that its author wrote
	Literals   Literals    `json:"literals,omitzero"`
	Constructs []Construct `json:"constructs,omitempty"`
}

// Literals are the constants in the target, its callees and its clauses, from both languages.
type Literals struct {
	Ints    []numeric.Int `json:"ints,omitempty"`
	Strings []string      `json:"strings,omitempty"`
}

// With returns the literals of both, sorted and each once.
func (l Literals) With(more Literals) Literals {
	ints, texts := slices.Concat(l.Ints, more.Ints), slices.Concat(l.Strings, more.Strings)
	slices.SortFunc(ints, numeric.Int.Cmp)
	slices.Sort(texts)
	return Literals{Ints: slices.CompactFunc(ints, numeric.Int.Equal), Strings: slices.Compact(texts)}
}

// Construct is a place in the target or a callee where JavaScript and the model may part ways.
type Construct struct {
	Kind   string `json:"kind"`
	Line   int    `json:"line"`
	Detail string `json:"detail,omitempty"`
}
