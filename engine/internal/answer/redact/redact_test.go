package redact

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// noise returns n characters of chars. Fixtures are built from it, so that no
// scanner finds a token in this file.
func noise(chars string, n int) string {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	b := make([]byte, n)
	for i := range b {
		b[i] = chars[random.IntN(len(chars))]
	}
	return string(b)
}

const (
	hex   = "0123456789abcdef"
	upper = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	mixed = upper + "abcdefghijklmnopqrstuvwxyz0189"
)

var tokens = map[string]string{
	"age-key":            "AGE-SECRET-KEY-1" + noise(upper, 58),
	"anthropic-key":      "sk-ant-api03-" + noise(mixed+"_-", 93) + "AA",
	"aws-key":            "AKIA" + noise(upper, 16),
	"databricks-token":   "dapi" + noise(hex, 32),
	"digitalocean-token": "dop_v1_" + noise(hex, 64),
	"docker-token":       "dckr_pat_" + noise(mixed, 27),
	"github-token":       "ghp_" + noise(mixed, 36),
	"gitlab-token":       "glpat-" + noise(mixed, 20),
	"google-key":         "AIza" + noise(mixed+"_-", 35),
	"google-secret":      "GOCSPX-" + noise(mixed, 28),
	"google-token":       "ya29." + noise(mixed, 120),
	"grafana-token":      "glsa_" + noise(mixed, 32) + "_" + noise(hex, 8),
	"groq-key":           "gsk_" + noise(mixed, 52),
	"huggingface-token":  "hf_" + noise(mixed, 34),
	"jwt":                "eyJ" + noise(mixed, 33) + ".eyJ" + noise(mixed, 60) + "." + noise(mixed, 43),
	"linear-key":         "lin_api_" + noise(mixed, 40),
	"npm-token":          "npm_" + noise(mixed, 36),
	"openai-key":         "sk-" + noise(mixed, 48),
	"pypi-token":         "pypi-AgE" + noise(mixed+"_-", 150),
	"rubygems-key":       "rubygems_" + noise(hex, 48),
	"sendgrid-key":       "SG." + noise(mixed, 22) + "." + noise(mixed, 43),
	"shopify-token":      "shpat_" + noise(hex, 32),
	"slack-token":        "xoxb-" + noise("123456789", 12) + "-" + noise(mixed, 24),
	"slack-webhook":      "hooks.slack.com/services/T" + noise(upper, 8) + "/B" + noise(upper, 10) + "/" + noise(mixed, 24),
	"stripe-key":         "sk_live_" + noise(mixed, 24),
	"vault-token":        "hvs." + noise(mixed, 95),
}

func check(t *testing.T, text, want string, wantLines ...int) {
	t.Helper()
	got, lines := Mask(text)
	if got != want || !slices.Equal(lines, wantLines) {
		t.Errorf("Mask(%q)\n got %q, lines %v\nwant %q, lines %v", text, got, lines, want, wantLines)
	}
}

func TestTokens(t *testing.T) {
	places := []string{"@", `key = "@"`, "Use @.", "TOKEN=@\r", `"a\n@"`, "?t%3D@&x", "https://@:x", "é@é", "env.key_@", "@ @"}
	for _, s := range shapes {
		token, ok := tokens[s.kind]
		if !ok {
			t.Fatalf("no fixture for %s", s.kind)
		}
		for _, place := range places {
			text := "one\n" + place + "\nthree"
			check(t, strings.ReplaceAll(text, "@", token), strings.ReplaceAll(text, "@", "[masked:"+s.kind+"]"), 2)
		}
	}
}

func TestNoShapeEscapesTheWindow(t *testing.T) {
	for _, s := range shapes {
		for _, prefix := range s.prefixes {
			all := prefix + string(s.body)
			if len(prefix)+s.shortest < shortestToken || tokenAlphabet.span(all) < len(all) {
				t.Errorf("findTokens would skip a token that begins %q", prefix)
			}
		}
	}
}

func armour(edge, label string) string { return "-----" + edge + " " + label + "-----" }

func TestPrivateKeys(t *testing.T) {
	begin := armour("BEGIN", "RSA PRIVATE KEY")
	end := armour("END", "RSA PRIVATE KEY")
	secrets := strings.NewReplacer("<", begin, ">", end,
		"@", noise(mixed+"+/", 64), "~", noise(mixed, 6)+"==", "^", noise(mixed, 20), "!", noise(mixed, 40)+`\/`+noise(mixed, 23))
	const m = "[masked:private-key]"
	masks := strings.NewReplacer("<", begin, ">", end, "@", m, "~", m, "^", m, "!", m)
	for _, test := range []struct {
		form  string
		lines []int
	}{
		{"key := `<\n@\n@\n~\n>`\nnext()\n", []int{2, 3, 4}},
		{"<\r\n@\r\n~\r\n>\r\n", []int{2, 3}},
		{`{"key": "<\n@\n!\n~\n>\n", "user": "someone"}`, []int{1}},
		{"k = (b\"<\\n\"\n  b\"@\\n\"\n  b\"~\\n\"\n  b\">\")", []int{2, 3}},
		{"k := \"<\\n\" +\n\t\"@\\n\" +\n\t\"~\\n\" +\n\t\">\"", []int{2, 3}},
		{"// <\n// @\n// ~\n// >\n", []int{2, 3}},
		{"KEY=< @ @ ~ >", []int{1}},
		{"<\nProc-Type: 4,ENCRYPTED\nDEK-Info: DES-CBC,00\n\n@\n~\n>", []int{5, 6}},
		{"<\n^\n>", []int{2}},
		{"<\n@\n^", []int{2, 3}},
	} {
		check(t, secrets.Replace(test.form), masks.Replace(test.form), test.lines...)
	}
}

func TestRealKey(t *testing.T) {
	der, err := x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed([]byte(noise(mixed, ed25519.SeedSize))))
	if err != nil {
		t.Fatal(err)
	}
	for _, label := range []string{"PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"} {
		text := string(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der}))
		check(t, text, armour("BEGIN", label)+"\n[masked:private-key]\n"+armour("END", label)+"\n", 2)
	}
}

var ordinary = []string{
	"",
	"token = get_token()",
	`url := "https://user:pass@host/db"`,
	`class="sk-folding-cube-with-a-very-long-modifier-name"`,
	"npm_config_user_agent_string_for_the_registry_client",
	"hf_hub_download_with_retries_and_exponential_backoff()",
	"ASIA_PACIFIC_SOUTHEAST_REGION, ASIAPACIFICSOUTHEASTREGION",
	`"xoxb-your-token-goes-right-here"`,
	"task-" + noise(mixed, 40),
	"sha256:" + noise(hex, 64),
	"eyJ" + noise(mixed, 80),
	`if strings.HasPrefix(s, "` + armour("BEGIN", "PRIVATE KEY") + `") { return "unencryptedPrivateKey" }`,
	`"` + armour("BEGIN", "PRIVATE KEY") + `\n" + base64EncodedPrivateKey + "\n` + armour("END", "PRIVATE KEY") + `"`,
	armour("BEGIN", "CERTIFICATE") + "\n" + noise(mixed, 64) + "\n" + armour("END", "CERTIFICATE"),
	armour("END", "PRIVATE KEY") + "\n" + noise(mixed, 64),
}

func TestOrdinaryCodeIsUntouched(t *testing.T) {
	for _, text := range ordinary {
		check(t, text, text)
	}
}

func TestMaskInvariants(t *testing.T) {
	parts := append([]string{"\n", "\r\n", `\n`, " ", `"`, "-", "\xff", noise(mixed, 64), "QQ==",
		armour("BEGIN", "PRIVATE KEY"), armour("END", "PRIVATE KEY")}, ordinary...)
	for _, s := range shapes {
		parts = append(parts, tokens[s.kind])
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		picked := make([]string, random.IntN(10))
		for i := range picked {
			picked[i] = parts[random.IntN(1+random.IntN(len(parts)))]
		}
		text := strings.Join(picked, "")
		checkLines(t, text, Mask)
		masked, _ := Mask(text)
		if again, _ := Mask(masked); again != masked {
			t.Fatalf("Mask(%q)\n once %q\ntwice %q", text, masked, again)
		}
	}
}

func BenchmarkMaskClean(b *testing.B) {
	text := strings.Repeat("// ServeHTTP conforms to the interface.\nfunc (e *Engine) ServeHTTP(w http.ResponseWriter, req *http.Request) {\n"+
		"\tc := e.pool.Get().(*Context)\n\tc.writermem.reset(w)\n\te.handleHTTPRequestAndRecover(c)\n}\n", 200)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Mask(text)
	}
}
