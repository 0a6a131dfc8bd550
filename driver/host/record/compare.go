package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
)

// Difference is one way in which a record does not hold today.
type Difference struct {
	Name   string `json:"name"` // a file, or a source and its target
	Change Change `json:"change"`
	Detail string `json:"detail,omitempty"`
}

// Change is the kind of a Difference.
type Change string

// The changes.
const (
	Changed  Change = "changed"
	Missing  Change = "missing"
	Appeared Change = "appeared" // a file that was recorded as absent
	Unbound  Change = "unbound"  // a file that a rerun used, and the record does not name
	Verdicts Change = "verdict"  // a rerun concluded otherwise
)

// Base returns the directory that the names of a record, read from path, are relative to. That is
// the working directory if a bound file is there, so that a record can be kept anywhere.
func (s *Statement) Base(path string) string {
	for _, subject := range s.Subject {
		_, err := read(subject.Name)
		if err == nil && subject.Annotations.Role == Source {
			return "."
		}
	}
	return filepath.Join(filepath.Dir(path), filepath.FromSlash(s.Predicate.Directory))
}

// CheckFiles compares the bound files with those below the working directory.
func (s *Statement) CheckFiles() []Difference {
	var differences []Difference
	for _, subject := range s.Subject {
		switch content, err := read(subject.Name); {
		case errors.Is(err, fs.ErrNotExist):
			differences = append(differences, Difference{Name: subject.Name, Change: Missing})
		case err != nil:
			differences = append(differences, Difference{subject.Name, Missing, err.Error()})
		case digest(content) != subject.Digest.SHA256:
			differences = append(differences, Difference{Name: subject.Name, Change: Changed})
		}
	}
	for _, name := range s.Predicate.Absent {
		_, err := read(name)
		if !errors.Is(err, fs.ErrNotExist) {
			differences = append(differences, Difference{Name: name, Change: Appeared})
		}
	}
	return differences
}

// Compare lists what a rerun's record has otherwise: its verdicts, and files that s leaves out.
func (s *Statement) Compare(rerun *Statement) []Difference {
	var differences []Difference
	bound := map[string]bool{}
	for _, subject := range s.Subject {
		bound[subject.Name] = true
	}
	for _, subject := range rerun.Subject {
		if !bound[subject.Name] {
			differences = append(differences, Difference{Name: subject.Name, Change: Unbound})
		}
	}
	found := map[string]Verdict{}
	for _, v := range rerun.Predicate.Results {
		found[v.name()] = v
	}
	for _, claimed := range s.Predicate.Results {
		details := []string{"the rerun has no such target"}
		actual, ok := found[claimed.name()]
		if ok {
			otherRelease := s.Predicate.Tools["xcheck"] != rerun.Predicate.Tools["xcheck"]
			if otherRelease && actual.Seed == nil && claimed.Equivalence == "" { // an earlier release proved less
				actual = Verdict{Source: actual.Source, Target: actual.Target, Conclusion: actual.Conclusion}
				claimed = Verdict{Source: claimed.Source, Target: claimed.Target, Conclusion: claimed.Conclusion}
			}
			details = contrast(claimed, actual, actual.Timed || rerun.Predicate.Settings.Corpus != "" || otherRelease)
		}
		for _, detail := range details {
			differences = append(differences, Difference{claimed.name(), Verdicts, detail})
		}
		delete(found, claimed.name())
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		differences = append(differences, Difference{name, Verdicts, "the record leaves this target out"})
	}
	return differences
}

func (v Verdict) name() string { return v.Source + ": " + v.Target }

// contrast words each field in which two verdicts differ. Where the cases depend on the clock, on
// a corpus that grows or on the release of xcheck, their number and the witnesses may differ.
func contrast(claimed, actual Verdict, casesVary bool) []string {
	var fields [2]map[string]json.RawMessage
	for i, v := range []Verdict{claimed, actual} {
		if casesVary {
			v.Cases, v.Counterexamples = 0, slices.Clone(v.Counterexamples)
			for j, c := range v.Counterexamples {
				v.Counterexamples[j] = Counterexample{Category: c.Category, Cause: c.Cause, Accepted: c.Accepted}
			}
		}
		encoded, _ := json.Marshal(v) // plain data, which always encodes and decodes
		_ = json.Unmarshal(encoded, &fields[i])
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(fields[0])), maps.Keys(fields[1]))
	slices.Sort(keys)
	var details []string
	for _, key := range slices.Compact(keys) {
		was, is := shown(fields[0][key]), shown(fields[1][key])
		if was != is {
			details = append(details, fmt.Sprintf("%s is recorded as %.200s, and the rerun gives %.200s", key, was, is))
		}
	}
	return details
}

func shown(field json.RawMessage) string {
	if field == nil {
		return "none"
	}
	return string(field)
}
