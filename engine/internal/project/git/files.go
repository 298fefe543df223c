package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Files returns the files that are tracked or not ignored, and the submodules.
// Some may be missing from the disk. It leaves out untracked files in folders
// that have one of the given names. The sparse ones are those that git does not expect on the disk.
func (r Repo) Files(ctx context.Context, skip []string) (files, submodules, sparse []string, err error) {
	args := []string{"ls-files", "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard"}
	for _, name := range skip {
		args = append(args, "--exclude="+name+"/")
	}
	out, err := r.Run(ctx, nil, args...)
	lines := fields(out)
	files, submodules = parseFiles(lines)
	sparse, _ = parseFiles(slices.DeleteFunc(lines, func(line string) bool { return !strings.HasPrefix(line, "S ") }))
	return files, submodules, sparse, err
}

// parseFiles reads what ls-files prints with -t and --stage. A path that is in
// conflict has several lines there, and is returned once.
func parseFiles(lines []string) (files, submodules []string) {
	for _, line := range lines {
		if path, untracked := strings.CutPrefix(line, "? "); untracked {
			files = append(files, path)
		} else if stage, path, _ := strings.Cut(line, "\t"); strings.Contains(stage, " "+submoduleMode+" ") {
			submodules = append(submodules, path)
		} else {
			files = append(files, path)
		}
	}
	return slices.Compact(files), slices.Compact(submodules)
}

const submoduleMode = "160000"

// Ignored returns those of some folders that an ignore rule matches.
func (r Repo) Ignored(ctx context.Context, folders []string) ([]string, error) {
	// The "./" keeps a leading colon from being read as a pathspec's magic.
	input := "./" + strings.Join(folders, "\x00./") + "\x00"
	out, err := r.Run(ctx, strings.NewReader(input), "check-ignore", "-z", "--stdin", "--no-index")
	if err != nil && !foundNothing(err) {
		return nil, err
	}
	ignored := fields(out)
	for i := range ignored {
		ignored[i] = strings.TrimPrefix(ignored[i], "./")
	}
	return ignored, nil
}

// RuleFiles returns the absolute paths of the files outside the folder whose change
// can change what [Repo.Files] returns.
func (r Repo) RuleFiles(ctx context.Context) []string {
	var files []string
	if home, err := os.UserHomeDir(); err == nil {
		config := os.Getenv("XDG_CONFIG_HOME")
		if config == "" {
			config = filepath.Join(home, ".config")
		}
		files = append(files, filepath.Join(home, ".gitconfig"), filepath.Join(config, "git", "ignore"))
	}
	if out, err := r.Run(ctx, nil, "config", "-z", "--path", "--get", "core.excludesFile"); err == nil {
		files = append(files, fields(out)...)
	}
	if top, ok := Top(r.Dir); ok {
		own, _ := gitDir(top)
		common := CommonDir(top)
		files = append(files,
			filepath.Join(own, "index"), filepath.Join(common, "config"), filepath.Join(common, "info", "exclude"))
		for dir := r.Dir; dir != top; {
			dir = filepath.Dir(dir)
			files = append(files, filepath.Join(dir, ".gitignore"))
		}
	}
	return files
}
