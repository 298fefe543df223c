package hosts

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write merges the server into a file, in one step or not at all, and reports
// whether that changed it.
func (h Host) Write(file string, s Server) (changed bool, err error) {
	if _, err := os.Lstat(file); err == nil { // A link, as into a folder of dotfiles, stays one.
		if file, err = filepath.EvalSymlinks(file); err != nil {
			return false, err
		}
	}
	old, mode, err := read(file)
	if err != nil {
		return false, err
	}
	merged, err := h.merge(old, s)
	if err != nil || bytes.Equal(old, merged) {
		return false, err
	}
	if mode&0o200 == 0 {
		return false, errors.New("it is read-only")
	}
	return true, replace(file, old, merged, mode)
}

// read returns a file's content and mode. A missing file is empty and private.
func read(file string) ([]byte, fs.FileMode, error) {
	info, err := os.Stat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, 0o600, nil
	case err != nil:
		return nil, 0, err
	case !info.Mode().IsRegular():
		return nil, 0, errors.New("it is not a regular file")
	}
	data, err := os.ReadFile(file)
	return data, info.Mode().Perm(), err
}

func replace(file string, old, merged []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(file), ".ripple-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(merged)
	if err := errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	if now, _, err := read(file); err != nil || !bytes.Equal(now, old) {
		return cmp.Or(err, errors.New("another program has just changed it"))
	}
	return os.Rename(temp.Name(), file)
}
