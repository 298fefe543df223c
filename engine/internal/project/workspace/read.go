package workspace

// Every byte of a user's file is read here.

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"ripple/engine/internal/base/limit"
	"ripple/engine/internal/base/source"
)

var (
	errTooLarge   = fmt.Errorf("it is larger than %d MiB", limit.FileSize>>20)
	errNotRegular = errors.New("it is not a regular file")
)

// ErrEscapes is the error for a path that would leave the project.
var ErrEscapes = errors.New("it is a link that is absolute or leads out of the project")

// ReadBytes returns the content of a file as it is on the disk now. No path, and
// no link, can lead it out of the project. Its errors do not repeat the path.
func (w *Workspace) ReadBytes(path string) ([]byte, error) {
	file, err := w.open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, withoutPath(err)
	case !info.Mode().IsRegular():
		return nil, errNotRegular
	case info.Size() > limit.FileSize:
		return nil, errTooLarge
	}
	data := make([]byte, info.Size())
	n, err := io.ReadFull(file, data)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) { // it has just shrunk, which its stamp will show
		err = nil
	}
	return data[:n], withoutPath(err)
}

func (w *Workspace) open(path string) (*os.File, error) {
	root, err := os.OpenRoot(w.root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	// Without O_NONBLOCK, opening a named pipe would wait for a writer.
	return root.OpenFile(filepath.FromSlash(path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func withoutPath(err error) error {
	failure, ok := errors.AsType[*fs.PathError](err)
	switch {
	case !ok:
		return err
	case strings.Contains(failure.Err.Error(), "escapes"): // os does not export this error
		return ErrEscapes
	}
	return failure.Err
}

func (w *Workspace) readText(path, encoding string) (*source.Text, error) {
	data, err := w.ReadBytes(path)
	if err != nil {
		return nil, err
	}
	text, err := source.Decode(data, encoding)
	if err == nil {
		w.texts.put(text)
	}
	return text, err
}

// A textCache keeps recently used texts by hash. It saves reads, and lets a
// snapshot give the text that it saw after the file has changed again.
type textCache struct {
	mu           sync.Mutex
	young, aging map[uint64]*source.Text
	size         int // of the young
}

func (c *textCache) get(hash uint64) *source.Text {
	c.mu.Lock()
	young, aging := c.young[hash], c.aging[hash]
	c.mu.Unlock()
	if young == nil && aging != nil {
		c.put(aging)
		return aging
	}
	return young
}

func (c *textCache) put(text *source.Text) {
	const generationSize = 16 << 20
	c.mu.Lock()
	defer c.mu.Unlock()
	c.size += len(text.Content)
	if c.young == nil || c.size > generationSize {
		c.aging = c.young
		c.young = map[uint64]*source.Text{}
		c.size = len(text.Content)
	}
	c.young[text.Hash] = text
}
