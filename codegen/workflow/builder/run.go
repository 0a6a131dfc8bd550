package builder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"xcheck/driver/host/config"
	"xcheck/driver/host/parallel"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/stored"
)

// Run builds the harness, or with Options.Check compares it with what a build would write. A source
// that fails is no error: the Summary holds its obstacle.
func Run(ctx context.Context, options Options) (Summary, error) {
	b, err := newBuilder(options)
	if err != nil {
		return Summary{}, err
	}
	unlock, err := schedule.LockHarness(ctx, b.disk.root)
	if err != nil {
		return Summary{}, err
	}
	defer unlock()

	if err := b.disk.refuseForeignFolder(); err != nil {
		return Summary{}, err
	}
	plan, err := b.plan()
	if err != nil {
		return Summary{}, err
	}
	if err := b.settle("", b.disk.wantedModuleFiles(), nil); err != nil {
		return Summary{}, err
	}
	if err := b.buildAll(ctx, plan.units); err != nil {
		return Summary{}, err
	}
	for _, gone := range plan.vanished {
		if err := b.settle(gone.folder, nil, gone.owned()); err != nil {
			return Summary{}, err
		}
		if !b.Check {
			b.summary.Removed = append(b.summary.Removed, gone.folder)
		}
	}
	b.summary.Sources = append(b.summary.Sources, plan.damaged...)
	slices.SortFunc(b.summary.Sources, func(x, y Source) int { return cmp.Compare(x.Source, y.Source) })
	slices.SortFunc(b.summary.Differences, func(x, y Difference) int { return cmp.Compare(x.Path, y.Path) })
	if b.Only != "" && !slices.ContainsFunc(b.summary.Sources, func(s Source) bool { return s.Obstacle != nil || len(s.Targets) > 0 }) {
		return b.summary, fmt.Errorf("no model has a function named %s", b.Only)
	}
	return b.summary, nil
}

type builder struct {
	Options
	disk   disk
	reader stored.Reader

	mutex   sync.Mutex // guards summary
	summary Summary
}

func newBuilder(options Options) (*builder, error) {
	harness, err := filepath.Abs(options.Harness)
	options.Config = cmp.Or(options.Config, new(config.Config))
	return &builder{Options: options, disk: disk{harness}}, err
}

func (b *builder) buildAll(ctx context.Context, units []*unit) error {
	return parallel.Try(ctx, units, cmp.Or(b.Jobs, runtime.GOMAXPROCS(0)), func(ctx context.Context, u *unit) error {
		source, err := b.build(ctx, u)
		if err == nil {
			b.record(source, len(units))
		}
		return err
	})
}

func (b *builder) record(source Source, total int) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.summary.Sources = append(b.summary.Sources, source)
	if b.Progress != nil {
		b.Progress(len(b.summary.Sources), total, source.Source)
	}
}

// settle makes a folder hold the files and none of the others that it owned. With Check it only
// notes what that would change.
func (b *builder) settle(folder string, files map[string][]byte, owned []string) error {
	differences := b.disk.compare(folder, files, owned)
	if !b.Check {
		return b.disk.apply(folder, files, differences)
	}
	b.note(folder, differences...)
	return nil
}

func (b *builder) note(folder string, differences ...Difference) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, d := range differences {
		b.summary.Differences = append(b.summary.Differences, Difference{filepath.ToSlash(filepath.Join(folder, d.Path)), d.Change})
	}
}

var errNoSources = errors.New("found no LemmaScript source: name a file, or a directory whose files have //@ annotations or a .dfy")
