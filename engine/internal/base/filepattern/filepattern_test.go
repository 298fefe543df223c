package filepattern

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestATextNamesAFile(t *testing.T) {
	for _, test := range []struct {
		text, file string
		want       bool
	}{
		{"./job.js", "src/job.js", true},
		{"node bin/cli.js --help", "bin/cli.js", true},
		{"./rules/*.js", "src/rules/late.js", true},
		{"./rules/**/*.js", "src/rules/a/late.js", true},
		{"./rules/*.js", "src/late.js", false},
		{"./*.js", "src/late.js", true},
		{"./*.js", "lib/late.js", false},
		{"*/templates/home.html", "web/templates/home.html", true},
		{"front/base.html", "templates/front/base.html", true},
		{"front/base.html", "templates/storefront/base.html", false},
		{"shop.middleware.Audit", "shop/middleware.py", true},
		{"shop.cli:main", "src/shop/cli.py", true},
		{"shop.plugins.*", "shop/plugins/csv.py", true},
		{"user.name", "user.py", false},
		{"data/cities", "tests/data/cities/rome.json", true},
		{"https://example.com/README.md", "README.md", false},
		{"/api/items", "api/items.py", false},
	} {
		got := false
		for _, pattern := range In("src/main.js", test.text) {
			got = got || Fits(pattern, test.file)
		}
		if got != test.want {
			t.Errorf("%q names %s: got %v", test.text, test.file, got)
		}
	}
}

func TestAnIndexFindsAllThatFit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	spell := func(parts ...string) string {
		var b strings.Builder
		for range random.IntN(4) {
			b.WriteString(parts[random.IntN(len(parts))] + []string{"/", "."}[random.IntN(2)])
		}
		return b.String() + parts[random.IntN(len(parts))]
	}
	var patterns []string
	for range 300 {
		patterns = append(patterns, []string{"", "/"}[random.IntN(2)]+spell("a", "b", "c", "*", "a*"))
	}
	index := NewIndex(patterns)
	for range 500 {
		file := spell("a", "b", "c", "ab")
		var want []int
		for i, pattern := range patterns {
			if Fits(pattern, file) {
				want = append(want, i)
			}
		}
		if got := index.Fitting(file); !slices.Equal(got, want) {
			t.Fatalf("%s: got %v, want %v", file, got, want)
		}
	}
}
