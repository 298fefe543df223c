package indexed

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"ripple/engine/internal/answer/redact"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/project/workspace"
	"ripple/index"
)

// Code is a file's text as it may be shown.
type Code struct {
	*source.Text
	Masked []int // the lines in which a secret was masked

	// Plain is the text before masking, to which the facts' offsets refer.
	Plain *source.Text
}

// ErrMoved is wrapped by the error for a file that has changed since a view was
// taken. The query should be run again.
var ErrMoved = errors.New("changed while it was being read")

// Mask returns a file's text as it may be shown.
func Mask(snapshot *workspace.Snapshot, path string, text *source.Text) *Code {
	isSource := snapshot.Languages.IsSource(path) || snapshot.Languages.IsScript(text.Content)
	isTracked := func() bool { return snapshot.Tracked(path) }
	code := &Code{Text: text, Plain: text}
	if masked, lines := redact.MaskFile(path, text.Content, isSource, isTracked); len(lines) > 0 {
		code.Text = source.New(masked)
		code.Masked = lines
	}
	return code
}

// Warning returns what an answer must say if it shows this file, which is most often nothing.
func (c *Code) Warning() string {
	if c.Plain.Lossy {
		return source.LossyNote
	}
	return ""
}

// codeCache holds the files that a view has shown.
type codeCache struct {
	mu    sync.Mutex
	files map[string]*Code
	size  int
}

// Code returns a source or configuration file, exactly as the snapshot saw it.
func (v *View) Code(path string) (*Code, error) {
	const maxSize = 32 << 20
	c := Derive(v, func(*View) *codeCache { return new(codeCache) })
	c.mu.Lock()
	defer c.mu.Unlock()
	if code := c.files[path]; code != nil {
		return code, nil
	}
	text, err := v.Snapshot.Read(path)
	hash, isHashed := v.Snapshot.Hash(path)
	if err != nil || isHashed && text.Hash != hash {
		return nil, fmt.Errorf("%s %w", path, ErrMoved)
	}
	c.size += len(text.Content)
	if c.files == nil || c.size > maxSize {
		c.files = map[string]*Code{}
		c.size = len(text.Content)
	}
	c.files[path] = Mask(v.Snapshot, path, text)
	return c.files[path], nil
}

// CodeOf returns the file of a symbol. It reports false if the file's facts are
// pending and were drawn from another text, so that their lines cannot be trusted.
func (v *View) CodeOf(id index.ID) (_ *Code, ok bool, err error) {
	file := v.Graph.Info(id)
	if hash, _ := v.Snapshot.Hash(file.Path); hash != file.Hash {
		return nil, false, nil
	}
	code, err := v.Code(file.Path)
	return code, err == nil, err
}

// A Reader gives a view's indexed files by path, and keeps the first failure to read one.
type Reader struct {
	View *View
	Err  error
}

// Code returns a file as it may be shown, if its facts are for that very text.
func (r *Reader) Code(path string) (*Code, bool) {
	file, _ := r.View.Graph.Lookup(index.Ref{Path: path})
	code, ok, err := r.View.CodeOf(file)
	r.Err = cmp.Or(r.Err, err)
	return code, ok
}

// Plain is like Code, but returns the text before masking.
func (r *Reader) Plain(path string) (string, bool) {
	if code, ok := r.Code(path); ok {
		return code.Plain.Content, true
	}
	return "", false
}
