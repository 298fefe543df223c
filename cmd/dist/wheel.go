package main

// The wheels, each of which holds the program as a script, and no Python.

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
)

// wheelTags gives the platforms that each build fits. That for Linux is static, and so needs no C library.
var wheelTags = map[string]string{
	"linux/amd64":   "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
	"linux/arm64":   "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
	"darwin/amd64":  "macosx_12_0_x86_64",
	"darwin/arm64":  "macosx_12_0_arm64",
	"windows/amd64": "win_amd64",
	"windows/arm64": "win_arm64",
}

// pythonVersion spells a semantic version as Python's packages do. A label that they lack becomes a local one.
func pythonVersion(version string) string {
	m := regexp.MustCompile(`^([\d.]+)(?:-(alpha|beta|rc|dev)\.?(\d*))?$`).FindStringSubmatch(version)
	switch {
	case m == nil:
		number, label, _ := strings.Cut(version, "-")
		return number + ".dev0+" + strings.NewReplacer("-", ".", "_", ".").Replace(strings.ToLower(label))
	case m[2] == "":
		return m[1]
	}
	return m[1] + strings.NewReplacer("alpha", "a", "beta", "b", "dev", ".dev").Replace(m[2]) + cmp.Or(m[3], "0")
}

func (r release) wheel(platform string, program, notices, readme file) (file, error) {
	version := pythonVersion(r.version)
	base := strings.ToLower(regexp.MustCompile(`[-_.]+`).ReplaceAllString(r.pypiName, "_")) + "-" + version
	metadata := fmt.Sprintf("Metadata-Version: 2.1\nName: %s\nVersion: %s\nSummary: %s\nAuthor: %s\nDescription-Content-Type: text/markdown\n\n%s",
		r.pypiName, version, description, strings.Join(strings.Fields(r.author), " "), readme.data)
	format := []byte("Wheel-Version: 1.0\nGenerator: ripple\nRoot-Is-Purelib: false\n")
	for tag := range strings.SplitSeq(wheelTags[platform], ".") {
		format = fmt.Appendf(format, "Tag: py3-none-%s\n", tag)
	}
	program.name = base + ".data/scripts/" + program.name
	files := []file{
		program,
		{name: base + ".dist-info/METADATA", data: []byte(metadata)},
		{name: base + ".dist-info/WHEEL", data: format},
		{name: base + ".dist-info/licenses/" + notices.name, data: notices.data},
	}

	record := file{name: base + ".dist-info/RECORD"}
	for _, f := range files {
		sum := sha256.Sum256(f.data)
		digest := base64.RawURLEncoding.EncodeToString(sum[:])
		record.data = fmt.Appendf(record.data, "%s,sha256=%s,%d\n", f.name, digest, len(f.data))
	}
	record.data = fmt.Appendf(record.data, "%s,,\n", record.name)
	data, err := zipFiles(append(files, record))
	return file{name: fmt.Sprintf("%s-py3-none-%s.whl", base, wheelTags[platform]), data: data}, err
}
