PREFIX  ?= /usr/local
# sh and zsh leave the ~ of PREFIX=~/.local as it is.
BINDIR  := $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX)/bin)
VERSION := $(shell sed -n 's/^const Version = "\(.*\)"/\1/p' types/doc.go)
MODULES := $(shell go list -m -f '{{.Dir}}')
BUILD   := go build -ldflags '-s -w'
# More tests at once than there are cores, since many wait for a browser or a disk.
JOBS    := $(shell expr $$(getconf _NPROCESSORS_ONLN) + 2)
TEST    := go test -timeout 30m -p $(JOBS) -parallel $(JOBS)
# $(call having,TestX) is the packages with a test whose name starts so.
having   = $(sort $(dir $(shell grep -rl --include='*_test.go' '^func $1' .)))

.PHONY: build demo test test-slow test-real test-corpus test-tsclient test-windows test-install lint fuzz bench install dist release clean

build: ## write bin/itda
	@test "$$(go env CGO_ENABLED)" = 1 || { echo "itda's SQLite needs cgo: install a C compiler, and set CGO_ENABLED=1" >&2; exit 1; }
	$(BUILD) -o bin/itda ./cli/cmd/itda

demo: build ## tour itda on its built-in site
	@bin/itda demo

test: ## run the tests; TESTFLAGS=-race adds the race detector
	$(TEST) -short $(TESTFLAGS) work

test-slow: ## run in full the tests that make test shortens
	$(TEST) $(TESTFLAGS) -run '^TestSlow' $(call having,TestSlow)

test-real: ## run the journeys against the lab's real applications
	sites/lab/lab up
	@# One at a time, since some compare an application's data before and after.
	eval "$$(sites/lab/lab env)" && go test -timeout 30m -parallel 1 -count=1 -tags lab -run '^TestLab' ./cli

test-corpus: ## score drafting, reading and search on CORPUS=<dir>, against floors
	@test -f "$(CORPUS)/manifest.tsv" || { echo "set CORPUS to a folder with a manifest.tsv" >&2; exit 1; }
	ITDA_CORPUS="$(abspath $(CORPUS))" go test -count=1 -v -run '^TestCorpus' $(call having,TestCorpus)

test-tsclient: ## drive the MCP server with the official TypeScript client; needs npm
	cd mcp/testdata/tsclient && npm install --no-audit --no-fund --ignore-scripts
	go test -count=1 -tags tsclient -run '^TestTypeScriptClient$$' ./cli

test-windows: ## run the Windows journeys under Wine; needs MinGW
	.ci/wine/run go test -trimpath -exec wine -count=1 ./cli/internal/wincheck

test-install: ## release the last commit in a scratch clone, and install it in each way
	eval "$$(sites/lab/lab env)" && .ci/try-install

fuzz: ## run each fuzz target for FUZZTIME=1m
	.ci/fuzz

bench: build ## measure itda beside curl and two MCP servers; needs npm and Chromium
	go run ./cli/internal/bench $(BENCHFLAGS)

lint: ## run golangci-lint, vet for Linux, macOS and Windows, and build each module alone
	golangci-lint run $(addsuffix /...,$(MODULES))
	go vet -tags lab,tsclient work
	GOOS=darwin CGO_ENABLED=0 go vet work
	GOOS=windows CGO_ENABLED=0 go vet work
	for module in $(MODULES); do (cd $$module && export GOWORK=off && go build ./... && go mod tidy -diff) || exit; done

install: build ## copy bin/itda to PREFIX/bin
	install -d "$(BINDIR)"
	install -m 755 bin/itda "$(BINDIR)/itda"

dist: ## write each system's archive and MCP bundle, and their checksums, to dist/
	go run ./cli/internal/dist

release: ## tag every module as VERSION=x.y.z
	.ci/release $(VERSION)

clean:
	rm -rf bin dist
