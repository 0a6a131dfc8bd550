// Package parallel spreads work over a bounded number of goroutines.
package parallel

import (
	"context"
	"sync"
)

// Each calls do for the items, starting them in order, at most jobs at a time.
func Each[T any](items []T, jobs int, do func(T)) {
	var group sync.WaitGroup
	slots := make(chan struct{}, max(jobs, 1))
	for _, item := range items {
		slots <- struct{}{}
		group.Go(func() {
			defer func() { <-slots }()
			do(item)
		})
	}
	group.Wait()
}

// Try is Each for work that can fail. The first error ends the context of the rest, and is returned.
func Try[T any](ctx context.Context, items []T, jobs int, do func(context.Context, T) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	Each(items, jobs, func(item T) {
		if ctx.Err() != nil {
			return
		}
		err := do(ctx, item)
		if err != nil {
			cancel(err)
		}
	})
	return context.Cause(ctx)
}
