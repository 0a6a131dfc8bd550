package schedule

// A lane reports what ran as offsets in a bundle. Here they become lines.

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"xcheck/driver/data/job"
	"xcheck/driver/data/offsets"
	"xcheck/driver/data/report"
	"xcheck/js/linemap"
)

// mostContrastLines is how many lines still point somewhere.
const mostContrastLines = 3

// lineMapper reads each bundle once, and gathers what all tasks ran of it.
type lineMapper struct {
	bundles    map[string]*linemap.Bundle
	ran        map[string]offsets.Set
	incomplete bool
}

func newLineMapper() *lineMapper {
	return &lineMapper{bundles: map[string]*linemap.Bundle{}, ran: map[string]offsets.Set{}}
}

func (m *lineMapper) open(t *Task) (opened *linemap.Bundle, err error) {
	path := t.Job.Runtime.Counting.Bundle
	if m.bundles[path] == nil {
		m.bundles[path], err = linemap.Open(path, physical(t.Code.Main.Path), t.Code.inPlace)
	}
	return m.bundles[path], err
}

// nameContrasts says, in the findings without a cause, which lines only their witnesses run.
func (m *lineMapper) nameContrasts(t *Task) {
	for _, lane := range t.lanes {
		for i, finding := range lane.Findings {
			if finding.Contrast == nil {
				continue
			}
			bundle, err := m.open(t)
			if err != nil {
				return
			}
			places := bundle.Starts(finding.Contrast.Only.Reached)
			if len(places) > 0 && len(places) <= mostContrastLines {
				lane.Findings[i].Issue.Diagnosis = fmt.Sprintf("This input runs code at %s that none of %d passing inputs runs.",
					strings.Join(places, ", "), finding.Contrast.Passing)
			}
		}
	}
}

// addCoverage gives a verdict the lines of the functions that its cases entered.
func (m *lineMapper) addCoverage(t *Task, target *report.Target) {
	if !t.Job.Coverage || t.lanes == nil || t.Code.changed() != nil {
		return
	}
	execution := job.Execution{Failure: t.uncounted}
	for _, lane := range t.lanes {
		execution.Add(lane.Execution)
	}
	var bundle *linemap.Bundle
	if execution.Failure == "" {
		var err error
		bundle, err = m.open(t)
		if err != nil {
			execution.Failure = err.Error()
		}
	}
	isChecked := target.Conclusion != report.NotChecked
	if execution.Failure != "" {
		if isChecked {
			m.incomplete = true
			target.Warnings = append(target.Warnings, "The JavaScript's coverage is unknown: "+execution.Failure+".")
		}
		return
	}
	path := t.Job.Runtime.Counting.Bundle
	m.ran[path], m.incomplete = m.ran[path].With(execution.Loaded).With(execution.Reached), m.incomplete || execution.Incomplete
	lines := &report.LineCoverage{Incomplete: execution.Incomplete}
	for _, file := range bundle.Lines(execution.Entered, execution.Reached) {
		lines.Add(file)
	}
	if isChecked && lines.Total > 0 {
		target.JavaScript = lines
	}
}

// total returns the coverage of whole files, by the cases of all tasks and by loading.
func (m *lineMapper) total() *report.LineCoverage {
	lines := &report.LineCoverage{Files: []report.FileCoverage{}, Incomplete: m.incomplete}
	for _, path := range slices.Sorted(maps.Keys(m.ran)) {
		for _, file := range m.bundles[path].Lines(offsets.Set{0, math.MaxInt}, m.ran[path]) {
			lines.Add(file)
		}
	}
	return lines
}

// moveExecutions rewrites stored lanes for the task's bundle, in which an edit to another function may
// have moved the target's code. It reports false where that code cannot be found again.
func (t *Task) moveExecutions(lanes []job.LaneResult) bool {
	for i, lane := range lanes {
		found := t.move(&lanes[i].Execution)
		for _, finding := range lane.Findings {
			found = found && (finding.Contrast == nil || t.move(&finding.Contrast.Only))
		}
		if !found {
			return false
		}
	}
	return true
}

// move leaves behind what ran in loading, since that may hold the edited code.
func (t *Task) move(e *job.Execution) bool {
	if e.Bundle == "" {
		return !t.Job.Coverage
	}
	path := cmp.Or(t.Job.Runtime.Counting, new(job.Counting)).Bundle
	from, fromErr := os.ReadFile(e.Bundle)
	to, toErr := os.ReadFile(path)
	reached, hasReached := linemap.Move(e.Reached, string(from), string(to))
	entered, hasEntered := linemap.Move(e.Entered, string(from), string(to))
	e.Bundle, e.Loaded, e.Reached, e.Entered = path, nil, reached, entered
	return fromErr == nil && toErr == nil && hasReached && hasEntered
}

// keepOneLoading has one task of a module run again if no other can tell what runs when it loads.
func keepOneLoading(tasks []*Task) {
	known := map[*job.Counting]bool{nil: true}
	for _, t := range tasks {
		sawLoading := slices.ContainsFunc(t.lanes, func(lane job.LaneResult) bool { return lane.Execution.Loaded != nil })
		if t.Obstacle == nil && (!t.Reused || sawLoading) {
			known[t.Job.Runtime.Counting] = true
		}
	}
	for _, t := range tasks {
		if t.Reused && t.Job.Coverage && !known[t.Job.Runtime.Counting] {
			t.Reused, t.lanes, known[t.Job.Runtime.Counting] = false, nil, true
		}
	}
}
