package engine

// The files in testdata/stored were written by the release that gave each format its
// version. They are never changed: a new version gets a new folder.

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"ripple/engine/internal/base/home"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/builtin"
	"ripple/engine/internal/lang/defined"
	"ripple/engine/internal/project/settings"
)

func (s *sandbox) sample(name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", "stored", name))
	s.must(err)
	return string(data)
}

func (s *sandbox) store(path, text string) {
	s.must(home.WriteFile(filepath.Join(s.home, path), []byte(text)))
}

func TestBaselineOfVersion1Opens(t *testing.T) {
	s := newSandbox(t, map[string]string{"kept.txt": "one\n", "edited.txt": "after\n", "data.bin": "\x00\x01"})
	s.store(fmt.Sprintf("state/baselines/%.12x.zip", sha256.Sum256([]byte(s.dir))), s.sample("1/baseline.zip"))
	answer, err := s.open().Diff(t.Context(), SurveyOptions{})
	s.must(err)
	for text, want := range map[string]bool{"-before\n+after\n": true, "odd é.txt": true, "-café\n": true, "kept.txt": false, "data.bin": false} {
		if strings.Contains(answer.Text, text) != want {
			t.Errorf("that it has %q should be %v:\n%s", text, want, answer.Text)
		}
	}
}

func TestCaptureOfVersion1Opens(t *testing.T) {
	s := newSandbox(t, nil)
	s.store("state/captures/01798197869496516715-EXFJQNH5.json", s.sample("1/capture.json"))
	answer, err := s.open().Captures(t.Context(), CapturesOptions{Anywhere: true, Failed: true})
	s.must(err)
	for _, want := range []string{`command="sh -c`, `exit="3"`, `dir="/project"`, `time="2026-12-2`, `duration="7ms"`, "\nedited.txt:1: wrong é\n"} {
		if !strings.Contains(answer.Text, want) {
			t.Errorf("no %s in\n%s", want, answer.Text)
		}
	}
}

func TestTrustOfVersion1Holds(t *testing.T) {
	s := newSandbox(t, nil)
	record := strings.Replace(s.sample("1/trust.toml"), `"/project"`, strconv.Quote(s.dir), 1)
	s.store(fmt.Sprintf("state/trust/%.16x", sha256.Sum256([]byte(s.dir))), record)
	if trusted, err := settings.Trusted(s.dir); !trusted {
		t.Errorf("the project is not trusted: %v", err)
	}
}

func TestSettingsOfVersion1Open(t *testing.T) {
	s := newSandbox(t, nil)
	project, err := settings.LoadProject(s.sample("1/project.toml"))
	if want := (settings.Project{Include: []string{"src"}, Exclude: []string{"**/*.pb.go"}, GoTags: []string{"e2e"}}); !reflect.DeepEqual(project, want) {
		t.Errorf("the project's settings are %+v, %v", project, err)
	}

	s.store("config/settings.toml", s.sample("1/settings.toml"))
	user, err := settings.LoadUser(builtin.Languages())
	if err != nil || user.Server("python") != "ty" || len(user.Languages) != 1 {
		t.Fatalf("the user's settings are %+v, %v", user, err)
	}
	want := defined.Definition{
		Extensions: []string{".lua"}, Config: []string{".luarc.json"}, TestFiles: []string{"*_spec.lua"},
		LineComment: "--", BlockComment: []string{"--[[", "]]"}, Quotes: []string{"'"},
		Command: []string{"lua-language-server", "--stdio"}, ID: "luau", Safe: true, Probe: "local a = 1\nreturn a",
		Initialization: map[string]any{"quiet": true}, Settings: map[string]any{"Lua": map[string]any{"telemetry": false}},
	}
	got := user.Languages[0].(*defined.Language).Definition
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the language is %+v", got)
	}
}

// recordedShop is the project that the sample record is of, but for a comment that has moved its lines since.
var recordedShop = map[string]string{
	"shop.py": "# The shop.\ndef run(name):\n    return add() if name else remove()\n\n\n" +
		"def add():\n    return 1\n\n\ndef remove():\n    return 2\n",
	"test_shop.py": "from shop import run\n\n\ndef test_add():\n    run(1)\n\n\ndef test_remove():\n    run(0)\n",
}

func TestRecordOfVersion1Opens(t *testing.T) {
	if _, canParse := builtin.Languages().Named("python").(lang.Parser); !canParse {
		t.Skip("a build without cgo has no parser")
	}
	s := newSandbox(t, recordedShop)
	s.store(fmt.Sprintf("state/records/%.12x.record", sha256.Sum256([]byte(filepath.Join(s.dir, ".git")))), s.sample("1/tests.record"))
	answer, err := s.open().Impact(t.Context(), ImpactOptions{Symbols: []string{"shop.py:add"}, Format: FormatCommands})
	s.must(err)
	if want := "pytest test_shop.py::test_add\n"; answer.Text != want {
		t.Errorf("the commands are %q, want %q", answer.Text, want)
	}
}
