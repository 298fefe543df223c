package mcpserver

import (
	"context"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"ripple/engine"
)

const readmeType = "text/plain" // whatever its markup

// addReadme offers the README of every project that may be read, and lists the
// default project's.
//
// It does both in middleware. The SDK lists only a URI that net/url parses, which
// one with an encoded slash in its host is not. And its templates do not match the
// characters that JavaScript's encoder leaves alone, such as parentheses.
func addReadme(server *mcp.Server, e *engine.Engine) {
	server.AddResourceTemplate(
		&mcp.ResourceTemplate{
			URITemplate: "repo://{repo}/readme", Name: "readme", MIMEType: readmeType,
			Description: "A repository's README. repo is its percent-encoded path.",
		},
		func(ctx context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			return readReadme(ctx, e, request.Params.URI)
		})
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if read, ok := request.(*mcp.ReadResourceRequest); ok && read.Params != nil {
				return readAsEncoded(read, func() (mcp.Result, error) { return next(ctx, method, request) })
			}
			result, err := next(ctx, method, request)
			if list, ok := result.(*mcp.ListResourcesResult); ok && list != nil {
				if root, err := e.Root(""); err == nil {
					list.Resources = append(list.Resources, &mcp.Resource{
						URI:         readmeURI(root),
						Name:        "readme",
						MIMEType:    readmeType,
						Description: "This project's README.",
					})
				}
			}
			return result, err
		}
	})
}

// readAsEncoded reads a resource under its fully encoded URI, and answers under the
// one that was given.
func readAsEncoded(request *mcp.ReadResourceRequest, read func() (mcp.Result, error)) (mcp.Result, error) {
	given := request.Params.URI
	if repo, ok := readmeRepo(given); ok {
		request.Params.URI = readmeURI(repo)
	}
	result, err := read()
	if result, ok := result.(*mcp.ReadResourceResult); ok && result != nil {
		for _, content := range result.Contents {
			content.URI = given
		}
	}
	return result, err
}

func readReadme(ctx context.Context, e *engine.Engine, uri string) (*mcp.ReadResourceResult, error) {
	repo, ok := readmeRepo(uri)
	if !ok {
		return nil, mcp.ResourceNotFoundError(uri)
	}
	answer, err := e.Readme(ctx, engine.Request{Repo: repo})
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: answer.Text}}}, nil
}

// completeRepo suggests the default project for the template's repo, and nothing for
// other arguments.
func completeRepo(e *engine.Engine) func(context.Context, *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
	return func(_ context.Context, request *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
		values := []string{}
		argument := request.Params.Argument
		if root, err := e.Root(""); err == nil && argument.Name == "repo" && strings.HasPrefix(root, argument.Value) {
			values = append(values, root)
		}
		return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: values}}, nil
	}
}

func readmeURI(repo string) string {
	return "repo://" + strings.ReplaceAll(url.QueryEscape(repo), "+", "%20") + "/readme"
}

func readmeRepo(uri string) (string, bool) {
	rest, starts := strings.CutPrefix(uri, "repo://")
	encoded, ends := strings.CutSuffix(rest, "/readme")
	repo, err := url.PathUnescape(encoded)
	return repo, starts && ends && err == nil
}
