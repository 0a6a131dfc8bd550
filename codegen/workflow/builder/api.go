// Package builder turns sources and their Dafny models into a harness, and keeps it current.
package builder

import (
	"slices"
	"time"

	"xcheck/driver/data/report"
)

// Options say what to build, and where.
type Options struct {
	Harness string
	// Paths are files, directories and LemmaScript-files.txt lists. With none, the sources already
	// in the harness are built, or else those of the current directory.
	Paths []string
	Only  string // the one function to build
	Jobs  int

	Check    bool // write nothing, and list the differences
	NoVerify bool

	VerifyTimeout time.Duration // for each start of Dafny
	LscTimeout    time.Duration // for lsc on one source
	TimeLimit     int           // the solver's seconds for one proof
	ExtraFlags    string        // for dafny verify

	Model   string            // a hand-written .dfy for the one source in Paths
	Entries map[string]string // exports by the name of the model's function

	// Progress is called after each source, never by two goroutines at once.
	Progress func(done, total int, source string)
}

// Summary is what a build did.
type Summary struct {
	Sources []Source `json:"sources"`
	// Removed lists the folders whose source is gone.
	Removed []string `json:"removed,omitempty"`
	// Unbuilt lists the sources beside the harness's own that it lacks, when no path was named.
	Unbuilt []string `json:"-"`
	// Differences is filled by Options.Check.
	Differences []Difference `json:"differences,omitempty"`
}

// Source is the outcome for one source.
type Source struct {
	Source   string           `json:"source"` // relative to the working directory
	Folder   string           `json:"folder"` // in the harness
	Status   Status           `json:"status"`
	Obstacle *report.Obstacle `json:"obstacle,omitempty"` // why it failed
	Targets  []Target         `json:"targets,omitempty"`
	Reducers []string         `json:"reducers,omitempty"` // the further targets of a run with --reducers
	Warnings []string         `json:"warnings,omitempty"`
	Unpaired report.Unpaired  `json:"unpaired,omitzero"`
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
	Obstacle *report.Obstacle `json:"obstacle,omitempty"` // why it cannot be checked
}

// IsRejected reports whether lsc or Dafny refuses the function, which fails the build.
func (t Target) IsRejected() bool {
	rejections := []report.ReasonCode{report.MetadataFailed, report.VerificationFailed, report.CompilationFailed}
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
)
