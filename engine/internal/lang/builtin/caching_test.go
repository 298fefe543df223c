package builtin

import (
	"strings"
	"testing"
)

// Each function calls fill only if it has no value yet, or else is no cache. It always calls other.
func TestCachesAreRecognised(t *testing.T) {
	for _, c := range []struct {
		language, heading, body string
		isCache                 bool
	}{
		{"python", "def f(k):", "\n  other()\n  if k not in SEEN:\n    SEEN[k] = fill(k)\n  return SEEN[k]", true},
		{"python", "def f(k):", "\n  if k in SEEN:\n    return SEEN[k]\n  v = fill(k)\n  SEEN[k] = v\n  other()", true},
		{"python", "def f(k):", "\n  try:\n    return SEEN[k]\n  except KeyError:\n    SEEN[k] = (\n  fill(k))", true},
		{"python", "def f(k):", "\n  v = SEEN.get(k)\n  if v is None:\n    v = fill(k)\n  SEEN[k] = v", true},
		{"python", "def f(self):", "\n  if not hasattr(self, '_v'):\n    self._v = fill()\n  other()", true},
		{"python", "def f():", "\n  global done\n  if not done:\n    done = True\n    fill()\n  other()", true},
		{"python", "def f():", "\n  global done\n  other()\n  if done:\n    return\n  done = True\n  fill()", true},
		{"python", "def f():", "\n  global ill\n  if ill is None:\n    ill = fill()\n  other()", true},
		{"python", "def f(c):", "\n  if c.v is None:\n    c.v = new()\n    c.v.a = fill()\n  other(c.v)", true},
		{"python", "def f():", "\n  global v\n  if v:\n    return v\n  v = new()\n  fill(v)\n  return other(v)", true},
		{"python", "def f(v):", "\n  if v is None:\n    v = fill()\n  other()", false},
		{"python", "def f(**options):", "\n  if 'a' not in options:\n    options['a'] = fill()", false},
		{"python", "def f(self):", "\n  old = self.v\n  self.v = fill()", false},
		{"typescript", "function f(k)", " {\n  if (!seen.has(k)) seen.set(k, fill(k));\n  other();\n}", true},
		{"typescript", "function f()", " {\n  if (!value) {\n    value = fill();\n  }\n  other();\n}", true},
		{"typescript", "get v()", " {\n  other();\n  return (this.#v ??= fill());\n}", true},
		{"typescript", "function f()", " {\n  other();\n  value = value || fill();\n}", true},
		{"typescript", "function f(v)", " {\n  if (!v) v = fill();\n}", false},
		{"php", "function f()", " {\n  static $v;\n  if ($v === null) {\n    $v = fill();\n  }\n  other();\n}", true},
		{"php", "function f($k)", " {\n  if (!isset(self::$seen[$k])) {\n    self::$seen[$k] = fill();\n  }\n}", true},
	} {
		var spared strings.Builder
		for _, span := range Languages().Named(c.language).Tests().Recording.Caching(c.heading, c.body).Fills {
			spared.WriteString(c.body[span.Start:span.End])
		}
		if text := spared.String(); strings.Contains(text, "fill(") != c.isCache || strings.Contains(text, "other(") {
			t.Errorf("%s%s\nis taken to spare %q", c.heading, c.body, text)
		}
	}
}

func TestCachingWrappersAreRecognised(t *testing.T) {
	caching := Languages().Named("python").Tests().Recording.Caching
	caches := map[string]bool{"functools.cache": true, "cached_property": true, "never_cache": false}
	for decorator, want := range caches {
		if got := caching("@"+decorator+"\ndef f():", " pass").IsWrapped; got != want {
			t.Errorf("that @%s caches is taken to be %v", decorator, got)
		}
	}
}
