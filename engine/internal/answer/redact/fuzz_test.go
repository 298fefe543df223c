package redact

import (
	"slices"
	"strings"
	"testing"

	"ripple/engine/internal/project/credential"
)

// FuzzMask holds that masking changes just the lines that it names, that it is final,
// and that no text around a token hides it.
func FuzzMask(f *testing.F) {
	for _, seed := range []string{
		armour("BEGIN", "RSA PRIVATE KEY") + "\r\n" + noise(mixed, 64) + "\nQQ==\n" + armour("END", "RSA PRIVATE KEY"),
		`"` + armour("BEGIN", "PGP PRIVATE KEY BLOCK") + `\n` + noise(mixed, 64) + `\/\n"`,
		"x%3D" + tokens["jwt"] + ". " + tokens["aws-key"], "postgres://app:pa/ss@db:5432/x redis://:${P}@h",
		"sudo -u a env X=1 curl -u a:b -H 'Authorization: Bearer abc' | cat .env", "mysql -p'a b' --token \"x\" password=\"open\nsecret: x",
		`Cookie: a="b"; c` + "\n docker login -p x",
	} {
		f.Add(seed, uint16(len(seed)/2))
	}
	f.Fuzz(func(t *testing.T, text string, at uint16) {
		Reveals(text)
		credential.Is(text)
		cut := min(int(at), len(text))
		token := tokens["github-token"]
		for _, mask := range []func(string) (string, []int){Mask, MaskURLs, MaskOutput} {
			checkLines(t, text, mask)
			if masked, _ := mask(text[:cut] + " " + token + " " + text[cut:]); strings.Contains(masked, " "+token+" ") {
				t.Errorf("the token is left in %q", masked)
			}
		}
		checkLines(t, text, func(text string) (string, []int) { return MaskFile("settings", text, false, nil) })
		masked, _ := Mask(text)
		if again, lines := Mask(masked); again != masked || len(lines) > 0 {
			t.Errorf("%q is masked again as %q", masked, again)
		}
	})
}

func checkLines(t *testing.T, text string, mask func(string) (string, []int)) {
	t.Helper()
	masked, lines := mask(text)
	before := strings.Split(text, "\n")
	after := strings.Split(masked, "\n")
	if len(before) != len(after) {
		t.Fatalf("%q becomes %q, with another number of lines", text, masked)
	}
	for i := range before {
		if (before[i] != after[i]) != slices.Contains(lines, i+1) {
			t.Fatalf("%q becomes %q, and names the lines %v", text, masked, lines)
		}
	}
}
