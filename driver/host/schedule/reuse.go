package schedule

// Every search leaves its results in the user cache, and with Options.Changed a task takes them in
// place of searching again. They are kept under two keys. The first covers the whole source and
// costs nothing. The second covers only what the target can reach, in the model and in the
// JavaScript, and so outlives an edit to another function. Neither covers files, the environment or
// the clock, so nothing is kept of code that can read those.

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/stored"
	"xcheck/js/bundle"
)

const resultsKind = "results"

// reach is what the second key needs of a source. Each part is worked out when it is first used.
type reach struct {
	digests func() (map[string]string, error)
	pruner  func() (*bundle.Pruner, error)
	lines   func() stored.Lines
}

func reachOf(s *Source) *reach {
	return &reach{
		digests: sync.OnceValues(func() (map[string]string, error) { return stored.Digests(s.Folder, s.Manifest) }),
		pruner: sync.OnceValues(func() (*bundle.Pruner, error) {
			options := s.bundling()
			options.Bindings = s.Manifest.Bindings
			return bundle.NewPruner(s.Path, options)
		}),
		lines: sync.OnceValue(func() stored.Lines { return stored.LinesOf(s.harness, s.Manifest) }),
	}
}

// request is a task's job without its model and code.
func (t *Task) request() job.Job {
	j := t.Job
	j.Folder, j.Target, j.Types, j.Producers, j.Helpers = "", manifest.Target{}, nil, nil, nil
	j.Runtime = job.Runtime{Deployed: j.Runtime.Deployed, Entry: j.Runtime.Entry, Functions: j.Runtime.Functions}
	return j
}

// settingsKey hashes the tools and all of a job but its model and code. It is empty for a job whose
// result says nothing of another run.
func (t *Task) settingsKey() string {
	j := t.request()
	if t.tools == "" || j.Replay != nil || j.Overflows != nil || j.Settings.Time > 0 {
		return ""
	}
	settings, err := json.Marshal(j)
	if err != nil {
		return ""
	}
	return cache.Key(t.tools, t.Source.Path, t.Target.Name, string(settings))
}

// sourceKey returns "" where the code cannot be pinned down.
func (t *Task) sourceKey() string {
	settings, code := t.settingsKey(), t.Code.digest()
	model, err := json.Marshal([]any{t.Source.Manifest.Files, t.Job.Types, t.Job.Target, t.Job.Producers, t.Job.Helpers})
	if settings == "" || code == "" || err != nil {
		return ""
	}
	return cache.Key(settings, code, fmt.Sprint(t.Job.Runtime.Counting), t.Job.Runtime.Helpers, string(model))
}

var word = regexp.MustCompile(`[\pL\pN_$]+`)

// targetKey returns "" where the target's part of the model or the code cannot be told from the rest.
func (t *Task) targetKey() string {
	settings := t.settingsKey()
	digests, _ := t.Source.reach.digests()
	if settings == "" || t.Job.Siblings != nil || digests[t.Target.Name] == "" || t.reachedCode() == nil {
		return ""
	}
	return cache.Key(settings, digests[t.Target.Name], string(t.reachedCode()))
}

// reachedCode returns the part of the JavaScript that the target can run, or nil where that cannot be told.
func (t *Task) reachedCode() []byte {
	if t.reached == nil {
		t.reached = t.pruneCode()
	}
	return t.reached
}

func (t *Task) pruneCode() []byte {
	if t.deployed != "" || t.export != "" || t.mapsFunction() || t.trustsExports() {
		return nil
	}
	pruner, err := t.Source.reach.pruner()
	if err != nil || t.Target.Line == 0 { // the source only passes it on, under no name of its own
		return nil
	}
	own, _, _ := strings.Cut(t.binding(), ".")
	// Beside the function itself, the worker looks up classes and what the clauses name.
	names := append(word.FindAllString(fmt.Sprint(t.Target.Contract), -1), own)
	for _, function := range t.functions {
		if function.Target.Line == 0 {
			return nil
		}
		own, _, _ = strings.Cut(function.binding(), ".")
		names = append(names, own)
	}
	for _, class := range t.Source.Manifest.Types {
		names = append(names, class.Name)
	}
	code, _ := pruner.Reach(names)
	return code
}

// runsClosedCode reports whether the target's results depend on its code alone.
func (t *Task) runsClosedCode() bool {
	helpers := t.Job.Runtime.Helpers
	return isClosed(t.Code.digest()) && (helpers == "" || isClosed(helpers)) || t.reachedCode() != nil && bundle.IsClosed(t.reachedCode())
}

// recall gives a task the results of an earlier search, if it has any.
func (t *Task) recall() {
	key := t.sourceKey()
	if key == "" {
		return
	}
	results, found := cache.Get(resultsKind, key)
	if !found {
		anchored, foundOwn := cache.Get(resultsKind, cache.Key("target", t.targetKey()))
		var lanes []job.LaneResult
		if !foundOwn || t.Source.reach.lines().Unmarshal(anchored, &lanes) != nil || !t.moveExecutions(lanes) {
			return
		}
		results, _ = json.Marshal(lanes)         // they have just been decoded
		_ = cache.Put(resultsKind, key, results) // only the speed of the next run depends on it
	}
	t.Reused = json.Unmarshal(results, &t.lanes) == nil
	if !t.Reused {
		t.lanes = nil
	}
}

// Adopt gives the tasks of a plan the results that they had in an unverified draft of its harness.
// It returns those that say something new: that ask for another search, or whose model turned out unproved.
func (p *Plan) Adopt(draft []*Task) (news []*Task) {
	request := func(t *Task, hasFailed bool) string {
		j := t.request()
		j.Unverified, j.Proved = false, "" // a draft has had all the cases of an unproved target
		if hasFailed {                     // so the solver's inputs, which a draft lacks, can change nothing
			j.Saved = nil
		}
		text, _ := json.Marshal([]any{j, t.Obstacle == nil}) // the job is sent as JSON too
		return string(text)
	}
	for _, t := range p.Tasks {
		at := slices.IndexFunc(draft, func(d *Task) bool { return d.Source.Path == t.Source.Path && d.Target.Name == t.Target.Name })
		hasFailed := at >= 0 && job.AnyFails(draft[at].lanes)
		isSame := at >= 0 && request(draft[at], hasFailed) == request(t, hasFailed)
		if isSame && !t.Reused && t.Obstacle == nil {
			t.lanes, t.Reused = draft[at].lanes, true
		}
		if !isSame || t.Job.ModelGap != nil && draft[at].Job.ModelGap == nil {
			news = append(news, t)
		}
	}
	return news
}

// isRemembered reports whether the cache holds the task's results already, but for their times.
func (t *Task) isRemembered(key string) bool {
	kept, _ := cache.Get(resultsKind, key)
	var times []struct{ Seconds float64 }
	if json.Unmarshal(kept, &times) != nil || len(times) != len(t.lanes) {
		return false
	}
	lanes := slices.Clone(t.lanes)
	for i := range lanes {
		lanes[i].Seconds = times[i].Seconds
	}
	results, err := json.Marshal(lanes)
	return err == nil && bytes.Equal(results, kept)
}

// remember keeps the results of a search that ran to its end on the files that are there now.
func (t *Task) remember() {
	key := t.sourceKey()
	results, err := json.Marshal(t.lanes)
	if key == "" || err != nil || slices.ContainsFunc(t.lanes, func(lane job.LaneResult) bool { return lane.Obstacle != nil }) {
		return
	}
	if t.isRemembered(key) || !t.runsClosedCode() {
		return
	}
	own := t.targetKey()
	if manifest.Changed("", append([]manifest.File{t.Code.Main}, t.Code.Imports...)) != nil || manifest.Changed(t.Source.Folder, t.Source.Manifest.Files) != nil {
		return
	}
	_ = cache.Put(resultsKind, key, results) // a result that is not kept is only searched for again
	if own != "" && !t.hasFrameElsewhere() {
		_ = cache.Put(resultsKind, cache.Key("target", own), t.Source.reach.lines().Marshal(t.lanes))
	}
}

// hasFrameElsewhere reports whether a finding's stack leaves the source, where no anchor can follow its lines.
func (t *Task) hasFrameElsewhere() bool {
	source := report.Relative(".", t.Source.Path)
	isElsewhere := func(frame string) bool {
		at := framePath.FindStringSubmatchIndex(frame)
		return at != nil && relativeFile(frame[at[2]:at[3]]) != source
	}
	return slices.ContainsFunc(t.lanes, func(lane job.LaneResult) bool {
		return slices.ContainsFunc(lane.Findings, func(f job.Finding) bool { return slices.ContainsFunc(f.Issue.Stack, isElsewhere) })
	})
}
