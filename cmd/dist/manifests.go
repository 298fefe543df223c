package main

import (
	"encoding/json"
	"strings"
)

// The registry allows a description 100 characters.
const description = "What a code change can break and what to read to make it, from the language's own type checker."

type object = map[string]any

// registryEntry returns server.json. The registry takes a native program only as an
// MCP bundle.
func (r release) registryEntry(packages []object) object {
	return object{
		"$schema":     "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
		"name":        r.name,
		"title":       "ripple",
		"description": description,
		"version":     r.version,
		"packages":    packages,
	}
}

func (r release) registryPackage(bundle file) object {
	return object{
		"registryType": "mcpb",
		"identifier":   strings.TrimSuffix(r.url, "/") + "/" + bundle.name,
		"fileSha256":   bundle.sum(),
		"transport":    object{"type": "stdio"},
	}
}

// bundleManifest tells a host how to start the program in a bundle, and has it ask
// the user for a project.
func (r release) bundleManifest(goos, program string) object {
	return object{
		"manifest_version": "0.3",
		"name":             "ripple",
		"version":          r.version,
		"description":      description,
		"author":           object{"name": r.author},
		"compatibility":    object{"platforms": []string{strings.Replace(goos, "windows", "win32", 1)}},
		"server": object{
			"type":        "binary",
			"entry_point": program,
			"mcp_config": object{
				"command": "${__dirname}/" + program,
				"args":    []string{"mcp", "--repo", "${user_config.repo}"},
			},
		},
		"user_config": object{
			"repo": object{
				"type":        "directory",
				"title":       "Project",
				"description": "The repository to answer questions about",
				"required":    true,
			},
		},
	}
}

func jsonFile(name string, value object) (file, error) {
	data, err := json.MarshalIndent(value, "", "  ")
	return file{name: name, data: append(data, '\n')}, err
}
