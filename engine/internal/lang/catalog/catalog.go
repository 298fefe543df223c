// Package catalog reads the keys that files of translations provide.
package catalog

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
)

var (
	folders    = []string{"i18n", "l10n", "lang", "langs", "languages", "locale", "locales", "messages", "translations"}
	extensions = []string{".json", ".yaml", ".yml", ".properties", ".arb", ".php"}

	english = lazy.Regexp(`(?:^|[/._-])en(?:[-_][A-Za-z]{2})?[/.]|(?:^|/)messages\.properties$`)
	locale  = lazy.Regexp(`^[a-z]{2,3}(?:[-_][A-Za-z]{2,4})?$`)
	plural  = lazy.Regexp(`(?:[_.](?:zero|one|two|few|many|other|plural))$`)
)

// Is reports whether a file holds translations.
func Is(file string) bool {
	isInFolder := slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return slices.Contains(folders, folder)
	})
	isBundle := path.Ext(file) == ".properties" && strings.HasPrefix(path.Base(file), "messages")
	if path.Ext(file) == ".php" && !locale().MatchString(path.Base(path.Dir(file))) {
		return false // it is code
	}
	return isBundle || isInFolder && slices.Contains(extensions, path.Ext(file))
}

// IsEnglish reports whether a catalog is in the language that others most often fall back on.
func IsEnglish(file string) bool { return english().MatchString(file) }

// Keys returns those of a catalog, with dots between their parts. The key of a group, or of a
// plural's forms, is one too. It is false if the text cannot be read.
func Keys(file, text string) (map[string]bool, bool) {
	keys := map[string]bool{}
	var tree map[string]any
	var err error
	switch path.Ext(file) {
	case ".properties":
		for line := range strings.Lines(text) {
			if key, _, isSet := strings.Cut(line, "="); isSet && !strings.HasPrefix(line, "#") {
				keys[strings.TrimSpace(key)] = true
			}
		}
	case ".php":
		return arrayKeys(lang.Stem(file), text)
	case ".yaml", ".yml":
		err = yaml.Unmarshal([]byte(text), &tree)
		for top, below := range tree { // the language may be the one key at the top
			if inner, isGroup := below.(map[string]any); isGroup && len(tree) == 1 && locale().MatchString(top) {
				tree = inner
				break
			}
		}
	default:
		if strings.TrimSpace(text) != "" {
			err = json.Unmarshal([]byte(text), &tree)
		}
	}
	add(keys, "", tree)
	return keys, err == nil
}

func add(keys map[string]bool, prefix string, tree map[string]any) {
	for name, value := range tree {
		keys[prefix+name] = true
		keys[plural().ReplaceAllString(prefix+name, "")] = true
		if group, isGroup := value.(map[string]any); isGroup {
			add(keys, prefix+name+".", group)
		}
	}
}
