// Package watch builds and checks a project again on each save.
//
// A round has two steps. The first builds without verifying, into a harness of its own in the user
// cache, and checks the targets that the save has changed. Meanwhile the prover gives provisional
// answers on them. The second is an ordinary build of the project's harness, and so proves the model.
// A save during a round ends it and starts the next.
package watch

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"xcheck/codegen/source/lsc"
	"xcheck/codegen/workflow/builder"
	"xcheck/driver/data/report"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/config"
	"xcheck/driver/host/render"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/stored"
)

// The watcher looks at the files themselves. Unlike the system's notifications, that has no limit on
// folders, outlives a folder that is replaced, and works on mounted ones.
const (
	// glance is the time between looks at the known files.
	glance = 25 * time.Millisecond
	// A search for new sources is followed by a pause of searchPause, or of searchShare times its
	// own length in a project so large that this is longer.
	searchPause = 300 * time.Millisecond
	searchShare = 30
)

// Options say what to watch, and where the news goes. The functions are never called at once.
type Options struct {
	// Settings returns those of a round, so that a change to xcheck.toml takes effect.
	Settings func() (builder.Options, schedule.Options, error)
	// Regen lets lsc bring a .dfy up to date with its source.
	Regen bool

	// A round calls Started, then Checked with each batch of new verdicts, and last Ended or Failed.
	// Foreseen, if it is set, hears of some functions before Checked does.
	Started  func()
	Foreseen func(render.Provisional)
	Checked  func(*report.Run)
	Ended    func(built builder.Summary, all *report.Run)
	Failed   func(error)
}

type watcher struct {
	Options
	draft string              // the harness that is not verified
	files files               // as the last round saw them
	seen  map[string]versions // by source, as the prover last saw them
}

// project is what a round works on.
type project struct {
	build   builder.Options
	run     schedule.Options
	sources []builder.Planned
	saved   []builder.Planned // as takeStock returns them
}

func (w *watcher) survey() (p project, err error) {
	p.build, p.run, err = w.Settings()
	if err == nil {
		p.sources, err = builder.Sources(p.build)
	}
	return p, err
}

func (p project) paths() (paths []string) {
	for _, source := range p.sources {
		paths = append(paths, source.Path)
	}
	slices.Sort(paths)
	return paths
}

// Run watches until the context ends. Only a fault at the start ends it sooner.
func Run(ctx context.Context, o Options) error {
	w := &watcher{Options: o, files: files{}, seen: map[string]versions{}}
	p, err := w.survey()
	if err != nil {
		return err
	}
	dir, err := cache.Dir("harnesses", cache.Key("watch", report.Relative("/", filepath.Join(p.build.Harness, "go.mod"))))
	if err != nil {
		return err
	}
	w.draft = filepath.Join(dir, stored.DefaultHarness)
	for ; ctx.Err() == nil; p, err = w.survey() {
		round, stop := context.WithCancel(ctx)
		saved, unknown := w.takeStock(p)
		p.saved = saved
		awaitReading := readAhead(ctx, round, saved, p.build.LscTimeout)
		fault := errors.Join(err, w.regenerate(ctx, slices.Concat(saved, unknown)))
		inputs, done := make(chan []string, 2), make(chan struct{})
		go func() {
			defer close(done)
			w.Started()
			awaitReading()
			if err == nil { // a model that could not be regenerated shows as stale, and stops no other
				fault = errors.Join(fault, w.round(round, p, inputs))
			}
			if fault != nil && round.Err() == nil {
				w.Failed(fault)
			}
			w.warmUp(round, p.sources)
		}()
		w.awaitChange(ctx, p, err, inputs)
		stop()
		<-done
	}
	return nil
}

// takeStock notes how the files stand. It returns the sources that have been saved since the last round,
// and those that it had not seen.
func (w *watcher) takeStock(p project) (saved, unknown []builder.Planned) {
	paths := []string{config.FileName}
	if p.run.Config != nil {
		paths[0] = cmp.Or(p.run.Config.Path, config.FileName)
	}
	before := maps.Clone(w.files)
	w.files.renew()
	for _, source := range p.sources {
		switch {
		case before[source.Path] == nil:
			unknown = append(unknown, source)
		case before[source.Path].hash != w.files[source.Path].hash:
			saved = append(saved, source)
		}
		paths = append(paths, source.Path, source.ModelPath())
	}
	w.files.add(paths)
	return saved, unknown
}

// regenerate brings the models of some sources up to date, if that is wanted. It notes anew only those models,
// so a source that is saved meanwhile starts another round.
func (w *watcher) regenerate(ctx context.Context, sources []builder.Planned) (err error) {
	for _, source := range sources {
		if w.regenerates(source) {
			err = errors.Join(err, lsc.Regen(ctx, source.Path))
			w.files[source.ModelPath()] = snapshot(source.ModelPath())
		}
	}
	return err
}

func (w *watcher) regenerates(source builder.Planned) bool {
	_, absent := os.Stat(source.ModelPath()) // the model is then generated into the harness
	return w.Regen && source.Model == "" && absent == nil
}

// awaitChange returns when a watched file has new content, the inventory has changed, or the context ends.
func (w *watcher) awaitChange(ctx context.Context, p project, fault error, inputs <-chan []string) {
	glances, search := time.NewTicker(glance), time.After(searchPause)
	defer glances.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case paths := <-inputs:
			w.files.add(paths)
		case <-glances.C:
			if w.files.haveChanged() {
				return
			}
		case <-search:
			started := time.Now()
			now, err := w.survey()
			if (err == nil) != (fault == nil) || !slices.Equal(now.paths(), p.paths()) {
				return
			}
			search = time.After(max(searchPause, searchShare*time.Since(started)))
		}
	}
}
