PREFIX  ?= /usr/local
VERSION := $(shell sed -n 's/^const Version = "\(.*\)"/\1/p' types/doc.go)
MODULES := $(shell go list -m -f '{{.Dir}}')
BUILD   := go build -ldflags '-s -w'
RELEASE := itda_$(VERSION)_$(shell go env GOOS)_$(shell go env GOARCH)

.PHONY: build demo test test-real test-corpus test-tsclient lint fuzz bench install dist release clean

build: ## write bin/itda
	@test "$$(go env CGO_ENABLED)" = 1 || { echo "itda's SQLite needs cgo: install a C compiler, and set CGO_ENABLED=1" >&2; exit 1; }
	$(BUILD) -o bin/itda ./cli/cmd/itda

demo: build ## tour itda on its built-in site
	@bin/itda demo

test: ## run the tests; TESTFLAGS=-race adds the race detector
	go test $(TESTFLAGS) work

test-real: ## run the journeys against Gitea, Redmine, MediaWiki and WordPress
	sites/lab/lab up
	eval "$$(sites/lab/lab env)" && go test -count=1 -tags lab -run '^TestLab' ./cli

test-corpus: ## score the drafters on CORPUS=<dir>
	@test -f "$(CORPUS)/manifest.tsv" || { echo "set CORPUS to a folder with a manifest.tsv" >&2; exit 1; }
	ITDA_CORPUS="$(abspath $(CORPUS))" go test -count=1 -v -run '^TestCorpus' ./setup/draft/... ./mcp ./cli

lint: ## run golangci-lint, and go vet for Linux, macOS and Windows
	golangci-lint run $(addsuffix /...,$(MODULES))
	go vet -tags lab,tsclient work
	GOOS=darwin CGO_ENABLED=0 go vet work
	GOOS=windows CGO_ENABLED=0 go vet work

install: build ## copy bin/itda to PREFIX/bin
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/itda "$(DESTDIR)$(PREFIX)/bin/itda"

dist: BUILD += -trimpath
dist: build ## write an archive and its checksum to dist/
	rm -rf dist && mkdir -p dist/$(RELEASE)/completions
	cp -R bin/itda README.md AGENTS.md CHANGELOG.md SECURITY.md LICENSE docs dist/$(RELEASE)
	for shell in bash zsh fish; do bin/itda completion $$shell >dist/$(RELEASE)/completions/itda.$$shell || exit; done
	bin/itda completion pwsh >dist/$(RELEASE)/completions/itda.ps1
	cd dist && tar -czf $(RELEASE).tar.gz $(RELEASE) && rm -r $(RELEASE)
	cd dist && { sha256sum *.tar.gz 2>/dev/null || shasum -a 256 *.tar.gz; } >SHA256SUMS

release: ## tag every module as VERSION=x.y.z
	.ci/release $(VERSION)

clean:
	rm -rf bin dist
