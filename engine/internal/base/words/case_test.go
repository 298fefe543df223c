package words

import "testing"

func TestCases(t *testing.T) {
	for name, want := range map[string][3]string{
		"due_at":      {"due_at", "dueAt", "DueAt"},
		"UserID":      {"user_id", "userId", "UserId"},
		"HTTPServer2": {"http_server2", "httpServer2", "HttpServer2"},
		"late-mark":   {"late_mark", "lateMark", "LateMark"},
		"état_civil":  {"état_civil", "étatCivil", "ÉtatCivil"},
		"__":          {"", "", ""},
	} {
		if got := [3]string{Snake(name), Camel(name), Pascal(name)}; got != want {
			t.Errorf("%s is spelled %q, want %q", name, got, want)
		}
	}
}
