package merge

import (
	"cmp"
	"fmt"
	"slices"

	"xcheck/driver/data/report"
)

// joiner collects the targets of the shards in the order of the plan.
type joiner struct {
	merged  report.Run
	reports map[string]int // positions in merged.Reports, by source
	taken   map[report.Unit]bool
}

// take adds the verdict on a unit from the part that owns it. Where the whole source failed in
// that part, the failure stands for the unit.
func (j *joiner) take(part Part, unit report.Unit) error {
	for _, r := range part.Run.Reports {
		if r.Source != unit.Source {
			continue
		}
		index := slices.IndexFunc(r.Targets, func(t report.Target) bool { return t.Target == unit.Target })
		if index < 0 && r.Provenance == nil {
			index = slices.IndexFunc(r.Targets, func(t report.Target) bool { return t.Conclusion == report.NotChecked })
		}
		if index >= 0 {
			return j.add(part, r, r.Targets[index])
		}
	}
	return fmt.Errorf("%s is incomplete: it has no verdict on %s in %s", part.Name, unit.Target, unit.Source)
}

func (j *joiner) add(part Part, from report.Report, target report.Target) error {
	_, ok := j.reports[from.Source]
	if !ok {
		j.reports[from.Source] = len(j.merged.Reports)
		j.merged.Reports = append(j.merged.Reports, report.Report{Schema: from.Schema, Source: from.Source, Unpaired: from.Unpaired, Private: from.Private})
	}
	into := &j.merged.Reports[j.reports[from.Source]]
	if into.Provenance == nil {
		into.Provenance, into.Imports, into.Contracts = from.Provenance, from.Imports, from.Contracts
	}
	if from.Provenance != nil && hashes(into.Provenance) != hashes(from.Provenance) {
		return fmt.Errorf("%s is not from the same run as the others: it checked another version of %s, its model or its runtime",
			part.Name, from.Source)
	}
	unit := (report.Unit{Source: from.Source, Target: target.Target})
	if !j.taken[unit] {
		j.taken[unit] = true
		into.Targets = append(into.Targets, target)
	}
	return nil
}

func hashes(p *report.Provenance) [3]string {
	return [3]string{p.SourceSHA256, p.ArtifactSHA256, p.RuntimeSHA256}
}

// checkNothingLeft makes sure that the merge drops no verdict.
func (j *joiner) checkNothingLeft(part Part) error {
	for r, target := range part.Run.Targets() {
		if !j.taken[report.Unit{Source: r.Source, Target: target.Target}] {
			return fmt.Errorf("%s is damaged: its verdict on %s in %s is not in its plan", part.Name, target.Target, r.Source)
		}
	}
	return nil
}

// joinCoverage returns what any shard reached of the JavaScript, or nil unless all of them measured that.
func joinCoverage(parts []Part) (*report.LineCoverage, error) {
	if slices.ContainsFunc(parts, func(part Part) bool { return part.Run.JavaScript == nil }) {
		return nil, nil
	}
	joined, versions := &report.LineCoverage{Files: []report.FileCoverage{}}, map[string]string{}
	for _, part := range parts {
		joined.Incomplete = joined.Incomplete || part.Run.JavaScript.Incomplete
		for _, file := range part.Run.JavaScript.Files {
			if cmp.Or(versions[file.File], file.SHA256) != file.SHA256 {
				return nil, fmt.Errorf("%s is not from the same run as the others: it ran another version of %s", part.Name, file.File)
			}
			versions[file.File] = file.SHA256
			joined.Add(file)
		}
	}
	return joined, nil
}
