// Package casefile saves findings so that they can be run again: under their ID for --replay, in
// lemmascript-crosscheck's format, and in a corpus that users check in.
package casefile

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
)

// Schema names the format of a case file.
const Schema = "lemmascript-crosscheck.case/v2"

const (
	idDomain = "lemmascript-crosscheck.issue/v2"
	idLength = 10
)

var idShape = regexp.MustCompile(`^[0-9a-f]{10}$`)

// Case is one finding, tied to the exact files in which it was found.
type Case struct {
	Schema        string `json:"schema"`
	ID            string `json:"id"`
	Source        string `json:"source"`
	SourceSHA256  string `json:"sourceSha256"`
	Runtime       string `json:"runtime"`
	RuntimeSHA256 string `json:"runtimeSha256"`
	Target        string `json:"target"`
	RuntimeTarget string `json:"runtimeTarget"`
	job.Case             // the input, as a target's binary takes it
	PresencePath  string `json:"presencePath,omitempty"`

	// Cause is missing only from the files of lemmascript-crosscheck.
	Cause   string          `json:"cause,omitempty"`
	Imports []report.Import `json:"imports,omitempty"`
}

// New returns the case of an issue, with its ID. The report must have its Provenance.
func New(r *report.Report, target *report.Target, issue *report.Issue) Case {
	c := Case{
		Schema: Schema,
		Source: r.Provenance.Source, SourceSHA256: r.Provenance.SourceSHA256,
		Runtime: r.Provenance.Runtime, RuntimeSHA256: r.Provenance.RuntimeSHA256,
		Target: target.Target, RuntimeTarget: target.RuntimeTarget,
		Case: inputOf(issue), PresencePath: issue.PresencePath,
		Cause: issue.Cause, Imports: r.Imports,
	}
	c.ID = c.digest()
	return c
}

func inputOf(issue *report.Issue) job.Case {
	return job.Case{
		Category:     issue.Category,
		Args:         append([]jsvalue.Value{}, issue.Args...), // no arguments are [], not null
		RuntimeArgs:  issue.RuntimeArgs,
		EarlierCalls: issue.EarlierCalls,
		EarlierSteps: issue.EarlierSteps,
	}
}

// Moved returns the case for a source that now lies elsewhere. A runtime that was the source
// moves with it.
func (c Case) Moved(source string) Case {
	if !c.Deployed() {
		c.Runtime = source
	}
	c.Source = source
	return c
}

// Deployed reports whether the case ran a module other than its source.
func (c Case) Deployed() bool { return filepath.Clean(c.Runtime) != filepath.Clean(c.Source) }

func (c Case) digest() string {
	return shortHash(idDomain, c.SourceSHA256, c.RuntimeSHA256, c.Target, c.RuntimeTarget, string(c.Category), witness(c.Case))
}

// witness is the input as compact JSON. Earlier calls, which only xcheck has, follow after a NUL.
func witness(input job.Case) string {
	text := jsvalue.Compact(input.Args...)
	if len(input.RuntimeArgs) > 0 {
		text = "[" + text + "," + jsvalue.Compact(input.RuntimeArgs...) + "]"
	}
	parts := []string{text}
	for _, call := range input.EarlierCalls {
		parts = append(parts, jsvalue.Compact(call...))
	}
	for _, step := range input.EarlierSteps {
		parts = append(parts, step.Target+" "+strconv.Itoa(step.Overlap))
	}
	return strings.Join(parts, "\x00")
}

func shortHash(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:])[:idLength]
}
