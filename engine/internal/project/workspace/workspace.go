// Package workspace is the one door to a user's files. It decides which folders
// may be named, lists the files that git does not ignore, reads them within
// limits, and notices when they change.
//
// A file is known to be unchanged by its stamp, and the list of files by the stamps
// of the folders, so an unchanged project costs no read and no process.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"ripple/engine/internal/base/cache"
	"ripple/engine/internal/base/stamp"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/project/git"
	"ripple/engine/internal/project/settings"
)

// A Workspace is one project's files over time. It is safe for concurrent use.
type Workspace struct {
	root               string
	cacheDir           string
	languages          *lang.Set
	installed, markers []string // see [lang.Set.Installed]
	vendored           []string // the names of folders that hold others' code, in any language
	texts              textCache

	mu          sync.Mutex
	state       state
	snapshot    *Snapshot
	watcher     *watcher  // nil until a second snapshot shows that the process will stay
	unchangedAt time.Time // when a scan under the watcher last found all stable
}

// state is what one scan leaves for the next.
type state struct {
	encoding  string // the setting with which the entries were read
	entries   []Entry
	omissions []Omission
	folders   []mark // relative to the project
	rules     []mark // absolute
}

// A mark is the stamp of a path, or zero if the path must be looked at again.
type mark struct {
	path  string
	stamp uint64
}

// New returns the workspace of the project at root. It keeps notes in cacheDir.
func New(root, cacheDir string, languages *lang.Set) *Workspace {
	w := &Workspace{root: root, cacheDir: cacheDir, languages: languages}
	w.installed, w.markers = languages.Installed()
	for _, l := range languages.All() {
		w.vendored = append(w.vendored, l.Info().Libraries.Vendored...)
	}
	return w
}

// Root returns the absolute path of the project.
func (w *Workspace) Root() string { return w.root }

// Git returns the project's repository.
func (w *Workspace) Git(trusted bool) (git.Repo, error) {
	if _, ok := git.Top(w.root); !ok {
		return git.Repo{}, fmt.Errorf("%s is not a git repository", w.root)
	}
	return git.Repo{Dir: w.root, Trusted: trusted}, nil
}

// Close releases the watcher.
func (w *Workspace) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.watcher.close()
	w.watcher = nil
	w.unchangedAt = time.Time{}
}

// rescanAfter bounds the trust in a watcher, which is not told of a write through
// a hard link from elsewhere, or to the target of a symbolic link in an ignored folder.
const rescanAfter = 2 * time.Second

// Snapshot returns the files as they are now. While nothing changes, it returns
// the same value.
func (w *Workspace) Snapshot(ctx context.Context) (*Snapshot, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.watcher.quiet() && time.Since(w.unchangedAt) < rescanAfter && unchanged("", w.state.rules) {
		return w.snapshot, nil
	}
	w.unchangedAt = time.Time{}

	if w.snapshot == nil {
		w.state = loadState(w.stateFile(), w.languages.Key())
	} else if w.watcher == nil {
		w.watcher = newWatcher(w.root)
	}
	began := time.Now()
	watched := w.watcher.watch(w.root, w.state.folders)
	changed, err := w.scan(ctx, began)
	if err != nil {
		return nil, err
	}
	if !changed && watched && w.state.stable() {
		w.unchangedAt = began
	}
	return w.snapshot, nil
}

// Settled reports whether the next snapshot will take the shortest way that this system has:
// no stamp is too recent to trust and, if there is a watcher, its silence will do.
func (w *Workspace) Settled() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.watcher == nil || !w.state.stable() {
		return false
	}
	return !w.unchangedAt.IsZero() || !w.watcher.watch(w.root, w.state.folders)
}

// scan brings the state and the snapshot up to date, and reports whether that
// took more than a look at the stamps.
func (w *Workspace) scan(ctx context.Context, began time.Time) (changed bool, err error) {
	if _, err := os.Stat(w.root); err != nil {
		return false, fmt.Errorf("the project's folder is gone: %w", err)
	}
	next := w.state
	var read []int
	next.entries, read = w.refresh(ctx, next.entries, next.encoding, began)
	relist := len(next.folders) == 0 || !unchanged(w.root, next.folders) || !unchanged("", next.rules) ||
		slices.ContainsFunc(read, func(i int) bool { return next.entries[i].Role == Config })
	changed = relist || len(read) > 0
	if !changed && w.snapshot != nil {
		return false, ctx.Err()
	}

	project, err := w.Settings()
	if project.Encoding != next.encoding {
		next.entries, relist, changed = nil, true, true // any file's text may differ
	}
	if err == nil && relist {
		next, err = w.relist(ctx, next.entries, project, began)
	}
	if err = errors.Join(err, ctx.Err()); err != nil {
		return false, err
	}
	equalButForStamp := func(a, b Entry) bool {
		a.stamp = b.stamp
		return a == b
	}
	isCurrent := w.snapshot != nil &&
		slices.EqualFunc(w.snapshot.Entries, next.entries, equalButForStamp) &&
		slices.Equal(w.snapshot.Omissions, next.omissions) &&
		reflect.DeepEqual(w.snapshot.Settings, project)
	if !isCurrent {
		w.snapshot = w.newSnapshot(next.entries, next.omissions, project)
	}
	w.state = next
	if changed {
		saveState(w.stateFile(), w.languages.Key(), next)
		_ = cache.Touch(w.cacheDir, w.root) // or else the notes stay until they are idle
	}
	return changed, nil
}

// Settings reads the project's settings as they are now.
func (w *Workspace) Settings() (settings.Project, error) {
	text, err := w.readText(settings.ProjectFile, "")
	if errors.Is(err, fs.ErrNotExist) {
		return settings.Project{}, nil
	} else if err != nil {
		return settings.Project{}, fmt.Errorf("cannot read %s: %w", settings.ProjectFile, err)
	}
	return settings.LoadProject(text.Content)
}

// relist lists the project again, and keeps what is known of the old entries.
func (w *Workspace) relist(ctx context.Context, old []Entry, project settings.Project, began time.Time) (state, error) {
	l, err := w.list(ctx)
	if err != nil {
		return state{}, err
	}
	// The settings count even if git ignores them, and then they are no entry.
	if _, listed := slices.BinarySearch(l.files, settings.ProjectFile); !listed {
		l.rules = append(l.rules, filepath.Join(w.root, settings.ProjectFile))
	}
	next := state{omissions: l.omissions, folders: marks(w.root, l.folders, began), rules: marks("", l.rules, began)}
	next.encoding = project.Encoding
	next.entries = make([]Entry, len(l.files))
	for i, file := range l.files {
		next.entries[i] = w.newEntry(file, project)
	}
	w.leaveOutStrays(next.entries)
	for i, file := range l.files {
		if j, ok := search(old, file); ok && old[j].isReadAs(next.entries[i]) {
			next.entries[i] = old[j]
		}
	}
	next.entries, _ = w.refresh(ctx, next.entries, next.encoding, began)
	return next, nil
}

// refresh reads the files whose stamps have changed. It returns their indexes, and
// the entries, which it copies before it changes any.
func (w *Workspace) refresh(
	ctx context.Context, entries []Entry, encoding string, began time.Time,
) (_ []Entry, read []int) {
	var mu sync.Mutex
	fresh := map[int]Entry{}
	inParallel(len(entries), func(i int) {
		e := entries[i]
		if !e.watched() || ctx.Err() != nil {
			return
		}
		now := stamp.Of(w.root + string(filepath.Separator) + e.Path)
		if now.Sum() == e.stamp {
			return
		}
		e = w.readEntry(e, encoding)
		e.stamp = stableSum(now, began)
		mu.Lock()
		defer mu.Unlock()
		fresh[i] = e
	})
	if len(fresh) > 0 {
		entries = slices.Clone(entries)
	}
	for i, e := range fresh {
		entries[i] = e
		read = append(read, i)
	}
	return entries, read
}

func stableSum(s stamp.Stamp, began time.Time) uint64 {
	if !s.StableAt(began) {
		return 0
	}
	return s.Sum()
}

func (s *state) stable() bool {
	unstable := func(m mark) bool { return m.stamp == 0 }
	return !slices.ContainsFunc(s.folders, unstable) && !slices.ContainsFunc(s.rules, unstable) &&
		!slices.ContainsFunc(s.entries, func(e Entry) bool { return e.watched() && e.stamp == 0 })
}

func marks(base string, paths []string, began time.Time) []mark {
	all := make([]mark, len(paths))
	for i, path := range paths {
		all[i] = mark{path, stableSum(stamp.Of(filepath.Join(base, path)), began)}
	}
	return all
}

func unchanged(base string, marks []mark) bool {
	var changed atomic.Bool
	inParallel(len(marks), func(i int) {
		if !changed.Load() && stamp.Of(filepath.Join(base, marks[i].path)).Sum() != marks[i].stamp {
			changed.Store(true)
		}
	})
	return !changed.Load()
}

// inParallel calls work for each number below n, on all cores if n is large.
func inParallel(n int, work func(int)) {
	const batch = 64
	var next atomic.Int64
	worker := func() {
		for start := int(next.Add(batch)) - batch; start < n; start = int(next.Add(batch)) - batch {
			for i := start; i < min(start+batch, n); i++ {
				work(i)
			}
		}
	}
	var wg sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n/batch) - 1 {
		wg.Go(worker)
	}
	worker()
	wg.Wait()
}
