// Package schedule runs the targets of a harness: it selects them, readies their binaries and their
// JavaScript, spreads their searches over processes, and makes one report of the results.
package schedule

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/binaries"
	"xcheck/driver/host/casefile"
	"xcheck/driver/host/config"
	"xcheck/driver/host/merge"
	"xcheck/driver/host/parallel"
	"xcheck/driver/host/stored"
)

// Scope says which functions are targets.
type Scope string

// The scopes. With neither, all functions are, but only the exported ones of a deployed module.
const (
	Exported Scope = "exported"
	All      Scope = "all"
)

// Options say what to run, and how.
type Options struct {
	Harness string
	Paths   []string // sources, or directories that hold some; none means all
	Only    string
	Scope   Scope
	Shard   merge.Share
	Jobs    int // 0 means one for each core

	Flags  config.Options
	Config *config.Config // may be nil
	Corpus string
	// Replay runs these cases in place of any search. Paths and Flags.Runtime may say where their
	// files have moved.
	Replay []casefile.Case
	// Rerun is how a replay command starts, for a harness that the user does not know of.
	Rerun []string

	// SourcesOnly runs the sources even where the settings name a deployed module.
	SourcesOnly bool
	// Unnarrowed passes over inputs-where.
	Unnarrowed bool
	// Coverage measures which lines of the JavaScript the cases reach.
	Coverage bool
	// Changed takes the results of an earlier search where nothing that they depend on has changed.
	Changed bool
	// DraftOf is the harness of which this one is an unverified draft. That one is about to be built,
	// so advice names it, and no verdict says that the model was not verified.
	DraftOf string

	Progress Progress // may be nil
}

// Plan is the work that Options select.
type Plan struct {
	Options Options
	// Tasks are in the order of the report. They are those of the shard, when there is one.
	Tasks []*Task

	shard   *report.Shard
	corpus  *casefile.Corpus
	unbuilt []string // the names of the sources that the harness lacks
}

// Task is one target to check. For a source that has none, it is a placeholder with an Obstacle.
type Task struct {
	Source *Source
	Target manifest.Target
	// Obstacle says why the task cannot run. Load may set it too.
	Obstacle *report.Obstacle
	// Job checks the target with the settings in force. Load completes it.
	Job job.Job
	// Code is the JavaScript that the task runs, once Load has read it.
	Code *Code

	// Answer is what the prover says of that code, with absolute paths. Unless it is set before, Load takes
	// it from the harness, if that has any.
	Answer *manifest.Answer

	// Reused is set when the results are those of an earlier search.
	Reused bool

	tools       string // a hash of those that run it
	uncounted   string // why its module has no counting copy
	reached     []byte // what reachedCode returns
	placeholder bool
	deployed    string  // the module that runs in place of the source
	export      string  // the name given by --entry
	functions   []*Task // of a reducer; they only say how each is reached
	binary      *binaries.Binary
	lanes       []job.LaneResult
}

// Select reads the harness and chooses the tasks, starting no tool. The error is one of usage, or
// a *report.Obstacle that stops the whole run.
func Select(o Options) (*Plan, error) {
	o.Harness = cmp.Or(o.Harness, stored.DefaultHarness)
	o.Jobs = cmp.Or(o.Jobs, runtime.GOMAXPROCS(0))
	o.Config = cmp.Or(o.Config, new(config.Config))
	o.Progress = cmp.Or(o.Progress, Progress(silent{}))
	p := &Plan{Options: o}
	sources, err := openSources(o.Harness, o.Jobs)
	if err != nil {
		return nil, err
	}
	if len(o.Replay) == 0 {
		if sources, err = p.takeInventory(sources); err != nil {
			return nil, err
		}
	}
	selected, err := under(sources, o.Paths)
	if err != nil {
		return nil, err
	}
	if len(o.Replay) > 0 {
		err = p.selectReplays(selected)
	} else {
		err = p.selectTargets(selected)
	}
	if err != nil {
		return nil, err
	}
	for _, t := range slices.Backward(p.Tasks) {
		t.Source.deployed = t.deployed
	}
	if o.Corpus != "" {
		if p.corpus, err = casefile.OpenCorpus(o.Corpus); err != nil {
			return nil, err
		}
	}
	return p, p.keepShare()
}

// Sources lists those of the tasks, in their order.
func (p *Plan) Sources() (sources []*Source) {
	for _, t := range p.Tasks {
		sources = append(sources, t.Source)
	}
	return slices.Compact(sources)
}

// Inputs lists the files from which the plan's sources were built and, once that is loaded, those of the code that runs.
func (p *Plan) Inputs() (paths []string) {
	for _, t := range p.Tasks {
		if t.deployed != "" { // it may not be there yet
			paths = append(paths, t.deployed)
		}
		for _, file := range cmp.Or(t.Code, new(Code)).Imports {
			paths = append(paths, file.Path)
		}
	}
	for _, s := range p.Sources() {
		for _, input := range cmp.Or(s.Manifest, new(manifest.Manifest)).Inputs {
			paths = append(paths, s.Resolve(input.Path))
		}
	}
	return paths
}

// buildCommand is the command that brings the plan's harness up to date.
func (p *Plan) buildCommand() string {
	return Command(append([]string{"xcheck", "build"}, p.harnessFlag()...))
}

func (p *Plan) audit(sources []*Source) {
	parallel.Each(sources, p.Options.Jobs, func(s *Source) { s.audit(p.buildCommand()) })
}

func (p *Plan) selectTargets(sources []*Source) error {
	o := p.Options
	if o.Only != "" {
		// Where the function is known, sources that failed to build are beside the point.
		having := slices.DeleteFunc(slices.Clone(sources), func(s *Source) bool { return s.target(o.Only) == nil })
		if len(having) > 0 {
			sources = having
		}
	}
	if len(sources) > 1 && (o.Flags.Runtime != "" || len(o.Flags.Entries) > 0) {
		return fmt.Errorf("--runtime and --entry need one source, and %d are selected: name one, or use %s", len(sources), config.FileName)
	}
	p.audit(sources)
	for _, s := range sources {
		tasks, err := p.tasksOf(s)
		if err != nil {
			return err
		}
		if len(tasks) == 0 && s.Obstacle != nil {
			tasks = append(tasks, p.placeholder(s, o.Only, s.Obstacle))
		}
		if s.Folder == "" {
			p.unbuilt = append(p.unbuilt, s.Name)
		}
		p.Tasks = append(p.Tasks, tasks...)
	}
	if len(p.Tasks) == 0 {
		return p.nothingSelected(sources)
	}
	return nil
}

func (p *Plan) tasksOf(s *Source) ([]*Task, error) {
	if s.Manifest == nil {
		return nil, nil
	}
	o := p.Options
	for name := range o.Flags.Entries {
		known := slices.ContainsFunc(s.Manifest.Targets, func(t manifest.Target) bool { return t.Name == name || topName(t) == name })
		known = known || slices.ContainsFunc(s.Manifest.Externs, func(e manifest.Foreign) bool { return e.Name == name })
		if !known && s.Obstacle == nil {
			return nil, fmt.Errorf("--entry names %s, which is no function of the model of %s", name, s.Name)
		}
	}
	var tasks []*Task
	for _, target := range s.Manifest.Targets {
		t := p.newTask(s, target, o.Config.For(s.Path, target.Name, o.Flags))
		exportedOnly := o.Scope == Exported || o.Scope == "" && o.Only == "" && t.deployed != ""
		inScope := target.Exported || t.export != "" || !exportedOnly
		if inScope && (o.Only == "" || o.Only == target.Name) {
			tasks = append(tasks, t)
		} else if o.Only == "" && target.Object == nil {
			s.private = append(s.private, target.Name)
		}
	}
	return p.selectReducers(tasks), nil
}

// ComparesSource reports whether a run would compare a target's model with the source's own function, which is
// all that the prover speaks of in a build.
func (o Options) ComparesSource(path string, target manifest.Target) bool {
	options := cmp.Or(o.Config, new(config.Config)).For(path, target.Name, o.Flags)
	j := job.Job{Target: target, Settings: options.Settings()}
	return (o.Only == "" || o.Only == target.Name) && (o.Scope != Exported || target.Exported) &&
		options.Runtime == "" && exportGiven(options, target) == "" && slices.Contains(j.Checks(), report.Differential)
}

func (p *Plan) newTask(s *Source, target manifest.Target, options config.Options) *Task {
	t := &Task{
		Source: s, Target: target,
		export: exportGiven(options, target),
		Job: job.Job{
			Folder: target.Folder, Types: s.Manifest.Types, Target: target, Helpers: s.Manifest.Helpers,
			Settings: options.Settings(), Unverified: !s.Verification.Proves(target.Name),
			Accepted: p.Options.Config.Accepted(s.Path, target.Name), AcceptedWitnesses: p.Options.Config.AcceptedWitnesses(s.Path, target.Name),
			Coverage: p.Options.Coverage && p.Options.Replay == nil,
		},
	}
	t.Job.Externs = externsOf(s, options)
	p.judgeModel(t)
	if p.Options.Replay == nil && !p.Options.Unnarrowed {
		p.narrow(t, options.InputNames)
	}
	if options.Runtime != "" && !p.Options.SourcesOnly && physical(options.Runtime) != physical(s.Path) {
		t.deployed, _ = filepath.Abs(options.Runtime) // Select has already used the working directory
	}
	if target.Object.IsReducer() {
		p.addFunctions(t, options)
	} else if target.Object != nil {
		p.waiveLeftOut(t)
	}
	for _, name := range target.Producers {
		producer := s.target(name)
		if producer != nil {
			t.Job.Producers = append(t.Job.Producers, *producer)
		}
	}
	return t
}

// narrow holds a task to the inputs that xcheck.toml names, which a build must have compiled.
func (p *Plan) narrow(t *Task, names manifest.InputNames) {
	t.Job.Target, t.Obstacle = t.Target.Narrowed(), cmp.Or(t.Obstacle, t.Target.NamesObstacle)
	if names != t.Target.InputNames && t.Source.Obstacle == nil {
		t.Obstacle = &report.Obstacle{
			ReasonCode: report.StaleHarness,
			Reason:     "The harness is out of date: it was built with another inputs-where or inputs-from.",
			NextStep:   "Run `" + p.buildCommand() + "`.",
		}
	}
}

func (p *Plan) placeholder(s *Source, name string, why *report.Obstacle) *Task {
	return &Task{
		Source: s, Target: manifest.Target{Signature: manifest.Signature{Name: cmp.Or(name, filepath.Base(s.Path))}},
		Obstacle: why, placeholder: true,
		Job: job.Job{Settings: p.Options.Config.For(s.Path, name, p.Options.Flags).Settings()},
	}
}

func (p *Plan) nothingSelected(sources []*Source) error {
	var names []string
	for _, s := range sources {
		for _, target := range s.Manifest.Targets {
			names = append(names, target.Name)
		}
	}
	o := &report.Obstacle{ReasonCode: report.NoTarget}
	switch {
	case len(names) == 0:
		o.Reason, o.NextStep = "The model has no function to check.", "Annotate a function, and build again."
	case slices.Contains(names, p.Options.Only):
		o.Reason, o.NextStep = p.Options.Only+" is not exported.", "Give --scope all to check it."
	case p.Options.Only != "":
		o.Reason, o.NextStep = fmt.Sprintf("No function is named %s.", p.Options.Only), "Choose one of "+some(names)+"."
	default:
		o.Reason, o.NextStep = "No function of the model is exported.", "Give --scope all to check "+some(names)+"."
	}
	return o
}

// keepShare drops the tasks of other shards.
func (p *Plan) keepShare() (err error) {
	share := p.Options.Shard
	if share.Count == 0 {
		return nil
	}
	var units []report.Unit
	var harness, flags []any
	var own []*Task
	for i, t := range p.Tasks {
		if i == 0 || t.Source != p.Tasks[i-1].Source {
			harness = append(harness, t.Source.Manifest)
		}
		units = append(units, report.Unit{Source: t.Source.Name, Target: t.Target.Name})
		flags = append(flags, t.Job.Settings, t.export, t.deployed != "")
		if share.Owns(i) {
			own = append(own, t)
		}
	}
	p.Tasks = own
	p.shard, err = share.Stamp(units, harness, flags)
	return err
}

func (s *Source) target(name string) *manifest.Target {
	if s.Manifest != nil {
		i := slices.IndexFunc(s.Manifest.Targets, func(t manifest.Target) bool { return t.Name == name })
		if i >= 0 {
			return &s.Manifest.Targets[i]
		}
	}
	return nil
}

// topName is the top-level name of a function, or of a method's class.
func topName(target manifest.Target) string {
	dot := strings.LastIndexByte(target.Name, '.')
	if target.Method != "" && dot >= 0 {
		return target.Name[:dot]
	}
	return target.Name
}
