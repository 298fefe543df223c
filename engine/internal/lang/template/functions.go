package template

// This file finds the functions and the parts that templates are given, and their calls.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
)

var (
	macro = lazy.Regexp(`\{%-?\s*macro\s+(\w+)`)
	part  = lazy.Regexp(`\{\{-?\s*(?:define|block)\s+"([^"]+)"`)

	registration = lazy.Regexp(`(?:\b(?:Twig_?(?:Simple)?(?:Function|Filter|Test)|Blade::(?:directive|if)|` +
		`registerHelper|add(?:Filter|Global)|(?:app_)?template_(?:filter|global|test)|` +
		`register\.(?:filter|tag|simple_tag))\(\s*(?:name=)?|env\w*\.(?:filters|globals|tests)\[)["'](\w+)["']`)
	table = lazy.Regexp(`\bFuncMap\{|env\w*\.(?:filters|globals|tests)\.update\(`)
	entry = lazy.Regexp(`\A\s*(?:["'](\w+)["']\s*:|(\w+)=)`)
)

var decorator = lazy.Regexp(`@register\.(?:filter|\w*tag)\b|@[\w.]*template_(?:filter|global|test)\b`)

// IsRegistered reports whether a function's code has a decorator that gives it to templates.
func IsRegistered(code string) bool { return decorator().MatchString(code) }

// Macros yields the names of those that a template defines.
func Macros(text string) Words { return groups(macro, "macro", text) }

// Parts yields the names under which a template defines others.
func Parts(text string) Words { return groups(part, "{{", text) }

// Registered yields the names under which some source gives functions to templates.
func Registered(text string) Words {
	return func(yield func(int, string) bool) {
		for offset, name := range groups(registration, "", text) {
			if !yield(offset, name) {
				return
			}
		}
		for _, at := range table().FindAllStringIndex(text, -1) {
			for _, start := range entriesOf(text, at[1]) {
				for offset, name := range groups(entry, "", text[start:]) {
					if !yield(start+offset, name) {
						return
					}
				}
			}
		}
	}
}

// entriesOf returns where each entry starts, in a table whose bracket is opened before an offset.
func entriesOf(text string, start int) []int {
	starts := []int{start}
	for i, depth := start, 0; i < len(text) && depth >= 0; i++ {
		switch text[i] {
		case '(', '{', '[':
			depth++
		case ')', '}', ']':
			depth--
		case ',':
			if depth == 0 {
				starts = append(starts, i+1)
			}
		}
	}
	return starts
}

var (
	opening   = lazy.Regexp(`(?:\{[{%]-?[#~]?|[|(]|\{\{-?\s*(?:if|else if|range|with)\s|:=|\bimport\s[\w, ]*)\s*\z`)
	argument  = lazy.Regexp(`\A +(?:[.$"'(]|\w[\w.]*\s*(?:[.$"')]|-?\}\}))`)
	directing = lazy.Regexp(`(?:\A|\s)@\z`)
)

// IsCalled reports whether a name at an offset of a template is called, as a function, a filter or a
// tag. Only a macro may be called as a member.
func IsCalled(text string, offset int, name string, isMacro bool) bool {
	before, after := text[max(offset-80, 0):offset], text[offset+len(name):]
	if directing().MatchString(before) {
		return !isMacro && strings.HasPrefix(after, "(")
	}
	isInCode := slices.ContainsFunc(findCode(text), func(at [2]int) bool {
		return strings.Contains(text[at[0]:at[0]+2], "{") && at[0] <= offset && offset < at[1]
	})
	switch {
	case !isInCode || strings.HasPrefix(after, "."):
		return false
	case strings.HasPrefix(after, "("):
		return isMacro || !strings.HasSuffix(before, ".")
	case isMacro:
		return strings.Contains(opening().FindString(before), "import")
	}
	// Unless it is a tag or a filter, a word with no argument may as well be a variable.
	lead := strings.TrimRight(before, " -")
	isNamed := strings.HasSuffix(lead, "{%") || strings.HasSuffix(lead, "|")
	return opening().MatchString(before) && (isNamed || argument().MatchString(after))
}

// builtIn holds the functions, filters and helpers that the common engines and their frameworks give every template.
var builtIn = strings.Fields(`
	and call eq ge gt html index js le len lt ne not or print printf println slice urlquery

	abs add attr batch capitalize center cut cycle date default dict dictsort dump e escape filesizeformat first
	float floatformat format get_flashed_messages gettext groupby indent int items join json_encode keys last
	length linebreaks linebreaksbr list lower map max merge min ngettext nl2br number_format random range raw
	reject replace reverse round safe select slugify sort split static string striptags sum time timesince title
	tojson trans trim truncate truncatechars truncatewords unique upper url url_encode url_for urlencode urlize
	wordcount wordwrap yesno

	abort app asset auth back cache collect config cookie csrf_field csrf_token encrypt decrypt env event logger
	mix now old optional path public_path redirect request response route session storage_path str today value view

	button_tag button_to capture check_box_tag class_names concat content_for content_tag csrf_meta_tags
	current_page distance_of_time_in_words dom_class dom_id excerpt favicon_link_tag form_for form_tag form_with
	hidden_field_tag highlight image_path image_tag image_url asset_path asset_url javascript_include_tag
	javascript_tag l label_tag link_to link_to_if link_to_unless link_to_unless_current localize mail_to
	number_to_currency number_to_human number_to_human_size number_to_percentage number_to_phone
	number_with_delimiter number_with_precision options_for_select pluralize render safe_join sanitize select_tag
	simple_format strip_links strip_tags stylesheet_link_tag submit_tag t tag text_area_tag text_field_tag
	time_ago_in_words time_tag to_sentence translate word_wrap`)

// IsBuiltIn reports whether templates may have a function of a name, though the project gives them none.
func IsBuiltIn(name string) bool { return slices.Contains(builtIn, name) }
