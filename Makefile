# make build              builds bin/ripple
# make test               installs the pinned language servers, runs every test, and counts those that skip
# make test-race          runs the tests of concurrent code under the race detector
# make test-long          runs the MCP project's tools, an install from a clone and a load; needs Node.js 22
# make test-runners       runs the printed test commands with Gradle, Maven and CTest too; see testdata/runners
# make test-hosts         has real agent hosts start ripple, with no network; needs unshare
# make fuzz               runs each fuzz target for FUZZTIME, by default 10m
# make vsix               packages the VS Code extension as dist/ripple.vsix
# make lint               needs golangci-lint 2 and actionlint
# make dist               builds a release in dist/; needs zig; see docs/contributing.md
# make bench CORPUS=DIR   times ripple beside its peers; BENCHFLAGS=-h lists the flags

# Tests move ripple's cache, and find the installed servers through this.
RIPPLE_SERVERS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/ripple/servers
export RIPPLE_SERVERS

# A release. Whoever publishes one replaces the placeholders.
VERSION ?= $(or $(patsubst v%,%,$(shell git describe --tags --match 'v[0-9]*' 2>/dev/null)),0.0.0-dev)
MCP_NAME ?= com.example/ripple
NPM_NAME ?= @example/ripple
PYPI_NAME ?= example-ripple
AUTHOR ?= Example
RELEASE_URL ?= https://example.com/ripple/v$(VERSION)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

client := cmd/ripple/testdata/mcpclient
browser := cmd/ripple/testdata/browser
runners := cmd/ripple/testdata/runners
conformance := cmd/ripple/testdata/conformance
hosts := cmd/ripple/testdata/hosts
extension := lsp/editors/vscode

.PHONY: build test test-race test-long test-hosts test-runners fuzz servers vsix lint dist bench

build:
	go build -o bin/ripple ./cmd/ripple

test: servers vsix $(client)/node_modules/.package-lock.json $(browser)/node_modules/.package-lock.json $(runners)/node_modules/.package-lock.json
	go run ./cmd/runtests -timeout 20m $(TESTFLAGS) ./...

test-race:
	go test -race $(TESTFLAGS) ./lsp/client ./mcpserver
	go test -race $(TESTFLAGS) ./engine -run 'ClientsSee|CancellingEnds'

test-long: $(conformance)/node_modules/.package-lock.json
	go test ./cmd/ripple -count=1 -v -run '^TestLong' -long
	go test ./cmd/ripple -count=1 -v -run FiftyClients -load 1m

test-runners: servers $(runners)/node_modules/.package-lock.json
	go test ./cmd/ripple -count=1 -v -run Runners -slow-runners

test-hosts: $(hosts)/node_modules/.package-lock.json
	go test ./cmd/ripple -count=1 -v -run RealHosts -hosts

# These link their own programs in an install script.
$(hosts)/node_modules/.package-lock.json: $(hosts)/package-lock.json
	cd $(hosts) && npm ci --no-audit --no-fund

fuzz:
	@set -e; grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ target; do \
		echo "$$target"; go test "$$(dirname "$$file")" -run NONE -fuzz "^$$target$$" -fuzztime $(or $(FUZZTIME),10m) -fuzzminimizetime 20x; \
	done

servers: build
	bin/ripple install python
	bin/ripple install typescript
	bin/ripple install go

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --ignore-scripts --no-audit --no-fund

vsix: $(extension)/node_modules/.package-lock.json
	mkdir -p dist
	cd $(extension) && npm run package -- --out "$(CURDIR)/dist/ripple.vsix"

# golangci-lint caches findings with their paths, so checkouts must not share its cache: it would look
# for a finding's nolint comment in the other one.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/bin/lint-cache
lint: $(extension)/node_modules/.package-lock.json
	cd $(extension) && npm run check
	go vet ./...
	golangci-lint run
	actionlint docs/workflow.yml

dist:
	GOFLAGS="$(GOFLAGS) -trimpath" go run ./cmd/dist \
		-version "$(VERSION)" -name "$(MCP_NAME)" -npm "$(NPM_NAME)" -pypi "$(PYPI_NAME)" \
		-author "$(AUTHOR)" -url "$(RELEASE_URL)" $(PLATFORMS)

bench: build
	$(if $(CORPUS),,$(error Name a repository or a folder of them: make bench CORPUS=DIR))
	go run ./cmd/bench $(BENCHFLAGS) "$(CORPUS)"
