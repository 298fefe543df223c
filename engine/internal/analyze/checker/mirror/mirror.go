// Package mirror keeps the copy of a tree's source that a checker reads, in the cache.
package mirror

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

// A Mirror is one such copy.
//
// With it the server sees exactly the tree, even one that is not on the disk,
// and none of the edits made while it works. Whatever it writes stays out of the
// repository, and it reads no settings but those that the language's setup passes on.
type Mirror struct {
	Dir string // its top folder

	info    *lang.Info
	project string // its root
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

// New copies a tree's source, with the files of the setup and the probe.
func New(options checker.Options, texts *checker.Texts) (*Mirror, error) {
	info := options.Language.Info()
	m, err := take(options.Root + "\x00" + info.Name)
	if err != nil {
		return nil, checker.LocalError{Err: fmt.Errorf("making a folder for the language server: %w", err)}
	}
	m.info = info
	m.project = options.Root
	setup := options.Setup
	setup.Files = maps.Collect(maps.All(setup.Files))
	if probe := options.Servers.Probe; probe.Text != "" {
		setup.Files[probe.Path] = probe.Text
	}
	if err := m.fill(options.Language, texts, setup); err != nil {
		_ = m.Remove()
		return nil, checker.LocalError{Err: err}
	}
	return m, nil
}

// take locks an empty folder. Its path is the same each time if it can be,
// since servers key their own caches by path.
func take(name string) (*Mirror, error) {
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
		m := &Mirror{
			Dir: root, lock: flock.New(root + ".lock"),
			folders: map[string]bool{}, written: map[string][]string{}, stamps: map[string]stamp.Stamp{},
		}
		if free, err := m.lock.TryLock(); err != nil {
			return nil, err
		} else if !free {
			continue
		}
		if err := errors.Join(m.clear(), os.Mkdir(m.Scratch(), 0o700)); err != nil {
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
			m := Mirror{Dir: root, lock: flock.New(root + ".lock")}
			if free, _ := m.lock.TryLock(); free && m.Remove() == nil {
				_ = os.Remove(m.lock.Path())
			}
		}
	}
}

// Scratch returns the folder that the server runs in, and may fill.
func (m *Mirror) Scratch() string { return m.Dir + ".scratch" }

func (m *Mirror) clear() error { return errors.Join(os.RemoveAll(m.Dir), os.RemoveAll(m.Scratch())) }

// Remove deletes the copy, and gives up its folder.
func (m *Mirror) Remove() error { return errors.Join(m.clear(), m.lock.Close()) }

// Abs returns the absolute path of a file or a folder of the copy.
func (m *Mirror) Abs(file string) string { return filepath.Join(m.Dir, filepath.FromSlash(file)) }

// Shown returns the absolute path under which a checker sees one of the tree's source files.
func (m *Mirror) Shown(file string) string { return m.Abs(m.info.ShownAs(file)) }

// SourceAt returns the source file of a tree that an absolute path names, or "". A link among
// the dependencies may lead from the copy back into the project.
func (m *Mirror) SourceAt(abs string, texts *checker.Texts) string {
	for _, root := range []string{m.Dir, m.project} {
		file, inside := strings.CutPrefix(abs, root+string(filepath.Separator))
		if own := strings.TrimSuffix(file, filepath.Ext(file)); m.info.ShownAs(own) == file {
			file = own
		}
		if inside && texts.Has(filepath.ToSlash(file)) {
			return filepath.ToSlash(file)
		}
	}
	return ""
}

// Replace gives one of the tree's source files a new text. It fails if the file is gone.
func (m *Mirror) Replace(file, content string) error {
	if !m.Has(file) {
		return ErrLost
	}
	return os.WriteFile(m.Shown(file), []byte(content), 0o600)
}

func (m *Mirror) makeFolderOf(file string) error {
	dir := path.Dir(file)
	if m.folders[dir] {
		return nil
	}
	for parent := dir; !m.folders[parent]; parent = path.Dir(parent) {
		m.folders[parent] = true
	}
	return os.MkdirAll(m.Abs(dir), 0o700)
}

func (m *Mirror) write(file, content string) error {
	if err := m.makeFolderOf(file); err != nil {
		return err
	}
	m.written[path.Dir(file)] = append(m.written[path.Dir(file)], file)
	return os.WriteFile(m.Abs(file), []byte(content), 0o600)
}

// ErrLost says that what a server has answered since its mirror was last whole does not count.
var ErrLost = errors.New("lost its copy of the source, which was removed from the cache")

// Has reports whether one of the tree's source files is still there, which is far quicker to tell than IsWhole.
func (m *Mirror) Has(file string) bool { return m.exists(m.info.ShownAs(file)) }

func (m *Mirror) exists(file string) bool {
	_, err := os.Lstat(m.Abs(file))
	return err == nil
}

// IsWhole reports whether all the files are still there. A server answers "nothing" for an
// import of one that is gone, so its answers count only while this holds.
func (m *Mirror) IsWhole() bool {
	began := time.Now()
	for dir, files := range m.written {
		now := stamp.Of(m.Abs(dir))
		if last, ok := m.stamps[dir]; ok && last == now {
			continue
		}
		if slices.ContainsFunc(files, func(file string) bool { return !m.exists(file) }) {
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
func (m *Mirror) fill(l lang.Language, texts *checker.Texts, setup lang.Setup) error {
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
	if setup.WithoutLinks != nil && Symlink(m.Dir, filepath.Join(m.Scratch(), "link")) != nil {
		groups = append(groups, setup.WithoutLinks())
	}
	for _, files := range groups {
		for file, content := range files {
			if err := m.write(file, strings.ReplaceAll(content, lang.Mirror, filepath.ToSlash(m.Dir))); err != nil {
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
		_ = Symlink(m.Abs(folder), m.Abs(link))
	}
	for folder := range m.folders {
		entries, _ := os.ReadDir(filepath.Join(m.project, folder))
		for _, entry := range entries {
			file := path.Join(folder, entry.Name())
			_, skipped := slices.BinarySearch(texts.Skipped, file)
			isOwn := texts.Has(file) || skipped || m.folders[file] || texts.Hides(file)
			if !isOwn && setup.Borrow(entry.Name(), !entry.Type().IsRegular()) {
				_ = Symlink(filepath.Join(m.project, file), m.Abs(file))
			}
		}
	}
	return nil
}
