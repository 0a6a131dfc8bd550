SHELL := bash
export PATH := $(CURDIR)/.tools/lint/bin:$(CURDIR)/js/node_modules/.bin:$(PATH)

# xcheck compiles a harness with these flags. Using them everywhere lets Go compile each package once.
export GOFLAGS += -trimpath -gcflags=all=-dwarf=false
export XCHECK_TOOLS := $(CURDIR)/.tools

EXAMPLES := testdata/examples
VERDICTS := (cd $(EXAMPLES) && ../../bin/xcheck run --json) | go run ./cmd/survey verdicts
VERSION = $(shell sed -n 's/^const version = "\(.*\)"/\1/p' cmd/xcheck/main.go)
PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64
SCOPE := @xcheck

.PHONY: build tools test long lint demo examples record cases faults corpus bench dist

# Leaves bin/xcheck, which finds .tools from any working directory.
build:
	go build -ldflags "-X 'xcheck/driver/host/toolchain.installed=$(CURDIR)/.tools'" -o bin/xcheck ./cmd/xcheck

# Installs what the tests and linters need and cannot find.
tools:
	@.ci/tools

# The engine's tests often wait for a timeout, so they start first and get a third place.
# Only the host runs goroutines side by side. The race detector would double the time of the rest.
test: tools
	go test -timeout 20m -p 3 ./driver/engine/lane $$(go list ./... | grep -v '^xcheck/driver/host/')
	go test -timeout 20m -race ./driver/host/...

# What is too slow for every change: fuzzing, the tests of the benchmarks, and more seeds.
long: tools
	.ci/fuzz
	go test -tags long ./cmd/bench
	go test -tags long -timeout 20m ./driver/engine/lane -run Stopping

lint: tools
	@unformatted=$$(gofmt -l cmd codegen driver internal numeric templates js/*.go js/*/*.go); \
		[ -z "$$unformatted" ] || { echo "Run gofmt on: $$unformatted"; exit 1; }
	go vet -tags long ./...
	golangci-lint run
	cd js && eslint . && tsc

# Runs the checked-in harness, with only Go and Node, and compares the verdicts with those expected.
demo: build
	cd $(EXAMPLES) && { ../../bin/xcheck run || [ $$? = 1 ]; }
	$(VERDICTS) | diff -u $(EXAMPLES)/verdicts.txt -
	@echo "These are the expected verdicts."

# Rebuilds the checked-in harness, and records its verdicts for review.
examples: build tools
	cd $(EXAMPLES) && PATH="$$PATH:$(CURDIR)/testdata/lsc/bin" ../../bin/xcheck build .
	$(VERDICTS) > $(EXAMPLES)/verdicts.txt

# Records afresh what the real lsc says of the fixtures.
record:
	testdata/lsc/record

# Scores xcheck on the cases with known answers, and fails if it misses a goal.
SEEDS ?= 1
cases: build tools
	PATH="$$PATH:$(CURDIR)/testdata/lsc/bin" go run ./cmd/survey cases --xcheck bin/xcheck --out bin/cases --seeds $(SEEDS) testdata/cases

# Scores the search by its work to the first failure of each known fault.
faults: build tools
	PATH="$$PATH:$(CURDIR)/testdata/lsc/bin" bin/xcheck build --no-verify --harness bin/faults/cases testdata/cases
	bin/xcheck build --no-verify --harness bin/faults/faults testdata/faults/impl.ts --model testdata/faults/spec.dfy
	bin/xcheck build --no-verify --harness bin/faults/formats testdata/faults/formats/impl.ts --model testdata/faults/formats/spec.dfy
	go run ./cmd/survey faults bin/faults/cases bin/faults/faults bin/faults/formats

# Builds and runs the directory CORPUS. FLAGS go to `xcheck run`.
FLAGS ?= --domain safe --max-int 1000000 --allow-stale
corpus: build
	$(if $(CORPUS),,$(error Name a directory: make corpus CORPUS=DIR))
	go run ./cmd/survey corpus --xcheck bin/xcheck --out bin/corpus "$(CORPUS)" -- $(FLAGS)

bench: build tools
	go run ./cmd/bench
	go run ./cmd/bench memory
	go run ./cmd/bench guards

# Leaves in dist an archive and an npm package for each platform, the npm package that picks among
# them, and checksums.
dist:
	rm -rf dist
	set -e; \
	for platform in $(PLATFORMS); do \
		name=xcheck-$(VERSION)-$$platform; \
		CGO_ENABLED=0 GOOS=$${platform%-*} GOARCH=$${platform#*-} \
			go build -trimpath -ldflags "-s -w" -o dist/$$name/xcheck ./cmd/xcheck; \
		cp -R README.md CHANGELOG.md docs dist/$$name; \
		tar -C dist -czf dist/$$name.tar.gz $$name; \
	done
	node js/npm/pack.mjs $(SCOPE) $(VERSION) dist $(PLATFORMS)
	rm -r $(PLATFORMS:%=dist/xcheck-$(VERSION)-%)
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) *.tar.gz *.tgz > SHA256SUMS
