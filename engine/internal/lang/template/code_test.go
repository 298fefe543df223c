package template

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const anyCode = `(?s)\{\{.*?\}\}|\{%.*?%\}|\{!!.*?!!\}|<%.*?%>|<\?.*?\?>|<#.*?>|[$#*]\{.*?\}|@\w+ ?\([^\n]*\)|` +
	`(?:\s[(\[*:@][\w.:()\[\]-]+|\s(?:v-|x-|ng-|th:|wire:|on|data-action)[\w.:-]*)=(?:"[^"]*"|'[^']*')`

func TestFindCodeAgreesWithAPlainSearch(t *testing.T) {
	pieces := strings.Split(`{{|}}|{%|%}|{!!|!!}|<%|%>|<?|?>|<#|>|${|#{|*{|}|@if|(|)|[a]|*a|:a|v-|x-|ng-|th:|wire:|on|`+
		`data-action|="a"|='b'|a|é| | | |`+"\n|\t", "|")
	plain := regexp.MustCompile(anyCode)
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var text strings.Builder
		for range 12 {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		got, want := findCode(text.String()), plain.FindAllStringIndex(text.String(), -1)
		if !slices.EqualFunc(got, want, func(a [2]int, b []int) bool { return slices.Equal(a[:], b) }) {
			t.Fatalf("in %q, code is at %v, want %v", text.String(), got, want)
		}
	}
}
