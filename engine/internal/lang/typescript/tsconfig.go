package typescript

// This file reads a tsconfig.json with all that it extends.

import (
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"ripple/engine/internal/base/limit"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
)

// A tsconfig stands alone: it extends nothing, and its paths start at [lang.Mirror].
type tsconfig struct {
	Options    map[string]any `json:"compilerOptions"`
	Files      []string       `json:"files,omitzero"`
	Include    []string       `json:"include,omitzero"`
	Exclude    []string       `json:"exclude,omitzero"`
	References []reference    `json:"references,omitzero"`
	Extends    any            `json:"extends,omitzero"`

	pathsFrom string // the folder of the file that gave the option "paths"
}

type reference struct {
	Path string `json:"path"`
}

// A configReader reads configuration files, also those that are installed or generated.
type configReader struct {
	tree     analysis.Tree
	disk     fs.FS             // nil if it cannot be read
	packages map[string]string // the folders of the project's own, by name
	known    map[string]*tsconfig
}

func (r *configReader) text(file string) (string, bool) {
	if text, err := r.tree.Read(file); err == nil {
		return text.Content, true
	}
	if r.disk == nil || slices.Contains(r.tree.Overlaid(), file) {
		return "", false
	}
	if info, err := fs.Stat(r.disk, file); err != nil || !info.Mode().IsRegular() || info.Size() > limit.FileSize {
		return "", false
	}
	data, _ := fs.ReadFile(r.disk, file) // an empty one says nothing
	text, err := source.Decode(data, "")
	if err != nil {
		return "", false
	}
	return text.Content, true
}

// decode reads as much as fits of JSON that may have comments.
func decode(text string, into any) {
	if plain, err := hujson.Standardize([]byte(text + "\n")); err == nil {
		_ = json.Unmarshal(plain, into) // a field of the wrong type is left out
	}
}

// read returns a file's configuration as it applies in a folder, or nil if there is no such file.
func (r *configReader) read(file, folder string) *tsconfig {
	key := folder + "\x00" + file
	if c, ok := r.known[key]; ok {
		return c
	}
	r.known[key] = nil // so that a circle ends
	text, ok := r.text(file)
	if !ok {
		return nil
	}
	own := new(tsconfig)
	c := &tsconfig{Options: map[string]any{}}
	decode(strings.ReplaceAll(text, "${configDir}", inMirror(".", folder)), own)
	own.anchor(path.Dir(file))
	for _, base := range stringsIn(own.Extends) {
		c.override(r.base(base, path.Dir(file), folder))
	}
	c.override(own)
	r.known[key] = c
	c.References = own.References
	return c
}

// base returns what a file in dir extends by a name, or nil.
func (r *configReader) base(name, dir, folder string) *tsconfig {
	places := []string{path.Join(dir, name)}
	if !strings.HasPrefix(name, ".") {
		places = nil
		if own, ok := r.packages[packageOf(name)]; ok {
			places = append(places, path.Join(own, strings.TrimPrefix(name, packageOf(name))))
		}
		for dir := range lang.Upward(dir) {
			places = append(places, path.Join(dir, "node_modules", name))
		}
	}
	for _, place := range places {
		for _, ending := range []string{"", ".json", "/tsconfig.json"} {
			if c := r.read(path.Clean(place+ending), folder); c != nil {
				return c
			}
		}
	}
	return nil
}

func (c *tsconfig) override(by *tsconfig) {
	if by == nil {
		return
	}
	maps.Copy(c.Options, by.Options)
	if _, ok := by.Options["paths"]; ok {
		c.pathsFrom = by.pathsFrom
	}
	for _, list := range [][2]*[]string{{&c.Files, &by.Files}, {&c.Include, &by.Include}, {&c.Exclude, &by.Exclude}} {
		if *list[1] != nil {
			*list[0] = *list[1]
		}
	}
}

// anchor makes the paths of a file in a folder mean the same in any other.
func (c *tsconfig) anchor(dir string) {
	anchored := func(list []string) []string {
		for i := range list {
			list[i] = inMirror(dir, list[i])
		}
		return list
	}
	c.Files = anchored(c.Files)
	c.Include = anchored(c.Include)
	c.Exclude = anchored(c.Exclude)
	c.pathsFrom = dir
	for i := range c.References {
		c.References[i].Path = inMirror(dir, c.References[i].Path)
	}
	for _, name := range []string{"baseUrl", "rootDir", "outDir", "declarationDir"} {
		if value, ok := c.Options[name].(string); ok {
			c.Options[name] = inMirror(dir, value)
		}
	}
	for _, name := range []string{"rootDirs", "typeRoots"} {
		if list := stringsIn(c.Options[name]); list != nil {
			c.Options[name] = anchored(list)
		}
	}
}

// inMirror returns a path from a folder as an absolute one.
func inMirror(dir, name string) string {
	if strings.HasPrefix(name, lang.Mirror) {
		return name
	}
	joined := path.Join(strings.TrimPrefix(dir, lang.Mirror), strings.ReplaceAll(name, `\`, "/"))
	return strings.TrimSuffix(lang.Mirror+"/"+strings.TrimPrefix(joined, "/"), "/.")
}

// inProject is the inverse of [inMirror].
func inProject(name string) string { return path.Clean("." + strings.TrimPrefix(name, lang.Mirror)) }

// stringsIn returns a decoded string, or those of a list.
func stringsIn(value any) (found []string) {
	list, _ := value.([]any)
	for _, item := range append(slices.Clip(list), value) {
		if text, ok := item.(string); ok {
			found = append(found, text)
		}
	}
	return found
}

// aliases returns the "paths" and the "baseUrl" as one table. TypeScript 7 has only the former.
func (c *tsconfig) aliases() aliases {
	all := aliases{}
	from, hasBase := c.Options["baseUrl"].(string)
	if !hasBase {
		from = c.pathsFrom
	}
	paths, _ := c.Options["paths"].(map[string]any)
	for pattern, targets := range paths {
		for _, target := range stringsIn(targets) {
			all.add(pattern, inMirror(from, target))
		}
	}
	if hasBase {
		all.add("*", inMirror(from, "*"))
	}
	return all
}

// platforms are the endings by which React Native picks one of several files.
var platforms = []string{".native", ".ios", ".android", ".web", ".windows", ".macos"}

// lenientOptions returns options under which the server resolves all that a bundler or
// an older TypeScript would. What is an error to the compiler is of no interest.
func lenientOptions(own map[string]any, paths aliases) map[string]any {
	options := map[string]any{
		"jsx": "preserve", "experimentalDecorators": true, "types": []string{"*"},
		"moduleSuffixes": append([]string{""}, platforms...),
	}
	maps.Copy(options, own)
	dropped := []string{
		"baseUrl", "outFile", "noResolve", "plugins", "preserveSymlinks", "disableReferencedProjectLoad",
		"esModuleInterop", "allowSyntheticDefaultImports", "disableSourceOfProjectReferenceRedirect",
	}
	for _, name := range dropped {
		delete(options, name)
	}
	if strings.Contains(strings.ToLower(lang.Canonical([]any{own["module"], own["moduleResolution"]})), "node") {
		options["customConditions"] = append(stringsIn(own["customConditions"]), "node")
	}
	maps.Copy(options, map[string]any{
		"allowJs": true, "target": "esnext", "module": "preserve", "moduleResolution": "bundler", "paths": paths,
	})
	return options
}

// String spells the configuration, and leaves the brackets of [lang.Mirror] as they are.
func (c *tsconfig) String() string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(c) // it holds only what was decoded
	return b.String()
}
