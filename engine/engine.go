package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"ripple/engine/internal/analyze/indexer"
	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/answer/redact"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/builtin"
	"ripple/engine/internal/project/settings"
	"ripple/engine/internal/project/workspace"
)

// An Engine answers questions about the projects that its options allow. It keeps
// their indexes fresh by itself, and is safe for concurrent use.
type Engine struct {
	fence      *workspace.Fence
	languages  *lang.Set
	noCaptures bool

	mu       sync.Mutex
	projects map[string]*project // by root; nil once closed

	// Work that outlasts a request ends with life.
	life          context.Context
	end           context.CancelFunc
	background    sync.WaitGroup
	verifications sync.Map // by verificationKey
}

// A project is an open indexer, and who is using it.
type project struct {
	*indexer.Indexer
	users int
	idle  *time.Timer
}

// maxIdle is how long a project that no one asks about stays in memory.
const maxIdle = 30 * time.Minute

// New returns an engine. Until it is asked a question, it reads nothing but the
// languages that the user's settings define.
func New(options Options) (*Engine, error) {
	fence, err := workspace.NewFence(options.Dir, options.Allow)
	if err != nil {
		return nil, err
	}
	user, _ := settings.LoadUser(builtin.Languages()) // each question reports what is wrong with them
	e := &Engine{
		fence: fence, languages: builtin.Languages(user.Languages...),
		noCaptures: options.NoCaptures, projects: map[string]*project{},
	}
	e.life, e.end = context.WithCancel(context.Background())
	return e, nil
}

// Close stops any indexing, keeps what it had done, and ends the language servers.
func (e *Engine) Close() error {
	e.mu.Lock()
	projects := e.projects
	e.projects = nil
	e.mu.Unlock()
	e.end()

	var err error
	for _, p := range projects {
		p.idle.Stop()
		err = errors.Join(err, p.Close())
	}
	e.background.Wait()
	return err
}

// Root returns the absolute path of the project around a folder, or for "" that of
// the default project.
func (e *Engine) Root(folder string) (string, error) { return e.fence.Root(folder) }

// SetRoots puts the projects around some absolute folders in the place of that around
// [Options.Dir], as when an editor opens others. The home folder and those above it are passed over.
func (e *Engine) SetRoots(folders []string) { e.fence.Open(folders) }

// open returns the indexer of a request's project, and a function to call when done.
func (e *Engine) open(request Request) (_ *indexer.Indexer, release func(), err error) {
	if request.Wait < 0 || request.Ceiling < 0 {
		return nil, nil, usage("the time to wait and the ceiling cannot be negative")
	}
	root, err := e.fence.Root(request.Repo)
	if err != nil {
		return nil, nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.projects == nil {
		return nil, nil, errors.New("the engine is closed")
	}
	p := e.projects[root]
	if p == nil {
		ix, err := indexer.New(root, e.languages)
		if err != nil {
			return nil, nil, err
		}
		p = &project{Indexer: ix}
		p.idle = time.AfterFunc(maxIdle, func() { e.drop(root, p) })
		e.projects[root] = p
	}
	p.users++
	return p.Indexer, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		p.users--
		if e.projects != nil {
			p.idle.Reset(maxIdle)
		}
	}, nil
}

func (e *Engine) drop(root string, p *project) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if p.users == 0 && e.projects[root] == p {
		delete(e.projects, root)
		e.background.Go(func() { _ = p.Close() }) // no one is left to tell
	}
}

// A query is one attempt to answer a request from a fresh view.
type query struct {
	*indexer.Indexer
	view *indexed.View
	wait indexer.Wait
	from string

	takesWords bool // any word that the project holds may be asked about
}

// from returns From with no links in it. If it is gone, only the root is left to try.
func (r Request) from() string {
	if dir, err := filepath.EvalSymlinks(r.From); err == nil && filepath.IsAbs(dir) {
		return dir
	}
	return ""
}

// wait returns how the request waits from now on, with the names to analyse first.
func (r Request) wait(names []string) indexer.Wait {
	wait := indexer.Wait{Names: names}
	if r.Wait > 0 {
		wait.Deadline = time.Now().Add(r.Wait)
	}
	if r.Progress != nil {
		wait.Progress = func(message string, done, total int) { r.Progress(Progress{message, done, total}) }
	}
	return wait
}

// ask runs answer on the project's files as they are now. If a file changes or the
// stored index proves damaged meanwhile, it starts again. The names are analysed first.
func (e *Engine) ask(
	ctx context.Context, request Request, names []string, answer func(*query) (Answer, error),
) (Answer, error) {
	const maxAttempts = 10
	ix, release, err := e.open(request)
	if err != nil {
		return Answer{}, err
	}
	defer release()

	defer request.silenceProgress()()
	q := &query{Indexer: ix, wait: request.wait(names), from: request.from()}
	for range maxAttempts {
		if q.view, err = q.Present(ctx, q.wait); err != nil {
			return Answer{}, err
		}
		a, err := stoppable(ctx, func() (Answer, error) { return answer(q) })
		if ctx.Err() != nil {
			return Answer{}, ctx.Err()
		}
		if !ix.Repair() && q.view.Graph.Err() == nil && !errors.Is(err, indexed.ErrMoved) {
			return masked(a), err
		}
	}
	return Answer{}, errors.New("the files kept changing while they were being read: ask again")
}

// askOfSource is like ask, but fails where there is nothing to ask about, as when ripple is run in the wrong folder.
func (e *Engine) askOfSource(
	ctx context.Context, request Request, names []string, answer func(*query) (Answer, error),
) (Answer, error) {
	return e.ask(ctx, request, names, func(q *query) (Answer, error) {
		if q.view.Graph.Len() == 0 && coverage.Of(q.view).Complete {
			if _, err := q.Workspace.Git(false); err != nil {
				const advice = "run ripple in a project, or name one with --repo DIR"
				return Answer{}, fmt.Errorf("%w, and holds no source: %s", err, advice)
			}
		}
		return answer(q)
	})
}

// masked is the door through which every answer leaves. Code has been masked before
// it was cut and counted; this catches a secret in a name, a path or a message.
func masked(a Answer) Answer {
	a.Text, _ = redact.Mask(a.Text)
	return a
}

func usage(format string, args ...any) error { return &UsageError{fmt.Sprintf(format, args...)} }
