package typescript

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
)

func (Language) Checks() lang.Checks {
	isCompiled := func(file string) bool { return !isJavaScript(file) && info.Owns(file) }
	return lang.Checks{
		FaultOf: faultOf, IsCompiled: isCompiled, Exports: exportedNames,
		RunsInPages: true, Assigning: assignedFunction, Options: optionsOf,
		Calls: lang.Calls{FillsMissing: true, IgnoresExtra: true},
	}
}

// assignedFunction takes a capital for the mark of the project's own object, as against a library's.
var assignedFunction = lazy.Regexp(`(?m)^\s*[A-Z][\w.]*\.(\w+)\s*=\s*` +
	`(?:async\s*)?(?:function\b|(?:\([^()]*\)|\w+)\s*=>)`)

var (
	exportOfOne  = lazy.Regexp(`(?m)^export\s+(?:async\s+)?(?:function[\s*]+|(?:const|let|var|class)\s+)([\w$]+)|\bexports\.([\w$]+)`)
	exportOfList = lazy.Regexp(`(?m)^(?:export|module\.exports\s*=)\s*\{([^{}]*)\}`)
	anyExport    = lazy.Regexp(`\bexports?\b`)
	exportedName = lazy.Regexp(`[\w$]+`)
)

// exportedNames errs towards more names: every word in a list of exports is one.
func exportedNames(text string) (names map[string]bool, isWhole bool) {
	names = map[string]bool{}
	singles, lists := exportOfOne().FindAllStringSubmatch(text, -1), exportOfList().FindAllStringSubmatch(text, -1)
	isWhole = len(singles)+len(lists)+strings.Count(text, "export default ") == len(anyExport().FindAllString(text, -1))
	for _, match := range singles {
		names[match[1]+match[2]] = true
	}
	for _, match := range lists {
		isWhole = isWhole && !strings.Contains(match[1], "...")
		for _, name := range exportedName().FindAllString(match[1], -1) {
			names[name] = true
		}
	}
	return names, isWhole
}

// option matches a key, a method, a word in quotes, or a member that is assigned.
var option = lazy.Regexp(`([\w$]+)\s*(?::|\([^()]*\)\s*(?::[^{};]+)?\{)|["']([\w$-]+)["']|\bthis\.([\w$]+)\s*=[^=]`)

// optionsOf errs towards more names: any object in a Vue component's script may be a part of its options.
func optionsOf(file, text string) map[string]bool {
	start, end := strings.Index(text, "export default"), strings.LastIndex(text, "</script")
	if path.Ext(file) != ".vue" || start < 0 || end < start || strings.Contains(text, "<script setup") {
		return nil
	}
	names := map[string]bool{}
	for _, match := range option().FindAllStringSubmatch(text[start:end], -1) {
		names[camelCase(cmp.Or(match[1:]...))] = true
	}
	return names
}

// faults lists tsc's codes.
var faults = map[lang.Fault][]int{
	lang.SyntaxFault:   {1308},
	lang.NameFault:     {2304, 2305, 2459, 2460, 2552, 2613, 2614, 2724, 1192, 18004},
	lang.MemberFault:   {2339, 2353, 2551, 2561, 2694},
	lang.ModuleFault:   {2307, 2792, 2882},
	lang.ArgumentFault: {2554, 2555},
	lang.LibraryFault:  {2347, 2503, 2580, 2582, 2583, 2584, 2591, 2593, 2686, 2688, 2867, 2874, 2875, 17004, 18046},
}

func faultOf(code, message string) lang.Fault {
	number, _ := strconv.Atoi(strings.TrimPrefix(code, "TS"))
	isVague := lang.HoldsAny(message, "on type '{}'", "of type 'unknown' is not", "Type 'unknown' is not")
	// The first stands for a component, as [adapt] has it. A bundler's library declares the second.
	if lang.HoldsAny(message, "'(_: any) => any'", "ImportMeta") {
		return lang.LibraryFault
	}
	if isVague {
		return lang.VagueFault
	}
	for fault, numbers := range faults {
		if slices.Contains(numbers, number) {
			return fault
		}
	}
	switch {
	// Something is implicitly any, or is not used; or it is an attribute that only a library's JSX gives every tag.
	case 6000 <= number && number < 8000, lang.HoldsAny(message, "Property 'key' does not exist", "'children' is missing"):
		return lang.LibraryFault
	case 1002 <= number && number <= 1186, 17000 <= number && number < 18000:
		return lang.SyntaxFault
	}
	return lang.TypeFault
}
