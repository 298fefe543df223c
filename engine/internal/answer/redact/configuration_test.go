package redact

import (
	"strings"
	"testing"

	"ripple/engine/internal/base/lazy"
)

func maskAs(name, text string, isSource bool) string {
	masked, _ := MaskFile(name, text, isSource, func() bool { return true })
	return masked
}

// In each text, «» are around what must be masked.
func TestValuesOfSecretKeysAreMasked(t *testing.T) {
	for _, marked := range []string{
		"  DB_PASSWORD: «two words» # a note\r\n  DB_USER: app\r\n",
		"password: «1234»",
		"password: &db «a,b}»",
		`- DB_PASSWORD=«a;b»`,
		`- "API_TOKEN=«a b»"`,
		`# secret_key_base: '«it''s»'`,
		`env: {DB_PASSWORD: «a», OTHER: b, API_KEY: «c»}`,
		`{"clientSecret":"«a\"b»","user":"c"}`,
		`{"dev": "PGPASSWORD=«a» node b"}`,
		`DB_PASSWORD: ${OTHER:-«a»}`,
		`url: x/${DB_PASSWORD:-«a»}/y`,
		"- name: DB_PASSWORD\n  value: «a b»\n- name: USER\n  value: c",
		`{"name": "API_TOKEN", "value": "«a»"}`,
		"password: |\n  «a»\n\n  «b: c»\nuser: d",
		"password:\n  «a»\nuser: d",
		"secret = <<EOT\n«a»\nEOT\nuser = 1",
		"variable \"db_password\" {\n  type = string\n  default = \"«a»\"\n}",
		`<add key="DB_PASSWORD" value="«a»"/>`,
		`<password>«a»</password><user>b</user>`,
		"<key>ApiKey</key>\n<string>«a»</string>",
		"ENV DB_PASSWORD «a»",
		"export DB_PASSWORD='«a»'",
		`$env:DB_PASSWORD = "«a»"`,
		"DB_PASSWORD ?= «a»",
		"spring.datasource.password=«a b»",
		"requirepass «a»",
		"serve --api-key «a» --port 1",
		"CREATE USER app PASSWORD '«a»';",
	} {
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		want := lazy.Regexp(`«.*?»`)().ReplaceAllString(marked, "[masked:secret]")
		if got := maskAs("settings", text, false); got != want {
			t.Errorf("%q became %q", text, got)
		}
		if again := maskAs("settings", want, false); again != want {
			t.Errorf("%q is masked again as %q", want, again)
		}
	}
}

func TestOtherSettingsAreLeft(t *testing.T) {
	for _, text := range []string{
		"DB_PASSWORD: ${DB_PASSWORD}", "DB_PASSWORD: ${DB_PASSWORD:?set it}", "token: ${{ secrets.TOKEN }}",
		"env: {TOKEN: ${{ secrets.TOKEN }}}", `password: <%= ENV["A"] %>`, `password: ""`, "password: !Ref Other",
		"password:\n  type: string", "password: # a note", `"password": {`, "password = var.password",
		"DB_PASSWORD_FILE: /run/secrets/db", "secretName: db", "token_ttl: 60", "max_tokens: 100", "id-token: write",
		"persist-credentials: false", `"jsonwebtoken": "^9.0.0"`, "proxy_pass http://app;", "# The password is long.",
		"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      key: password\n- name: A\n  value: b",
		`if [ "$TOKEN" == a ]; then`, "TOKEN=$(cat file)", "key: a",
	} {
		if got := maskAs("settings", text, false); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestOnlyConfigurationIsMaskedByKey(t *testing.T) {
	const text = "password: Word"
	for name, isSource := range map[string]bool{"a.py": true, "a.graphql": false, "config/locales/en.yml": false} {
		if got := maskAs(name, text, isSource); got != text {
			t.Errorf("in %s, it became %q", name, got)
		}
	}
}
