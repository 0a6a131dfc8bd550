// Package watch builds and checks a project again on each save.
//
// A round has two steps. The first builds without verifying, into a harness of its own in the user
// cache, and checks the targets that the save has changed. The second is an ordinary build of the
// project's harness, and so proves the model. A save during a round ends it and starts the next.
package watch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"xcheck/codegen/workflow/builder"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/config"
	"xcheck/driver/host/schedule"
)

// quiet is how long after a change a round starts, since an editor may save in several steps.
const quiet = 50 * time.Millisecond

// Options say what to watch, and where the news goes. The functions are never called at once.
type Options struct {
	Build builder.Options
	// Run returns the settings of a round, so that a change to xcheck.toml takes effect.
	Run func() (schedule.Options, error)
	// Regen lets lsc bring a .dfy up to date with its source.
	Regen bool

	Checked func(*report.Run)
	Proved  func(builder.Summary)
	Failed  func(error)
	// Idle is called after each round, with the number of verdicts that were reused.
	Idle func(reused int)
}

type watcher struct {
	Options
	draft  string // the harness that is not verified
	events *fsnotify.Watcher
	// hashes holds the watched files as the last round saw them.
	hashes map[string]string
}

// Run watches until the context ends.
func Run(ctx context.Context, o Options) error {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer events.Close()
	dir, err := cache.Dir("harnesses", cache.Key("watch", report.Relative("/", filepath.Join(o.Build.Harness, "go.mod"))))
	if err != nil {
		return err
	}
	w := &watcher{Options: o, draft: filepath.Join(dir, schedule.DefaultHarness), events: events, hashes: map[string]string{}}
	for first := true; ctx.Err() == nil; first = false {
		sources, err := builder.Sources(o.Build)
		if err != nil && first {
			return err
		}
		if err == nil {
			err = w.prepare(ctx, sources)
		}
		round, stop := context.WithCancel(ctx)
		inputs, done := make(chan []string, len(sources)+1), make(chan struct{})
		go func() {
			defer close(done)
			w.report(round, cmp.Or(err, w.round(round, sources, inputs, func() { w.startLscAhead(ctx, sources) })))
		}()
		err = w.awaitChange(ctx, inputs)
		stop()
		<-done
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *watcher) report(round context.Context, err error) {
	if err != nil && round.Err() == nil {
		w.Failed(err)
		w.Idle(0)
	}
}

// prepare regenerates the models of the sources that have changed, and notes how the files then stand.
func (w *watcher) prepare(ctx context.Context, sources []builder.Planned) error {
	var failures []error
	for _, source := range sources {
		hash, _ := manifest.HashFile(source.Path)
		if w.Regen && source.Model == "" && hash != w.hashes[source.Path] {
			failures = append(failures, regenerate(ctx, source.Path, w.Build.LscTimeout))
		}
	}
	paths := slices.Collect(maps.Keys(w.hashes))
	settings, err := w.Run()
	if err == nil {
		paths = append(paths, cmp.Or(settings.Config.Path, config.FileName))
	}
	for _, source := range sources {
		paths = append(paths, source.Path, source.ModelPath())
	}
	clear(w.hashes)
	return errors.Join(append(failures, w.add(paths))...)
}

// add starts to watch some files. It watches their folders, since editors replace a file to save it.
func (w *watcher) add(paths []string) error {
	for _, path := range paths {
		path, _ = filepath.Abs(path)
		_, known := w.hashes[path]
		if known {
			continue
		}
		w.hashes[path], _ = manifest.HashFile(path)
		err := w.events.Add(filepath.Dir(path))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// awaitChange returns when a watched file has new content, or the context ends.
func (w *watcher) awaitChange(ctx context.Context, inputs <-chan []string) error {
	var settled <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return nil
		case err := <-w.events.Errors:
			return err
		case paths := <-inputs:
			if err := w.add(paths); err != nil {
				return err
			}
		case event := <-w.events.Events:
			_, watched := w.hashes[event.Name]
			if watched {
				settled = time.After(quiet)
			}
		case <-settled:
			for path, was := range w.hashes {
				hash, _ := manifest.HashFile(path)
				if hash != was {
					return nil
				}
			}
		}
	}
}
