package typescript

// This file reads the aliases that a project gives to other tools than the compiler. Their
// configuration is code, of which only literal paths are understood.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
)

// aliases are as the compiler's option "paths": the places to try for each pattern.
type aliases map[string][]string

func (a aliases) add(pattern, target string) {
	if pattern != "" && strings.Count(pattern, "*") <= 1 && !slices.Contains(a[pattern], target) {
		a[pattern] = append(a[pattern], target)
	}
}

// addFolder adds an alias for a module, and for all that is inside it.
func (a aliases) addFolder(name, target string) {
	if exact, isExact := strings.CutSuffix(name, "$"); isExact && exact != "" {
		a.add(exact, target)
	} else if strings.Contains(name, "*") {
		a.add(name, target)
	} else {
		a.add(name, target)
		a.add(strings.TrimSuffix(name, "/")+"/*", target+"/*")
	}
}

// merge adds the places of others after its own, and returns itself.
func (a aliases) merge(others aliases) aliases {
	for pattern, targets := range others {
		for _, target := range targets {
			a.add(pattern, target)
		}
	}
	return a
}

func (a aliases) conflicts(others aliases) bool {
	for pattern, targets := range others {
		if len(a[pattern]) > 0 && a[pattern][0] != targets[0] {
			return true
		}
	}
	return false
}

// toolConfigs are the patterns for the names of the files that may hold aliases.
var toolConfigs = []string{
	"*.config.js", "*.config.cjs", "*.config.mjs", "*.config.ts", "*.config.cts", "*.config.mts",
	"webpack*.js", "webpack*.ts", "jest*.json", "jest.config.*.js", "vite*.config.*.ts", "config-overrides.js",
	".babelrc", ".babelrc.js", ".babelrc.json", "babel.config.json", "deno.json", "deno.jsonc", "import_map.json",
}

// toolAliases returns those of a file, with the folder of the package that they are for.
func toolAliases(r *configReader, file string, texts map[string]string) (string, aliases) {
	name := path.Base(file)
	dir := path.Dir(file)
	if strings.HasPrefix(name, "deno.") || name == "import_map.json" {
		return dir, importMap(r, file)
	}
	s := &aliasScanner{text: texts[file], dir: dir, root: dir, found: aliases{}, values: map[string]phrase{}}
	for above := range lang.Upward(dir) {
		if _, ok := texts[path.Join(above, "package.json")]; ok {
			s.root = above
			break
		}
	}
	s.scan()
	if strings.HasPrefix(name, "svelte.") {
		s.add("$lib", "src/lib")
	}
	if name == "vue.config.js" {
		s.add("@", "src")
	}
	if strings.HasPrefix(name, "nuxt.") {
		for _, alias := range []string{"~", "@", "~~", "@@"} {
			s.add(alias, "./app")
			s.add(alias, "./")
		}
	}
	return s.root, s.found
}

// importMap returns the aliases of one of Deno's files.
func importMap(r *configReader, file string) aliases {
	type settings struct {
		Imports   map[string]string
		ImportMap string
		Workspace any
	}
	read := func(file string) (s settings) {
		text, _ := r.text(file)
		decode(text, &s)
		return s
	}
	s := read(file)
	dir := path.Dir(file)
	found := aliases{}
	members := stringsIn(s.Workspace)
	if table, ok := s.Workspace.(map[string]any); ok {
		members = stringsIn(table["members"])
	}
	for _, other := range r.tree.Paths() {
		isMember := func(member string) bool {
			matches, _ := path.Match(path.Join(dir, member, "deno.json*"), other) // a bad pattern matches nothing
			return matches
		}
		if slices.ContainsFunc(members, isMember) {
			text, _ := r.text(other)
			found.merge(entryPoints(text, path.Dir(other)))
		}
	}
	if s.ImportMap != "" {
		file = path.Join(dir, s.ImportMap)
		s = read(file)
		dir = path.Dir(file)
	}
	for name, target := range s.Imports {
		if strings.HasSuffix(name, "/") {
			name, target = name+"*", target+"*"
		}
		if strings.HasPrefix(target, ".") {
			found.add(name, inMirror(dir, target))
		}
	}
	return found
}

// A phrase is the tokens of an expression, less its comments.
type phrase []lexer.Token

// An aliasScanner looks through one file of JavaScript or JSON.
type aliasScanner struct {
	text      string
	dir, root string            // of the file, and of its package
	values    map[string]phrase // of the constants and settings so far
	found     aliases
}

// word returns a token's text without quotes, or "" past the end.
func (s *aliasScanner) word(p phrase, i int) string {
	if i >= len(p) {
		return ""
	}
	return strings.Trim(p[i].Text(s.text), "\"'`")
}

// first returns the expression that some tokens start with.
func (s *aliasScanner) first(p phrase) phrase {
	const maxLength = 4096
	depth := 0
	for i, t := range p[:min(len(p), maxLength)] {
		startsStatement := i > 0 && t.Kind == lexer.Name && strings.Contains(s.text[p[i-1].End:t.Start], "\n")
		if depth == 0 && (t.Is(s.text, ',') || t.Is(s.text, ';') || t.Nesting(s.text) < 0 || startsStatement) {
			return p[:i]
		}
		depth += t.Nesting(s.text)
	}
	return p[:min(len(p), maxLength)]
}

// items returns what is in the brackets that a phrase starts with.
func (s *aliasScanner) items(p phrase) (items []phrase) {
	if len(p) == 0 || p[0].Nesting(s.text) <= 0 {
		return nil
	}
	for len(p) > 1 && p[0].Nesting(s.text) >= 0 {
		item := s.first(p[1:])
		items = append(items, item)
		p = p[1+len(item):]
	}
	return items
}

func (s *aliasScanner) scan() {
	all := slices.DeleteFunc(phrase(lexer.Tokens(s.text, spelling)), func(t lexer.Token) bool {
		return t.Kind == lexer.Comment
	})
	for i := range all {
		name := s.word(all, i)
		sign := s.word(all, i+1)
		rest := all[min(i+2, len(all)):]
		switch {
		case name == "alias" && sign == "[" && s.word(rest, 2) == "=": // alias['@'] = path
			s.addEntry(s.word(rest, 0), s.first(rest[3:]))
		case name == "alias" && sign == "." && s.word(rest, 1) == "=":
			s.addEntry(s.word(rest, 0), s.first(rest[2:]))
		case name == "alias" && sign == ".": // alias.set('@', path).set(…)
			for chain := s.first(rest); s.word(chain, 0) == "set"; {
				s.addPair(s.items(chain[1:]))
				end := slices.IndexFunc(chain[1:], func(t lexer.Token) bool { return t.Text(s.text) == "set" })
				if end < 0 {
					break
				}
				chain = chain[1+end:]
			}
		case sign == "=" || sign == ":" || sign == "(":
			s.readSetting(name, sign, rest)
		}
	}
}

func (s *aliasScanner) readSetting(name, sign string, rest phrase) {
	switch name {
	case "alias", "aliases", "_moduleAliases", "addWebpackAlias", "moduleNameMapper", "entries":
		for _, item := range s.items(s.named(s.first(rest))) {
			s.addItem(item)
		}
	case "modulePaths", "moduleDirectories", "modules", "root":
		for _, item := range s.items(s.first(rest)) {
			if folder, ok := s.path(item, 0); ok && path.Base(folder) != "node_modules" {
				s.add("*", folder+"/*")
			}
		}
	}
	if sign == "=" || sign == ":" && name == "rootDir" {
		s.values[name] = s.first(rest)
	}
}

// named returns the value of a phrase that is a constant's name, and else the phrase.
func (s *aliasScanner) named(p phrase) phrase {
	if value, ok := s.values[s.word(p, 0)]; ok && len(p) == 1 {
		return value
	}
	return p
}

// addItem reads "name: path", or "{find: name, replacement: path}".
func (s *aliasScanner) addItem(item phrase) {
	if s.word(item, 1) == ":" {
		s.addEntry(s.word(item, 0), item[2:])
		return
	}
	var pair [2]phrase
	for _, field := range s.items(item) {
		if at := slices.Index([]string{"find", "replacement"}, s.word(field, 0)); at >= 0 && len(field) > 2 {
			pair[at] = field[2:]
		}
	}
	s.addPair(pair[:])
}

func (s *aliasScanner) addPair(pair []phrase) {
	if len(pair) < 2 || len(pair[0]) != 1 {
		return
	}
	name := pair[0][0].Text(s.text)
	if expression, ok := strings.CutPrefix(name, "/"); ok {
		name = "^" + strings.TrimPrefix(strings.TrimSuffix(expression, "/"), "^")
	}
	s.addEntry(strings.Trim(name, "\"'`"), pair[1])
}

var unescaper = strings.NewReplacer("(.*)", "*", "(.+)", "*", `\`, "", "$1", "*")

// addEntry adds a name or a regular expression, with a path or a list of them.
func (s *aliasScanner) addEntry(name string, value phrase) {
	values := []phrase{value}
	if s.word(value, 0) == "[" {
		values = s.items(value)
	}
	if strings.HasPrefix(name, "^") || strings.Contains(name, "(") {
		name = unescaper.Replace(strings.TrimPrefix(name, "^"))
		if strings.Contains(name, "*") {
			name = strings.TrimSuffix(name, "$")
		}
	}
	if strings.ContainsAny(name, "()[]|?+") || strings.HasPrefix(name, ".") || strings.HasPrefix(name, "*") {
		return // a stand-in for styles or images
	}
	for _, value := range values {
		if target, ok := s.path(value, 0); ok {
			s.add(name, unescaper.Replace(strings.ReplaceAll(target, `\\1`, "$1")))
		}
	}
}

// add adds a path, which starts either at the file or where its tool is run.
func (s *aliasScanner) add(name, target string) {
	s.found.addFolder(name, inMirror(s.dir, target))
	s.found.addFolder(name, inMirror(s.root, target))
}

// pathWords are the names, other than those of functions, that a literal path is made with.
var pathWords = strings.Fields("path url new import meta dirname pathname process __dirname __filename require")

// path joins the strings of an expression such as path.resolve(__dirname, "src"). It reports
// false if something unknown has a part in it.
func (s *aliasScanner) path(p phrase, depth int) (string, bool) {
	const maxDepth = 3
	var parts []string
	for i, t := range p {
		word := s.word(p, i)
		switch {
		case t.Kind == lexer.String:
			word = strings.TrimPrefix(strings.TrimSuffix(word, "${"), "}")
			if rest, ok := strings.CutPrefix(word, "<rootDir>"); ok && depth == 0 {
				root, _ := s.path(s.values["rootDir"], 1)
				word = root + "/" + rest
			}
			parts = append(parts, word)
		case t.Kind != lexer.Name || s.word(p, i+1) == "(" || slices.Contains(pathWords, word):
		case depth == maxDepth || s.values[word] == nil:
			return "", false
		default:
			part, ok := s.path(s.values[word], depth+1)
			if !ok {
				return "", false
			}
			parts = append(parts, part)
		}
	}
	return cmp.Or(path.Join(parts...), "."), len(p) > 0
}
