package engine

import (
	"context"
	"errors"
	"sync"

	"ripple/engine/internal/answer/redact"
	"ripple/engine/internal/base/bug"
)

// Bug returns an error of one line for the value of recover. It must be called by the deferred function.
func Bug(cause any) error {
	text, _ := redact.Mask(bug.Describe(cause).Error())
	return errors.New(text)
}

// stoppable returns what work does, or else an error as soon as the context is done. The work
// then runs out by itself, as that on a graph takes about linear time and changes nothing.
func stoppable(ctx context.Context, work func() (Answer, error)) (Answer, error) {
	var answer Answer
	ended := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				ended <- Bug(cause)
			}
		}()
		var err error
		answer, err = work()
		ended <- err
	}()
	select {
	case <-ctx.Done():
		return Answer{}, ctx.Err()
	case err := <-ended:
		return answer, err
	}
}

// silenceProgress returns a function after which work that runs on reports no more progress.
func (r *Request) silenceProgress() (silence func()) {
	var mu sync.Mutex
	report := r.Progress
	if report != nil {
		r.Progress = func(p Progress) {
			mu.Lock()
			defer mu.Unlock()
			report(p)
		}
	}
	return func() {
		mu.Lock()
		defer mu.Unlock()
		report = func(Progress) {}
	}
}
