// Package record is the evidence of a run or a proof as an in-toto Statement: the verdicts, bound
// by SHA-256 to the files that they are about.
package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/config"
)

// The types that a record states.
const (
	StatementType = "https://in-toto.io/Statement/v1"
	PredicateType = "urn:xcheck:evidence:v1"
)

// MaxSize is the largest record that is read, in bytes.
const MaxSize = 256 << 20

// Statement is a record.
type Statement struct {
	Type          string    `json:"_type"`
	Subject       []Subject `json:"subject"`
	PredicateType string    `json:"predicateType"`
	Predicate     Predicate `json:"predicate"`
}

// Subject is a bound file. Like every path in a record, its name has forward slashes and is
// relative to the directory in which the command ran.
type Subject struct {
	Name   string `json:"name"`
	Digest struct {
		SHA256 string `json:"sha256"` // of its very bytes
	} `json:"digest"`
	Annotations struct {
		Role Role `json:"role"`
	} `json:"annotations"`
}

// Role says why a file is bound.
type Role string

// The roles. A file that has several is given the first.
const (
	Source  Role = "source"
	Model   Role = "model"
	Runtime Role = "runtime" // code that ran
	Input   Role = "input"   // anything else that shaped the model
	Harness Role = "harness"
	Config  Role = "config"
)

// Predicate is what a record says of its subjects.
type Predicate struct {
	Command Command `json:"command"`
	// Directory leads from the record's own directory to the one in which the command ran.
	Directory string            `json:"directory"`
	Tools     map[string]string `json:"tools"` // versions by name
	Settings  Settings          `json:"settings"`
	// Absent lists the files whose absence shaped the model, such as a .dfy that was generated.
	Absent  []string  `json:"absent,omitempty"`
	Results []Verdict `json:"results"`
	// Warnings name the sources and functions that the results do not cover.
	Warnings []report.Warning `json:"warnings,omitempty"`
}

// Command is what made a record.
type Command string

// The commands.
const (
	Run   Command = "run"
	Prove Command = "prove"
)

// Settings is all that is needed to repeat the command.
type Settings struct {
	Harness string   `json:"harness,omitempty"` // empty when it was built in the user cache
	Paths   []string `json:"paths,omitempty"`
	Only    string   `json:"only,omitempty"`
	Config  string   `json:"config,omitempty"`

	Scope  string         `json:"scope,omitempty"`
	Shard  string         `json:"shard,omitempty"` // I/N
	Corpus string         `json:"corpus,omitempty"`
	Flags  config.Options `json:"flags,omitzero"`

	TimeLimit     int   `json:"timeLimit,omitempty"`     // seconds
	VerifyTimeout int64 `json:"verifyTimeout,omitempty"` // milliseconds
}

// The methods beside those of report.Evidence.
const (
	Proved   = "proved"
	NoMethod = "none"
)

// Verdict is the claim about one target.
type Verdict struct {
	Source     string `json:"source"`
	Target     string `json:"target"`
	Conclusion string `json:"conclusion"`
	Method     string `json:"method"`
	Domain     string `json:"domain,omitempty"`

	Equivalence report.Equivalence `json:"equivalence,omitempty"`

	Cases  int            `json:"cases"`
	Seed   *int64         `json:"seed,omitempty"`
	Checks []report.Check `json:"checks,omitempty"`
	// Timed is set when the search ran for a time, so that no other run has the same cases.
	Timed bool `json:"timed,omitempty"`

	Obligations int  `json:"obligations,omitempty"`
	Vacuous     bool `json:"vacuous,omitempty"`

	Counterexamples []Counterexample  `json:"counterexamples,omitempty"`
	ReasonCode      report.ReasonCode `json:"reasonCode,omitempty"`
	Assumptions     []string          `json:"assumptions,omitempty"`
	Waiver          string            `json:"waiver,omitempty"`
}

// Counterexample is one finding.
type Counterexample struct {
	Category  report.Category `json:"category,omitempty"`
	Cause     string          `json:"cause,omitempty"`
	Severity  report.Severity `json:"severity,omitempty"`
	Call      string          `json:"call"`
	Operation string          `json:"operation,omitempty"`
	Model     string          `json:"model,omitempty"`
	Runtime   string          `json:"runtime,omitempty"`
	Accepted  string          `json:"accepted,omitempty"`
}

// Load reads a record.
func Load(path string) (*Statement, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	statement, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s is no record of xcheck: %w", path, err)
	}
	return statement, nil
}

// Decode reads the content of a record.
func Decode(data []byte) (*Statement, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", MaxSize>>20)
	}
	var s Statement
	switch err := json.Unmarshal(manifest.Normalize(data), &s); {
	case err != nil:
		return nil, err
	case s.Type != StatementType || s.PredicateType != PredicateType:
		return nil, fmt.Errorf("it is not an in-toto Statement v1 with the predicateType %s", PredicateType)
	case s.Predicate.Command != Run && s.Predicate.Command != Prove:
		return nil, fmt.Errorf("it names the unknown command %q", s.Predicate.Command)
	case len(s.Subject) == 0 || len(s.Predicate.Results) == 0:
		return nil, errors.New("it binds no file, or holds no verdict")
	}
	return &s, nil
}
