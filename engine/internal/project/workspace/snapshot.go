package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/project/settings"
)

// A Role says what a file is to the index.
type Role uint8

// The roles.
const (
	Other  Role = iota // it is at most searched for names
	Source             // it is analysed
	Config             // it changes what source means, or which files count
)

// An Entry is one file of a snapshot.
type Entry struct {
	Path    string
	Role    Role
	Hash    uint64 // of its text, if that was read
	Problem string // why it could not be read

	Recoded   bool // as in [source.Text]
	Malformed bool // it is a configuration with a syntax error, or source with a merge conflict

	// Words holds those of a file that is not source, but may name symbols.
	Words    words.Filter
	TooLarge bool // it is such a file, but past the limit

	searched  bool
	byShebang bool   // it has no extension, so its first line decides its role
	stamp     uint64 // zero if the file must be read again
}

// Minified reports whether the file is left unread only because it is a bundle.
func (e Entry) Minified() bool { return e.Problem == lang.ErrMinified.Error() }

// An Omission is a folder whose files are not in a snapshot, though git does not
// ignore them.
type Omission struct {
	Path, Reason string
	Gap          bool // it may hold the project's own code
	IsFile       bool // it is a single file, and no folder
}

// Name returns the path, with a final slash for a folder.
func (o Omission) Name() string {
	if o.IsFile {
		return o.Path
	}
	return o.Path + "/"
}

// IsSparse reports whether git has the files, and has been told not to check them out.
func (o Omission) IsSparse() bool { return o.Reason == sparseReason }

// A Snapshot is a project's files at one moment. It implements [analysis.Tree].
type Snapshot struct {
	Entries   []Entry // by path
	Omissions []Omission
	Settings  settings.Project
	Languages *lang.Set

	// Digest covers the paths and texts of all source and configuration.
	Digest uint64

	workspace *Workspace
	overlay   map[string]*source.Text // nil stands for a file that is absent
	paths     func() []string
}

func (w *Workspace) newSnapshot(entries []Entry, omissions []Omission, project settings.Project) *Snapshot {
	s := &Snapshot{Entries: entries, Omissions: omissions, Settings: project, Languages: w.languages, workspace: w}
	for i := range entries {
		if e := &entries[i]; e.Role != Other {
			s.Digest = checksum.Mix(checksum.String(s.Digest, e.Path), e.Hash)
		}
	}
	s.paths = sync.OnceValue(func() []string {
		paths := make([]string, len(entries))
		for i := range entries {
			paths[i] = entries[i].Path
		}
		return paths
	})
	return s
}

// Root returns the absolute path of the project.
func (s *Snapshot) Root() string { return s.workspace.root }

// Paths returns every file that is not ignored, in order.
func (s *Snapshot) Paths() []string { return s.paths() }

// Entry finds a file.
func (s *Snapshot) Entry(path string) (Entry, bool) {
	if i, ok := search(s.Entries, path); ok {
		return s.Entries[i], true
	}
	return Entry{}, false
}

// Omission finds the omitted folder that holds a path.
func (s *Snapshot) Omission(path string) (Omission, bool) {
	for _, o := range s.Omissions {
		if strings.HasPrefix(path, o.Path+"/") || o.IsFile && path == o.Path {
			return o, true
		}
	}
	return Omission{}, false
}

func search(entries []Entry, path string) (int, bool) {
	return slices.BinarySearchFunc(entries, path, func(e Entry, path string) int {
		return strings.Compare(e.Path, path)
	})
}

// Hash returns the hash of a readable source or configuration file.
func (s *Snapshot) Hash(path string) (uint64, bool) {
	e, _ := s.Entry(path)
	return e.Hash, e.Role != Other && e.Problem == ""
}

// Read returns the text of a file that is in the snapshot.
func (s *Snapshot) Read(path string) (*source.Text, error) {
	e, ok := s.Entry(path)
	switch {
	case !ok:
		if o, omitted := s.Omission(path); omitted {
			return nil, fmt.Errorf("it is in %s, %s", o.Name(), o.Reason)
		}
		return nil, fs.ErrNotExist
	case e.Problem != "":
		return nil, errors.New(e.Problem)
	case s.overlay[path] != nil:
		return s.overlay[path], nil
	}
	if text := s.workspace.texts.get(e.Hash); text != nil {
		return text, nil
	}
	return s.workspace.readText(path, s.Settings.Encoding)
}

// Decode returns the text in a file's bytes from elsewhere, such as git or a baseline, as
// [Snapshot.Read] would find it on the disk.
func (s *Snapshot) Decode(data []byte) (*source.Text, error) {
	return source.Decode(data, s.Settings.Encoding)
}

// Credential is [Workspace.Credential].
func (s *Snapshot) Credential(path string) bool { return s.workspace.Credential(path) }

// Overlaid returns the paths at which the snapshot differs from the disk.
func (s *Snapshot) Overlaid() []string { return slices.Sorted(maps.Keys(s.overlay)) }

// Skipped returns the source files that have a problem.
func (s *Snapshot) Skipped() (paths []string) {
	for _, e := range s.Entries {
		if e.Role == Source && e.Problem != "" {
			paths = append(paths, e.Path)
		}
	}
	return paths
}

// Configures reports whether a configuration has any source of its language below it.
func (s *Snapshot) Configures(config string) bool {
	l := s.Languages.ConfiguredBy(config)
	folder := strings.TrimSuffix(config, path.Base(config))
	for i, _ := search(s.Entries, folder); i < len(s.Entries) && strings.HasPrefix(s.Entries[i].Path, folder); i++ {
		if e := s.Entries[i]; e.Role == Source && s.Languages.OfSource(e.Path) == l {
			return true
		}
	}
	return false
}

// RoleOf returns the role that a file at a path has, or would have.
func (s *Snapshot) RoleOf(path string) Role {
	if e, ok := s.Entry(path); ok {
		return e.Role
	}
	return s.workspace.newEntry(path, s.Settings).Role
}

// IsStray reports whether a file is left out only because its language has so few.
func (s *Snapshot) IsStray(e Entry) bool {
	l := s.Languages.Of(e.Path)
	return e.Role == Other && l != nil && l.Info().MayStray && s.workspace.newEntry(e.Path, s.Settings).Role == Source
}

// With returns the snapshot with some files' texts replaced, added, or with nil
// removed. Files whose role is Other stay as they are.
func (s *Snapshot) With(texts map[string]*source.Text) *Snapshot {
	overlay := maps.Clone(texts)
	maps.DeleteFunc(overlay, func(path string, _ *source.Text) bool { return s.RoleOf(path) == Other })
	entries := slices.DeleteFunc(slices.Clone(s.Entries), func(e Entry) bool {
		_, replaced := overlay[e.Path]
		return replaced
	})
	for path, text := range overlay {
		if text != nil {
			entries = append(entries, Entry{Path: path, Role: s.RoleOf(path), Hash: text.Hash})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	changed := s.workspace.newSnapshot(entries, s.Omissions, s.Settings)
	changed.overlay = overlay
	return changed
}
