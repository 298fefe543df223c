// Package parallel does many small pieces of work at once.
package parallel

import (
	"context"

	"golang.org/x/sync/errgroup"

	"ripple/engine/internal/base/bug"
)

// Each does some work for each number below n, with a few in flight at a time. It returns the first error.
func Each(ctx context.Context, n, inFlight int, work func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	next := make(chan int, n)
	for i := range n {
		next <- i
	}
	close(next)
	for range min(n, inFlight) {
		group.Go(func() (err error) {
			defer bug.Recover(&err)
			for i := range next {
				if err := work(ctx, i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
