package watch

// Work that is done before a round needs it.

import (
	"context"
	"slices"
	"time"

	"xcheck/codegen/dafny/tool"
	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/typescript"
	"xcheck/codegen/workflow/builder"
)

// grace is how long TypeScript and lsc may go on with a save that another has overtaken. To stop them is to
// lose their processes, which take longer than that to start.
const grace = time.Second

// readAhead starts to ask lsc about the saved sources, so that this need not wait for `lsc regen`. The
// round finds the answers in the cache, and meets any fault again itself.
func readAhead(watch, round context.Context, saved []builder.Planned, timeout time.Duration) (wait func()) {
	ctx, cancel := context.WithCancel(watch)
	context.AfterFunc(round, func() { time.AfterFunc(grace, cancel) })
	done := make(chan struct{})
	go func() {
		defer close(done)
		for _, source := range saved {
			if source.Model != "" {
				continue
			}
			if file, err := typescript.Open(ctx, source.Path); err == nil && round.Err() == nil {
				_, _ = lsc.Load(ctx, file, timeout)
			}
		}
	}()
	return func() { <-done }
}

// warmUp starts the tools that the last round has not needed, or has lost. The next says what is wrong with them.
func (w *watcher) warmUp(ctx context.Context, sources []builder.Planned) {
	if len(sources) > 0 {
		_, _ = typescript.Open(ctx, sources[0].Path)
	}
	if at := slices.IndexFunc(sources, func(s builder.Planned) bool { return s.Model == "" }); at >= 0 {
		processes := 1
		if slices.ContainsFunc(sources, w.regenerates) {
			processes++
		}
		_ = lsc.WarmUp(ctx, sources[at].Path, processes)
	}
	_ = tool.WarmUp(ctx)
}
