package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/casefile"
)

// Run checks the tasks of a plan that has been loaded. When ctx ends, those that have not
// finished are NOT CHECKED. The run is complete even with an error, which says what could not
// be saved.
func (p *Plan) Run(ctx context.Context) (*report.Run, error) {
	ready := p.ready()
	p.Options.Progress.Activity("checking")
	p.Options.Progress.Set(0, len(ready))
	search(ctx, ready, p.Options.Jobs, p.Options.Progress)

	run := &report.Run{Schema: report.RunSchema, Reports: []report.Report{}, Shard: p.shard, Narrowing: p.Options.Config.Narrowing, Unbuilt: p.unbuilt}
	positions := map[string]int{}
	lines := newLineMapper()
	var unsaved error
	for _, t := range p.Tasks {
		_, ok := positions[t.Source.Path]
		if !ok {
			positions[t.Source.Path] = len(run.Reports)
			run.Reports = append(run.Reports, t.heading(t.Source.code))
		}
		r := &run.Reports[positions[t.Source.Path]]
		lines.nameContrasts(t)
		target := t.verdict(p.Options.DraftOf != "")
		lines.addCoverage(t, &target)
		shortenPaths(&target)
		unsaved = cmp.Or(unsaved, p.identify(t, &target))
		i := slices.IndexFunc(r.Targets, func(old report.Target) bool { return old.Target == target.Target })
		if i >= 0 {
			absorb(&r.Targets[i], target)
		} else {
			r.Targets = append(r.Targets, target)
		}
	}
	o := p.Options
	if o.Coverage && o.Replay == nil {
		run.JavaScript = lines.total()
	}
	whole := len(o.Paths) == 0 && o.Only == "" && o.Scope != Exported && o.Replay == nil && o.Flags.Runtime == ""
	o.Config.Apply(run, whole)
	if unsaved != nil {
		return run, fmt.Errorf("a finding could not be saved: %w", unsaved)
	}
	return run, nil
}

// heading returns a report with no targets yet. Without code, the whole file has failed.
func (t *Task) heading(code *Code) report.Report {
	s := t.Source
	r := report.Report{Schema: report.Schema, Source: s.Name}
	if code == nil {
		return r
	}
	if t.Job.Runtime.Contracts != "" {
		r.Contracts = report.Relative(".", t.Job.Runtime.Contracts)
	}
	r.Unpaired, r.Private = s.Manifest.Unpaired, s.private
	r.Provenance = &report.Provenance{
		Source: s.Name, SourceSHA256: s.recorded(s.Manifest.Source),
		Artifact: report.Relative(".", s.Resolve(s.Manifest.Artifact)), ArtifactSHA256: s.recorded(s.Manifest.Artifact),
		Lemmascript: s.Manifest.Lemmascript, Dafny: s.Manifest.Dafny,
		Runtime: report.Relative(".", code.Main.Path), RuntimeSHA256: code.Main.SHA256,
	}
	if m := s.Manifest; m.Project != "" && m.Project != m.Artifact {
		r.Provenance.Project = report.Relative(".", s.Resolve(m.Project))
	}
	for _, file := range slices.Concat(code.Imports, s.typeImports(code)) {
		r.Imports = append(r.Imports, report.Import{Path: report.Relative(s.dir(), file.Path), SHA256: file.SHA256})
	}
	return r
}

// typeImports lists the TypeScript files that shaped the model and do not run.
func (s *Source) typeImports(code *Code) (files []manifest.File) {
	runs := map[string]bool{}
	for _, file := range code.Imports {
		runs[physical(file.Path)] = true
	}
	for _, input := range s.Manifest.Inputs {
		path := s.Resolve(input.Path)
		isOwn := isTypeScript(path) && input.SHA256 != "" && !strings.Contains(path, "/node_modules/")
		if isOwn && input.Path != s.Manifest.Source && !runs[physical(path)] {
			files = append(files, manifest.File{Path: physical(path), SHA256: input.SHA256})
		}
	}
	return files
}

// recorded returns the hash of a file that the manifest names relative to the harness.
func (s *Source) recorded(path string) string {
	i := slices.IndexFunc(s.Manifest.Inputs, func(f manifest.File) bool { return f.Path == path })
	if i >= 0 {
		return s.Manifest.Inputs[i].SHA256
	}
	hash, _ := manifest.HashFile(s.Resolve(path)) // a generated model, which the audit has read
	return hash
}

// Unchecked returns the verdict on a target that never ran.
func Unchecked(name string, seed int64, why error) report.Target {
	return report.Target{
		Target: name, RuntimeTarget: name, Conclusion: report.NotChecked, Evidence: report.ToolFailure,
		Seed: seed, Issues: []report.Issue{}, Obstacle: *obstacleOf(why),
	}
}

// Fails reports whether a task that has its results would fail the gate.
func (t *Task) Fails() bool {
	target := t.verdict(true)
	return target.Conclusion == report.NotChecked || job.AnyFails(t.lanes)
}

func (t *Task) verdict(proofFollows bool) report.Target {
	var target report.Target
	obstacle := cmp.Or(t.Obstacle, t.Code.changed())
	if obstacle != nil {
		target = Unchecked(t.Target.Name, t.Job.Settings.Seed, t.Source.placed(obstacle, t.Target.Line))
		target.Line = t.Target.Line
	} else {
		target = job.Conclude(&t.Job, t.lanes)
	}
	target.RuntimeTarget, target.Functions, target.Reused = t.runtimeTarget(), t.reportedFunctions(), t.Reused
	if t.placeholder || t.Source.Verification == nil {
		return target
	}
	target.Verified = !t.Job.Unverified
	t.addProof(&target)
	if !target.Verified && t.Job.Settings.NoVerify && !proofFollows {
		target.Warnings = append(target.Warnings, "The model is not proved here, which --no-verify excuses.")
	}
	if t.Code != nil && t.deployed != t.Source.deployed {
		target.Warnings = append(target.Warnings, fmt.Sprintf("This target ran in %s.", report.Relative(".", t.Code.Main.Path)))
	}
	return target
}

// identify gives each finding its ID and replay command, and saves it.
func (p *Plan) identify(t *Task, target *report.Target) error {
	if len(target.Issues)+len(target.Notes) == 0 {
		return nil
	}
	heading := t.heading(t.Code)
	heading.Provenance.MakeAbsolute() // a saved case is replayed from any directory
	dir, err := casefile.Dir()
	for _, issues := range [][]report.Issue{target.Issues, target.Notes} {
		for i := range issues {
			t.resolveImports(issues[i].Scenario)
			c := casefile.New(&heading, target, &issues[i])
			issues[i].ID, issues[i].Replay = c.ID, p.replayCommand(t, c.ID)
			if dir != "" {
				err = errors.Join(err, casefile.Save(dir, c))
			}
		}
	}
	for i := range target.Issues {
		if p.corpus != nil {
			err = errors.Join(err, p.corpus.Add(t.Source.Path, t.Target.Name, &target.Issues[i]))
		}
	}
	if len(target.Issues) > 0 {
		target.Issue = new(target.Issues[0])
	}
	return err
}

// absorb joins the replays of two findings of one target. An issue is never dropped, and a replay
// that could not be judged is never passed over in silence.
func absorb(into *report.Target, other report.Target) {
	rank := []report.Conclusion{report.NoIssue, report.NotChecked, report.IssueFound}
	if slices.Index(rank, other.Conclusion) > slices.Index(rank, into.Conclusion) {
		*into, other = other, *into
	}
	into.Cases += other.Cases
	into.Distinct += other.Distinct
	into.Seconds += other.Seconds
	into.Checks = slices.Compact(slices.Sorted(slices.Values(append(into.Checks, other.Checks...))))
	for _, issue := range other.Issues {
		if !slices.ContainsFunc(into.Issues, func(old report.Issue) bool { return old.ID == issue.ID }) {
			into.Issues = append(into.Issues, issue)
		}
	}
	into.Incomplete = cmp.Or(into.Incomplete, other.Incomplete)
	if into.Conclusion == report.IssueFound && other.Conclusion == report.NotChecked {
		into.Incomplete = &other.Obstacle
	}
	if other.Conclusion == report.NotChecked && other.Reason != into.Reason {
		into.Warnings = append(into.Warnings, "Another finding was not replayed: "+other.Reason)
	}
}
