// Package symbolid finds the symbols that a user names: by ID, by a place in a
// file, or by as little of a name as is unambiguous.
package symbolid

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/limit"
	"ripple/engine/internal/lang"
	"ripple/index"
)

// An Error says that a name means no symbol, or several.
type Error struct {
	Ambiguous bool
	Path      string // of the file that was named, if any
	Name      string // that was looked for in that file, if the file is indexed
	message   string
}

func (e *Error) Error() string { return e.message }

// Resolve returns the one symbol that an ID names. For a file, that is the file's
// own symbol. The root is the project's absolute path.
func Resolve(g *index.Graph, languages *lang.Set, root, id string) (index.ID, error) {
	text := strings.TrimSpace(id)
	if text == "" || len(text) > limit.Name {
		return 0, &Error{message: fmt.Sprintf("a symbol must have 1 to %d bytes: give an ID such as ./src/auth.py:Class.method", limit.Name)}
	}
	if m := linkToLines().FindStringSubmatch(text); m != nil {
		text = m[1] + ":" + strings.ReplaceAll(m[2], "L", "")
	}
	// A path may hold colons too, so each colon is tried as the end of one.
	for end := len(text); end >= 0; end = strings.LastIndexByte(text[:end], ':') {
		if file, ok := lookupFile(g, root, text[:end]); ok {
			return inFile(g, languages, file, strings.TrimPrefix(text[end:], ":"), text)
		}
	}

	file, name := split(text)
	if file == "" {
		found := matches(g, languages, All(g), name)
		if len(found) > 0 || !strings.ContainsAny(text, `/\`) && len(filesEnding(g, text)) == 0 && !isFolder(g, text) {
			return one(g, languages, found, All(g), name, text)
		}
		if dir, member := path.Split(text); dir != "" && languages.Of(text) == nil && strings.Contains(member, ".") {
			if found := matches(g, languages, All(g), member); len(found) > 0 { // an import path, then a name
				return one(g, languages, found, All(g), member, text)
			}
		}
		file, name = text, ""
	}
	relative := Path(root, file)
	if !filepath.IsLocal(filepath.FromSlash(relative)) {
		return 0, &Error{message: fmt.Sprintf("%s is outside the project %s: to ask about another project, name it with --repo DIR or repo_path, and allow it with --allow DIR", file, root)}
	}
	switch files := filesEnding(g, relative); {
	case strings.HasPrefix(file, ".") || len(files) == 0:
	case len(files) == 1:
		return inFile(g, languages, files[0], name, text)
	default:
		var candidates []index.ID
		for _, file := range files {
			candidates = slices.AppendSeq(candidates, g.Siblings(file))
		}
		if name != "" {
			files = matches(g, languages, slices.Values(candidates), name)
		}
		return one(g, languages, files, slices.Values(candidates), name, text)
	}
	if isFolder(g, relative) {
		return 0, &Error{Path: relative, message: fmt.Sprintf("%s is a folder: name a file or a symbol in it", file)}
	}
	message := fmt.Sprintf("unknown symbol %q: no source file ./%s is indexed", text, relative)
	return 0, &Error{Path: relative, message: message + suggest(g, languages, All(g), name, relative)}
}

// linkToLines matches a place as a forge's links spell it: a.go#L40-L80.
var linkToLines = lazy.Regexp(`^(.+)#(L\d+(?:-L\d+)?)$`)

// ResolveFrom is like [Resolve], but first reads a relative path from a folder, if one is
// given. A whole ID means the same in every folder.
func ResolveFrom(g *index.Graph, languages *lang.Set, root, folder, id string) (index.ID, error) {
	found, err := Resolve(g, languages, root, id)
	if folder == "" || folder == root || err == nil && g.Kind(found) != index.KindFile && g.Ref(found).String() == id {
		return found, err
	}
	for end := len(id); end >= 0; end = strings.LastIndexByte(id[:end], ':') {
		if file, ok := lookupFile(g, root, filepath.Join(folder, strings.ReplaceAll(id[:end], `\`, "/"))); ok {
			near, nearErr := inFile(g, languages, file, strings.TrimPrefix(id[end:], ":"), id)
			if nearErr == nil || err != nil {
				return near, nearErr
			}
		}
	}
	return found, err
}

// lookupFile tries a name as it is spelled first, since on Unix a backslash can be part of one.
func lookupFile(g *index.Graph, root, name string) (index.ID, bool) {
	for _, spelling := range []string{path.Clean(name), Path(root, name)} {
		if file, ok := g.Lookup(index.Ref{Path: spelling}); ok && g.Kind(file) == index.KindFile {
			return file, true
		}
	}
	return 0, false
}

// Name returns the last word of an ID, which the code that uses it must mention.
func Name(languages *lang.Set, id string) string {
	_, name := split(strings.TrimSpace(id))
	return index.Ref{Name: languages.PlainName(name)}.Member()
}

// Path returns a path as the index spells it: clean, with forward slashes, and
// relative to the root if it lies there.
func Path(root, file string) string {
	if filepath.IsAbs(file) {
		for _, absolute := range []string{file, resolved(file)} {
			if relative, err := filepath.Rel(root, absolute); err == nil && filepath.IsLocal(relative) {
				file = relative
			}
		}
	}
	return path.Clean(strings.ReplaceAll(file, `\`, "/"))
}

func resolved(file string) string {
	if dir, err := filepath.EvalSymlinks(filepath.Dir(file)); err == nil {
		return filepath.Join(dir, filepath.Base(file))
	}
	return file
}

// split cuts an ID at its first lone colon, past any drive letter.
func split(text string) (file, name string) {
	for i := len(filepath.VolumeName(text)); i < len(text); i++ {
		if strings.HasPrefix(text[i:], "::") && !strings.ContainsAny(text[:i], `./\`) {
			break
		}
		if text[i] == ':' {
			return text[:i], strings.TrimPrefix(text[i+1:], ":")
		}
	}
	return "", text
}

func inFile(g *index.Graph, languages *lang.Set, file index.ID, name, text string) (index.ID, error) {
	if id, ok := g.Lookup(index.Ref{Path: g.Ref(file).Path, Name: name}); ok {
		return id, nil
	}
	name = strings.TrimPrefix(name, ":") // as in pytest's a.py::test_b
	first, last, ok := lineRange(name)
	if !ok {
		id, err := one(g, languages, matches(g, languages, g.Siblings(file), name), g.Siblings(file), name, text)
		if failure, ok := errors.AsType[*Error](err); ok {
			failure.Path = g.Ref(file).Path
			failure.Name = name
		}
		return id, err
	}
	end := g.Symbol(file).Decls[0].EndLine
	if first < 1 || first > min(last, end) {
		return 0, &Error{message: fmt.Sprintf("unknown symbol %q: the file has lines 1 to %d", text, end)}
	}
	return one(g, languages, outermost(g, file, first, min(last, end)), g.Siblings(file), name, text)
}

// lineRange reads "40", "40-80", or "40:7", whose column adds nothing.
func lineRange(text string) (first, last int, ok bool) {
	lines, _, _ := strings.Cut(text, ":")
	from, to, _ := strings.Cut(lines, "-")
	first, errFirst := strconv.Atoi(from)
	last, errLast := strconv.Atoi(cmp.Or(to, from))
	return first, last, errFirst == nil && errLast == nil
}

// outermost returns the owners of some lines, less the members of those. That is the
// file only if there is no other.
func outermost(g *index.Graph, file index.ID, first, last int) (ids []index.ID) {
	ownerOf := Owners(g, file)
	owners := map[index.ID]bool{}
	for line := first; line <= last; line++ {
		owners[ownerOf(line)] = true
	}
	delete(owners, file)
	if len(owners) == 0 {
		return []index.ID{file}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(owners)), func(id index.ID) bool { return owners[g.Parent(id)] })
}

func isFolder(g *index.Graph, name string) bool {
	for file := range g.Files() {
		if name == "." || strings.HasPrefix(file.Path, name+"/") {
			return true
		}
	}
	return false
}

func filesEnding(g *index.Graph, suffix string) []index.ID {
	var files []index.ID
	for file := range g.Files() {
		if strings.HasSuffix(file.Path, "/"+suffix) {
			files = append(files, file.ID)
		}
	}
	return files
}
