package golang

import (
	"path"

	"golang.org/x/mod/modfile"

	"ripple/engine/internal/lang"
)

func manifestReader(file string) lang.ManifestReader {
	switch path.Base(file) {
	case "go.mod":
		return readGoMod
	case "go.sum": // it only checks what go.mod chose
		return func(string) map[string]string { return map[string]string{} }
	}
	return nil
}

func readGoMod(content string) map[string]string {
	file, err := modfile.Parse("go.mod", []byte(content), nil)
	if err != nil {
		return nil
	}
	versions := map[string]string{"": modfile.ModulePath([]byte(content))}
	if file.Go != nil {
		versions[""] += " " + file.Go.Version
	}
	for _, setting := range file.Godebug {
		versions[""] += " " + setting.Key + "=" + setting.Value
	}
	for _, need := range file.Require {
		versions[need.Mod.Path] = need.Mod.Version
	}
	for _, replace := range file.Replace {
		versions[replace.Old.Path] += " => " + replace.New.String()
	}
	return versions
}
