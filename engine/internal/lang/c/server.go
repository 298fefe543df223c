package c

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/program"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/servers"
	"ripple/index"
	"ripple/lsp/protocol"
)

var description = &servers.Description{
	Language: info.Name,
	Products: []*servers.Product{clangd},
	IDs:      map[string]string{".cc": "cpp", ".cpp": "cpp", ".cxx": "cpp", ".hh": "cpp", ".hpp": "cpp", ".hxx": "cpp"},
	Probe:    servers.Probe{Path: probeFile, Text: "int a;\nint *b = &a;\n"},
	Loading:  servers.Loading{InFlight: 2}, // clangd keeps three syntax trees, and one is the probe's
	Answers:  servers.Answers{Direct: true, Spelled: true, Partial: true, SyntaxFirst: isPlainC},
	Gaps: servers.Gaps{
		RequiredMissing: "an included file was not found, so uses may be missing; a compile_commands.json from a finished build would help",
	},
	Quirks: servers.Quirks{Locate: locateDefinition, Linkage: linkageOf, Adapt: adapt, IsIncluded: isHeader},
}

// isPlainC reports whether a file is certain to have no overloads, namespaces or templates.
func isPlainC(file string) bool { return path.Ext(file) == ".c" }

// The oldest clangd that says where a symbol is declared, and a bound on the newest.
const oldestClangd, newestClangd = 16, 26

var clangd = &servers.Product{
	Name: "clangd",
	Locate: func(dir string, project program.Project) *servers.Server {
		// Without --query-driver it runs no compiler. Its index would hold only what each
		// file's own answers do. It must not find the project's own database in a subfolder.
		args := []string{
			"--compile-commands-dir=" + servers.RootFolder, "--background-index=false", "--enable-config=false", "--clang-tidy=false", "--log=error",
		}
		for version := newestClangd; version >= oldestClangd; version-- { // Debian's plain clangd may be too old
			if server := servers.In(project, dir, "clangd-"+strconv.Itoa(version), args...); server != nil {
				return server
			}
		}
		return servers.In(project, dir, "clangd", args...)
	},
	Remedy: func(program.Project) string {
		return "install clangd " + strconv.Itoa(oldestClangd) + " or later, as with `apt install clangd-19` or `brew install llvm`"
	},
	Env: []string{"TMPDIR=" + servers.ScratchFolder, "TMP=" + servers.ScratchFolder}, // for its precompiled headers
}

// A clangSymbol is clangd's answer to textDocument/symbolInfo.
type clangSymbol struct {
	Name, USR   string
	Declaration *lsp.Location `json:"declarationRange"`
	Definition  *lsp.Location `json:"definitionRange"`
}

// locateDefinition asks the file's own syntax tree. textDocument/definition would also ask the
// index, whose answers depend on which files were open, and match dependent names by spelling.
// It is used only for macros, which are not in the tree.
func locateDefinition(
	ctx context.Context, call servers.Call, params lsp.TextDocumentPositionParams,
) (places protocol.Locations, err error) {
	var symbols []clangSymbol
	if err := call(ctx, "textDocument/symbolInfo", params, &symbols); err != nil {
		return nil, err
	}
	for _, symbol := range symbols {
		switch {
		case strings.Contains(symbol.USR, "@macro@"):
			err := call(ctx, "textDocument/definition", params, &places)
			return places, err
		case symbol.Definition != nil && strings.HasSuffix(symbol.USR, "@"+symbol.Name):
			// Where a type's members are; a method's key goes on to its parameters.
			places = append(places, *symbol.Definition)
		case symbol.Declaration != nil:
			places = append(places, *symbol.Declaration)
		}
	}
	return places, nil
}

func linkageOf(
	ctx context.Context, call servers.Call, params lsp.TextDocumentPositionParams, declared *index.Symbol,
) (string, index.UseKind, error) {
	var symbols []clangSymbol
	if err := call(ctx, "textDocument/symbolInfo", params, &symbols); err != nil {
		return "", 0, err
	}
	isMisheard := len(symbols) > 0 && declared.Kind == index.KindFunction && lexer.IsName(declared.Name) &&
		symbols[0].Name != declared.Name
	if len(symbols) == 0 || isMisheard {
		key, role := unreadLinkage(declared)
		return key, role, nil
	}
	symbol := symbols[0]
	isExtern := strings.HasPrefix(declared.Signature, "extern")
	tentative := declared.Kind == index.KindValue && !isExtern && !isHeader(string(params.TextDocument.URI))
	if at := symbol.Definition; tentative || at != nil && at.Range.Start == params.Position {
		return symbol.USR, index.Provide, nil
	}
	return symbol.USR, index.Require, nil
}

// unreadLinkage returns the key that clang would give a function of C that is switched off.
func unreadLinkage(declared *index.Symbol) (string, index.UseKind) {
	isStatic := slices.Contains(strings.Fields(declared.Signature), "static")
	if declared.Kind != index.KindFunction || isStatic {
		return "", 0
	}
	if slices.ContainsFunc(declared.Decls, func(d index.Decl) bool { return d.Body < d.End }) {
		return "c:@F@" + declared.Name, index.Provide
	}
	return "c:@F@" + declared.Name, index.Require
}

// adapt adds the stand-ins, which only a parser asks about.
func adapt(file string, text *source.Text) string {
	if _, parses := any(Language{}).(lang.Parser); !parses {
		return text.Content
	}
	lines, _ := preprocess(text.Content).standIns()
	if isPlainC(file) {
		return withoutPreamble(text.Content) + lines
	}
	return text.Content + lines
}

var firstInclude = lazy.Regexp(`(?m)^#include\b`)

// withoutPreamble keeps clangd from compiling and indexing a file's headers apart, which in C takes far longer than to
// read them. Its preamble ends at a directive that starts with a comment, and it knows an include by its line alone.
func withoutPreamble(text string) string {
	at := firstInclude().FindStringIndex(text)
	if at == nil || strings.LastIndex(text[:at[0]], "/*") > strings.LastIndex(text[:at[0]], "*/") {
		return text
	}
	return text[:at[0]] + "#/**/" + text[at[0]+len("#"):]
}
