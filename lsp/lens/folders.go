package lens

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine"
	"ripple/lsp/protocol"
)

// A folder is a workspace folder, as the editor names it.
type folder struct{ URI lsp.DocumentURI }

// folders holds an engine for each workspace folder. The first that can read a file
// answers for it, so two folders of one repository share one index in memory.
type folders struct {
	allow []string

	mu   sync.Mutex
	list []root // replaced, and never changed in place
}

type root struct {
	dir    string
	engine *engine.Engine
}

func (f *folders) add(added []folder) (err error) {
	for _, folder := range added {
		if dir, ok := protocol.Path(folder.URI); ok {
			err = errors.Join(err, f.open(dir))
		}
	}
	return err
}

func (f *folders) open(dir string) error {
	e, err := engine.New(engine.Options{Dir: dir, Allow: f.allow})
	if err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.list = append(slices.Clip(f.list), root{dir, e})
	return nil
}

// remove takes a folder out, and returns its engine to be closed, or nil.
func (f *folders) remove(folder folder) *engine.Engine {
	dir, _ := protocol.Path(folder.URI)
	f.mu.Lock()
	defer f.mu.Unlock()
	i := slices.IndexFunc(f.list, func(r root) bool { return r.dir == dir })
	if i < 0 {
		return nil
	}
	e := f.list[i].engine
	f.list = slices.Concat(f.list[:i], f.list[i+1:])
	return e
}

func (f *folders) roots() []root {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.list
}

func (f *folders) close() (err error) {
	for _, root := range f.roots() {
		err = errors.Join(err, root.engine.Close())
	}
	return err
}

// A file is the lenses of a document, and the engine that they came from.
type file struct {
	engine.Lenses
	engine *engine.Engine // nil if the document is in no project
}

// lenses returns a file's lenses. If the project cannot be read, one lens says why,
// since an editor would drop an error or show it at every keystroke.
func (f *folders) lenses(ctx context.Context, options engine.LensOptions) (file, error) {
	for _, root := range f.roots() {
		lenses, err := root.engine.Lenses(ctx, options)
		if err != nil {
			lenses = engine.Lenses{Root: root.dir, List: []engine.Lens{{Title: "ripple: " + err.Error()}}}
		}
		if lenses.Root != "" {
			return file{lenses, root.engine}, ctx.Err()
		}
	}
	return file{}, nil
}

func (s *server) didChangeFolders(raw json.RawMessage) error {
	var params struct {
		Event struct{ Added, Removed []folder }
	}
	if err := decode(raw, &params); err != nil {
		return err
	}
	for _, folder := range params.Event.Removed {
		if e := s.folders.remove(folder); e != nil {
			s.work.Go(func() { s.warn(e.Close()) })
		}
	}
	defer s.lookNow()
	return s.folders.add(params.Event.Added)
}
