package schedule

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/binaries"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/parallel"
	"xcheck/driver/host/stored"
	"xcheck/driver/host/toolchain"
)

// LockHarness waits until no other command is writing the harness or linking from it.
func LockHarness(ctx context.Context, dir string) (unlock func(), err error) {
	return cache.Lock(ctx, "harness "+report.Relative("/", filepath.Join(dir, "go.mod")))
}

// Prepare is Select and Load, at a time when no build is writing the harness.
func Prepare(ctx context.Context, o Options) (*Plan, error) {
	unlock, err := LockHarness(ctx, cmp.Or(o.Harness, stored.DefaultHarness))
	if err != nil {
		return nil, obstacleOf(err)
	}
	defer unlock()
	p, err := Select(o)
	if err == nil {
		p.Load(ctx)
	}
	return p, err
}

// Load readies the JavaScript and the binary of each task, or gives it an Obstacle. A caller that
// needs only some tasks removes the others first.
func (p *Plan) Load(ctx context.Context) {
	p.LoadCode(ctx)
	p.Link(ctx)
}

// LoadCode is the first half of Load: it readies the JavaScript, and finds the results that can be reused.
func (p *Plan) LoadCode(ctx context.Context) {
	var groups [][]*Task
	position := map[*Source]int{}
	for _, t := range p.Tasks {
		if t.Source.Obstacle != nil || t.placeholder {
			continue
		}
		_, ok := position[t.Source]
		if !ok {
			position[t.Source] = len(groups)
			groups = append(groups, nil)
		}
		groups[position[t.Source]] = append(groups[position[t.Source]], t)
	}
	parallel.Each(groups, p.Options.Jobs, loadCode)
	if err := p.equip(ctx); err != nil {
		for _, t := range p.ready() {
			t.Obstacle = obstacleOf(err)
		}
	}
	parallel.Each(groups, p.Options.Jobs, p.findSiblings)
	if p.Options.Changed {
		parallel.Each(p.ready(), p.Options.Jobs, (*Task).recall)
		keepOneLoading(p.Tasks)
	}
}

// Link is the second half of Load: it readies the binaries of the tasks that are left to run.
func (p *Plan) Link(ctx context.Context) {
	if err := p.link(ctx); err != nil {
		for _, t := range p.ready() {
			if t.binary == nil || t.binary.Path == "" {
				t.Obstacle = obstacleOf(err)
			}
		}
	}
}

// LinkAhead starts to link the sources in some folders of the harness, before LoadCode has told whether any
// of their tasks must run. The channel closes when Link would find them in the cache, or meet their fault.
func (p *Plan) LinkAhead(ctx context.Context, folders []string) <-chan struct{} {
	var wanted []*binaries.Binary
	var harness string
	for _, s := range (&Plan{Tasks: p.ready()}).Sources() {
		if folder := filepath.Base(s.Folder); slices.Contains(folders, folder) {
			harness, wanted = s.harness, append(wanted, &binaries.Binary{Source: folder, Files: s.Manifest.Files})
		}
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = binaries.Build(ctx, harness, wanted, p.Options.Jobs, nil)
	}()
	return done
}

func (p *Plan) ready() []*Task {
	return slices.DeleteFunc(slices.Clone(p.Tasks), func(t *Task) bool { return t.Obstacle != nil || t.lanes != nil })
}

// loadCode gives the tasks of one source their JavaScript.
func loadCode(tasks []*Task) {
	s := tasks[0].Source
	modules := newModules(s, tasks[0].Job.Coverage)
	s.reach = reachOf(s)
	recallAnswers(tasks)
	s.code = modules.named(s.deployed, false).code
	for _, t := range tasks {
		m := modules.named(t.deployed, t.byExport())
		t.Code, t.uncounted, t.Obstacle = m.code, m.uncounted, cmp.Or(t.Obstacle, m.obstacle)
		t.Job.Runtime = job.Runtime{Module: m.path, Counting: m.counting, Instrumented: m.instrumented, Deployed: t.deployed != "", Entry: t.binding()}
		if t.byExport() {
			t.Job.Runtime.Entry = t.exportName()
			t.Job.Runtime.Helpers = modules.named("", false).path // empty if only the deployed code loads
		}
		t.Job.Runtime.Functions, t.Job.Runtime.Ambient = t.functionEntries(), t.Source.Manifest.Compilation.Ambient
		if err := t.placeExterns(); err != nil {
			t.Obstacle = obstacleOf(err)
		}
		if slices.ContainsFunc(s.Manifest.Files, func(f manifest.File) bool { return f.Path == manifest.ContractsName }) {
			t.Job.Runtime.Contracts = filepath.Join(s.Folder, manifest.ContractsName)
		}
	}
}

// equip gives the tasks that can run their tools and saved cases.
func (p *Plan) equip(ctx context.Context) error {
	ready := p.ready()
	if len(ready) == 0 {
		return nil
	}
	node, err := toolchain.Node(ctx)
	if err != nil {
		return err
	}
	worker, err := binaries.Worker()
	if err != nil {
		return err
	}
	library, err := binaries.LibraryKey()
	if err != nil {
		return err
	}
	for _, t := range ready {
		t.tools = cache.Key(library, filepath.Base(filepath.Dir(worker)), node.Version)
		t.Job.Runtime.Node, t.Job.Runtime.NodeVersion, t.Job.Runtime.Worker = node.Path, node.Version, worker
		t.Job.Saved, t.Job.Starts = t.solvedInputs()
		if t.Answer != nil && t.Answer.Equivalence.IsProof() && t.Distrust() == nil {
			t.Job.Proved = t.Answer.Equivalence
		}
		if p.corpus != nil && t.Job.Replay == nil {
			t.Job.Saved = append(t.Job.Saved, p.corpus.Cases(t.Source.Path, t.Target.Name)...)
		}
	}
	return nil
}

func (p *Plan) link(ctx context.Context) error {
	ready := p.ready()
	if len(ready) == 0 {
		return nil
	}
	var needed []*binaries.Binary
	byFolder := map[string]*binaries.Binary{}
	for _, t := range ready {
		folder := t.Source.Folder
		if byFolder[folder] == nil {
			byFolder[folder] = &binaries.Binary{Source: filepath.Base(t.Source.Folder), Files: t.Source.Manifest.Files}
			needed = append(needed, byFolder[folder])
		}
		t.binary = byFolder[folder]
	}
	err := binaries.Build(ctx, ready[0].Source.harness, needed, p.Options.Jobs, func(done, total int) {
		p.Options.Progress.Activity("linking")
		p.Options.Progress.Set(done, total)
	})
	for _, t := range ready {
		t.Obstacle = obstacleOf(t.binary.Err)
	}
	return err
}

// byExport reports whether the function is found among a module's exports, not by its own name.
func (t *Task) byExport() bool {
	return t.deployed != "" || t.export != "" || t.Source.Manifest.Plain && t.Target.Exported || t.mapsFunction()
}

// binding is the top-level name that the source gives the function, or its class.
func (t *Task) binding() string {
	if t.Target.Binding != "" {
		return t.Target.Binding
	}
	m := t.Source.Manifest
	if m != nil && m.Entries[t.Target.Name] != "" {
		name, _, _ := strings.Cut(m.Entries[t.Target.Name], ".")
		return name
	}
	return topName(t.Target)
}

func (t *Task) exportName() string { return cmp.Or(t.export, t.Target.Export, t.binding()) }

func (t *Task) runtimeTarget() string {
	if t.Target.Method != "" {
		return t.exportName() + "." + t.Target.Method
	}
	return t.exportName()
}
