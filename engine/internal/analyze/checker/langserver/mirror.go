package langserver

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/gofrs/flock"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/base/home"
	"ripple/engine/internal/base/stamp"
	"ripple/engine/internal/lang"
)

// A mirror is the copy of a tree's source that a server reads, in the cache.
//
// With it the server sees exactly the tree, even one that is not on the disk,
// and none of the edits made while it works. Whatever it writes stays out of the
// repository, and it reads no settings but those that the language's setup passes on.
type mirror struct {
	root    string
	lock    *flock.Flock
	folders map[string]bool // those that exist, relative to the root

	written map[string][]string    // the files of each folder
	stamps  map[string]stamp.Stamp // of the folders, when their files were last seen
}

// Symlink makes a link. Tests replace it, to stand for a system that has none.
var Symlink = os.Symlink

func mirrorsFolder() (string, error) {
	cache, err := home.Cache()
	return filepath.Join(cache, "mirrors"), err
}

// newMirror takes an empty folder. Its path is the same each time if it can be,
// since servers key their own caches by path.
func newMirror(name string) (*mirror, error) {
	dir, err := mirrorsFolder()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	// While this is held, no other process takes or sweeps a mirror.
	turn := flock.New(dir + ".lock")
	if err := turn.Lock(); err != nil {
		return nil, err
	}
	defer turn.Close()
	sweepMirrors(dir)
	for slot := 0; ; slot++ {
		root := filepath.Join(dir, fmt.Sprintf("%08x-%d", uint32(xxhash.Sum64String(name)), slot))
		m := &mirror{
			root: root, lock: flock.New(root + ".lock"),
			folders: map[string]bool{}, written: map[string][]string{}, stamps: map[string]stamp.Stamp{},
		}
		if free, err := m.lock.TryLock(); err != nil {
			return nil, err
		} else if !free {
			continue
		}
		if err := errors.Join(m.clear(), os.Mkdir(m.scratch(), 0o700)); err != nil {
			return nil, errors.Join(err, m.lock.Close())
		}
		return m, nil
	}
}

// Sweep removes the copies of source that were left by processes that were killed.
func Sweep() error {
	dir, err := mirrorsFolder()
	if err != nil {
		return err
	}
	turn := flock.New(dir + ".lock")
	if turn.Lock() == nil { // or else there is no cache
		sweepMirrors(dir)
	}
	return turn.Close()
}

// sweepMirrors removes what processes that are gone left behind.
func sweepMirrors(dir string) {
	entries, _ := os.ReadDir(dir) // sweeping is best effort
	for _, entry := range entries {
		if root, ok := strings.CutSuffix(filepath.Join(dir, entry.Name()), ".lock"); ok {
			m := mirror{root: root, lock: flock.New(root + ".lock")}
			if free, _ := m.lock.TryLock(); free && m.remove() == nil {
				_ = os.Remove(m.lock.Path())
			}
		}
	}
}

// scratch returns the folder that the server runs in, and may fill.
func (m *mirror) scratch() string { return m.root + ".scratch" }

func (m *mirror) clear() error { return errors.Join(os.RemoveAll(m.root), os.RemoveAll(m.scratch())) }

func (m *mirror) remove() error { return errors.Join(m.clear(), m.lock.Close()) }

func (m *mirror) abs(file string) string { return filepath.Join(m.root, filepath.FromSlash(file)) }

func (m *mirror) makeFolderOf(file string) error {
	dir := path.Dir(file)
	if m.folders[dir] {
		return nil
	}
	for parent := dir; !m.folders[parent]; parent = path.Dir(parent) {
		m.folders[parent] = true
	}
	return os.MkdirAll(m.abs(dir), 0o700)
}

func (m *mirror) write(file, content string) error {
	if err := m.makeFolderOf(file); err != nil {
		return err
	}
	m.written[path.Dir(file)] = append(m.written[path.Dir(file)], file)
	return os.WriteFile(m.abs(file), []byte(content), 0o600)
}

// ErrMirrorLost says that what a server has answered since its mirror was last whole does not count.
var ErrMirrorLost = errors.New("lost its copy of the source, which was removed from the cache")

// has reports whether a file is still there.
func (m *mirror) has(file string) bool {
	_, err := os.Lstat(m.abs(file))
	return err == nil
}

// isWhole reports whether all the files are still there. A server answers "nothing" for an
// import of one that is gone, so its answers count only while this holds.
func (m *mirror) isWhole() bool {
	began := time.Now()
	for dir, files := range m.written {
		now := stamp.Of(m.abs(dir))
		if last, ok := m.stamps[dir]; ok && last == now {
			continue
		}
		if slices.ContainsFunc(files, func(file string) bool { return !m.has(file) }) {
			return false
		}
		if now.StableAt(began) {
			m.stamps[dir] = now
		}
	}
	return true
}

// fill copies the source and the setup's files, and then makes the links. No
// file is added after that, so nothing is ever written through a link.
func (m *mirror) fill(l lang.Language, texts *checker.Texts, setup lang.Setup, project string) error {
	for _, file := range texts.Paths {
		text, err := texts.Script(file)
		if err == nil {
			err = m.write(l.Info().ShownAs(file), lang.Shown(l, file, text))
		}
		if err != nil {
			return err
		}
	}
	groups := []map[string]string{setup.Files, setup.Lists}
	if setup.WithoutLinks != nil && Symlink(m.root, filepath.Join(m.scratch(), "link")) != nil {
		groups = append(groups, setup.WithoutLinks())
	}
	for _, files := range groups {
		for file, content := range files {
			if err := m.write(file, strings.ReplaceAll(content, lang.Mirror, filepath.ToSlash(m.root))); err != nil {
				return err
			}
		}
	}
	// A skipped file's folder is made, so that it is not borrowed with the file in it.
	for _, link := range slices.AppendSeq(slices.Clone(texts.Skipped), maps.Keys(setup.Links)) {
		if err := m.makeFolderOf(link); err != nil {
			return err
		}
	}
	// A link fails if the name is taken, or where links need a privilege.
	for link, folder := range setup.Links {
		_ = Symlink(m.abs(folder), m.abs(link))
	}
	for folder := range m.folders {
		entries, _ := os.ReadDir(filepath.Join(project, folder))
		for _, entry := range entries {
			file := path.Join(folder, entry.Name())
			_, skipped := slices.BinarySearch(texts.Skipped, file)
			isOwn := texts.Has(file) || skipped || m.folders[file] || texts.Hides(file)
			if !isOwn && setup.Borrow(entry.Name(), !entry.Type().IsRegular()) {
				_ = Symlink(filepath.Join(project, file), m.abs(file))
			}
		}
	}
	return nil
}
