package gitview

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ripple/engine/internal/answer/redact"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/project/credential"
	"ripple/engine/internal/project/workspace"
)

// Readme returns the text of a project's README, or a sentence that says it has none.
// One that cannot be shown, such as a picture, is an error only if no other can.
func Readme(w *workspace.Workspace) (string, error) {
	project, err := w.Settings()
	if err != nil {
		return "", err
	}
	var first error
	for _, name := range findReadmes(w.Root()) {
		text, err := readReadme(w, name, project.Encoding)
		if err == nil {
			return text, nil
		}
		first = cmp.Or(first, err)
	}
	if first != nil {
		return "", first
	}
	return line("There is no README in %s.", w.Root()), nil
}

func readReadme(w *workspace.Workspace, name, encoding string) (string, error) {
	data, err := w.ReadBytes(name)
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", name, err)
	}
	target, err := filepath.EvalSymlinks(filepath.Join(w.Root(), name))
	if err != nil || credential.Is(target) || strings.Contains(strings.ToLower(filepath.ToSlash(target)), "/.git/") {
		return "", fmt.Errorf("%s is withheld: it is a credential file, or a link to one or into .git", name)
	}
	decoded, err := source.Decode(data, encoding)
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", name, err)
	}
	text, masked := redact.MaskURLs(decoded.Content)
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if len(masked) > 0 {
		text += fmt.Sprintf("\n(ripple masked secrets in these lines: %s.)\n", strings.Trim(fmt.Sprint(masked), "[]"))
	}
	if decoded.Lossy {
		text += fmt.Sprintf("\n(%s is %s.)\n", name, source.LossyNote)
	}
	return text, nil
}

// findReadmes lists those at the root, best first, then those in the folders where
// forges also look.
func findReadmes(root string) (names []string) {
	for _, folder := range []string{".", ".github", "docs"} {
		dir := filepath.Join(root, folder)
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
			continue
		}
		entries, _ := os.ReadDir(dir) // What cannot be listed holds no README.
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
			stem, _, _ := strings.Cut(e.Name(), ".")
			return e.IsDir() || !strings.EqualFold(stem, "readme")
		})
		slices.SortStableFunc(entries, func(a, b os.DirEntry) int {
			return cmp.Compare(readmeRank(a.Name()), readmeRank(b.Name()))
		})
		for _, entry := range entries {
			names = append(names, path.Join(folder, entry.Name()))
		}
	}
	return names
}

// readmeRank puts the usual formats first, and a translation such as README.de.md last.
func readmeRank(name string) int {
	usual := []string{"readme.md", "readme.markdown", "readme.rst", "readme.adoc", "readme.txt", "readme"}
	if i := slices.Index(usual, strings.ToLower(name)); i >= 0 {
		return i
	}
	return len(usual) + strings.Count(name, ".")
}
