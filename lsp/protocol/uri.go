package protocol

import (
	"net/url"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/sourcegraph/go-lsp"
)

// URI returns the file URI of an absolute path.
func URI(path string) lsp.DocumentURI {
	uri := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	if share, ok := strings.CutPrefix(uri.Path, "//"); ok && runtime.GOOS == "windows" {
		uri.Host, uri.Path, _ = strings.Cut(share, "/")
	}
	if !strings.HasPrefix(uri.Path, "/") {
		uri.Path = "/" + uri.Path
	}
	return lsp.DocumentURI(uri.String())
}

// Path returns the absolute path that a file URI names. It is false for any
// other URI. Programs escape URIs differently, so compare paths and not URIs.
func Path(uri lsp.DocumentURI) (string, bool) {
	parsed, err := url.Parse(string(uri))
	if err != nil || parsed.Scheme != "file" || parsed.Path == "" {
		return "", false
	}
	path := parsed.Path
	local := parsed.Host == "" || parsed.Host == "localhost"
	switch {
	case runtime.GOOS != "windows":
		if !local {
			return "", false
		}
	case !local:
		path = "//" + parsed.Host + path
	case len(path) >= 3 && path[2] == ':':
		path = strings.ToUpper(path[1:2]) + path[2:]
	}
	return filepath.Clean(filepath.FromSlash(path)), true
}
