package main

// The npm packages: one for each platform, and one that runs whichever of those npm installed.

import (
	_ "embed"
	"fmt"
	"strings"
)

//go:embed launcher.js
var launcher []byte

// npmPlatform returns what Node.js calls a platform's system and processor.
func npmPlatform(platform string) (system, processor string) {
	system, processor, _ = strings.Cut(strings.NewReplacer("windows", "win32", "amd64", "x64").Replace(platform), "/")
	return system, processor
}

func (r release) npmNameFor(platform string) string {
	system, processor := npmPlatform(platform)
	return r.npmName + "-" + system + "-" + processor
}

func (r release) npmProgram(platform string, program, notices file) (file, error) {
	system, processor := npmPlatform(platform)
	fields := object{"os": []string{system}, "cpu": []string{processor}, "preferUnplugged": true}
	return r.npmPackage(r.npmNameFor(platform), fields, program, notices)
}

func (r release) npmLauncher(readme file) (file, error) {
	programs := object{}
	for _, platform := range r.platforms {
		programs[r.npmNameFor(platform)] = r.version
	}
	manifest := object{
		"bin":                  object{"ripple": "ripple.js"},
		"optionalDependencies": programs,
		"engines":              object{"node": ">=18"},
		"mcpName":              r.name,
	}
	return r.npmPackage(r.npmName, manifest, file{name: "ripple.js", data: launcher, executable: true}, readme)
}

// npmPackage returns what `npm pack` would make of some files.
func (r release) npmPackage(name string, manifest object, files ...file) (file, error) {
	manifest["name"] = name
	manifest["version"] = r.version
	manifest["description"] = description
	manifest["author"] = r.author
	written, err := jsonFile("package.json", manifest)
	if err != nil {
		return file{}, err
	}
	files = append(files, written)
	for i := range files {
		files[i].name = "package/" + files[i].name
	}
	data, err := tarGzip(files)
	stem := strings.NewReplacer("@", "", "/", "-").Replace(name)
	return file{name: fmt.Sprintf("%s-%s.tgz", stem, r.version), data: data}, err
}
