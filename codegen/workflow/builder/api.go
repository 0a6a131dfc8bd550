// Package builder turns sources and their Dafny models into a harness, and keeps it current.
package builder

import (
	"slices"
	"time"

	"xcheck/codegen/proof"
	"xcheck/codegen/workflow/generate"
	"xcheck/driver/data/report"
	"xcheck/driver/host/config"
)

// Options say what to build, and where.
type Options struct {
	Harness string
	// Paths are files, directories and LemmaScript-files.txt lists. With none, the whole inventory is built.
	Paths []string
	// Config narrows the inventory, and holds waivers and `no-verify`. It may be nil.
	Config *config.Config
	Only   string // the one function to build
	Jobs   int

	Check    bool // write nothing, and list the differences
	NoVerify bool

	VerifyTimeout time.Duration // for each start of Dafny
	LscTimeout    time.Duration // for lsc on one source
	TimeLimit     int           // the solver's seconds for one proof
	ExtraFlags    string        // for dafny verify

	Model   string            // a hand-written .dfy, or a Dafny project file, for the one source in Paths
	Entries map[string]string // exports by the name of the model's function

	// Sketched, if set, gets each source that is generated anew, before Dafny translates its model.
	Sketched func(generate.Sketch)
	// Memory, if set, holds what the prover has found out ahead of the build.
	Memory *proof.Memory

	// Progress is called after each source, never by two goroutines at once.
	Progress func(done, total int, source string)
}

// Summary is what a build did.
type Summary struct {
	Sources []Source `json:"sources"`
	// Removed lists the folders whose source is gone, or is left out by xcheck.toml.
	Removed []string `json:"removed,omitempty"`
	// Differences is filled by Options.Check.
	Differences []Difference `json:"differences,omitempty"`
}

// ExitCode is 2 if lsc or Dafny refuses something or leaves it unproved, and no waiver excuses that.
// Otherwise it is 1 if there are Differences.
func (s *Summary) ExitCode() int {
	if slices.ContainsFunc(s.Sources, Source.FailsBuild) {
		return report.ExitNotChecked
	}
	return min(len(s.Differences), report.ExitIssue)
}

// Source is the outcome for one source.
type Source struct {
	Source   string           `json:"source"` // relative to the working directory
	Folder   string           `json:"folder"` // in the harness
	Status   Status           `json:"status"`
	Obstacle *report.Obstacle `json:"obstacle,omitempty"` // why it failed
	Waiver   string           `json:"waiver,omitempty"`
	Project  string           `json:"project,omitempty"` // a Dafny project file that applies unasked
	Targets  []Target         `json:"targets,omitempty"`
	// Unproved lists the declarations that Dafny has not proved, and that no target needs.
	Unproved []Target        `json:"unproved,omitempty"`
	Reducers []string        `json:"reducers,omitempty"` // the further targets of a run with --reducers
	Warnings []string        `json:"warnings,omitempty"`
	Unpaired report.Unpaired `json:"unpaired,omitzero"`
}

// FailsBuild reports whether it, or something in it, is refused or unproved and not waived.
func (s Source) FailsBuild() bool {
	fails := func(t Target) bool { return t.isRejected() && t.Waiver == "" }
	return s.Obstacle != nil && s.Waiver == "" || slices.ContainsFunc(slices.Concat(s.Targets, s.Unproved), fails)
}

// Status is what happened to a source.
type Status string

// The statuses.
const (
	Built     Status = "built"
	Unchanged Status = "unchanged"
	Failed    Status = "failed"
)

// Target is one function of a source.
type Target struct {
	Name     string           `json:"name"`
	Obstacle *report.Obstacle `json:"obstacle,omitempty"` // why it cannot be checked, or cannot be clean
	Waiver   string           `json:"waiver,omitempty"`
}

// isRejected reports whether lsc or Dafny refuses the function, or leaves it unproved.
func (t Target) isRejected() bool {
	rejections := []report.ReasonCode{report.MetadataFailed, report.MissingMark, report.VerificationFailed, report.NotVerified, report.CompilationFailed}
	return t.Obstacle != nil && slices.Contains(rejections, t.Obstacle.ReasonCode)
}

// Difference is a file of the harness that a build would change.
type Difference struct {
	Path   string `json:"path"` // relative to the harness
	Change Change `json:"change"`
}

// Change is the kind of a Difference.
type Change string

// The changes.
const (
	Drifted  Change = "drifted"
	Missing  Change = "missing"
	Leftover Change = "leftover"
	Unproved Change = "unproved" // the file lacks an answer that a build would get from Dafny or the prover
)
