// Package builtin is the one list of the languages that need no settings.
package builtin

import (
	"slices"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/c"
	"ripple/engine/internal/lang/csharp"
	"ripple/engine/internal/lang/defined"
	"ripple/engine/internal/lang/golang"
	"ripple/engine/internal/lang/java"
	"ripple/engine/internal/lang/kotlin"
	"ripple/engine/internal/lang/php"
	"ripple/engine/internal/lang/python"
	"ripple/engine/internal/lang/ruby"
	"ripple/engine/internal/lang/rust"
	"ripple/engine/internal/lang/schema"
	"ripple/engine/internal/lang/typescript"
)

// Languages returns the built-in languages, and after them the user's own.
func Languages(own ...lang.Language) *lang.Set {
	all := []lang.Language{
		golang.Language{},
		python.Language{},
		typescript.Language{},
		rust.Language{},
		c.Language{},
		java.Language{},
		kotlin.New(own),
		csharp.New(own),
		php.New(own),
		ruby.New(own),
	}
	others := defined.Others(own, all)
	isNamesake := func(l lang.Language) bool { return l.Info().Name == schema.Language{}.Info().Name }
	if !slices.ContainsFunc(others, isNamesake) {
		all = append(all, schema.Language{})
	}
	return lang.NewSet(append(all, others...)...)
}
