package builder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/dafny/tool"
	"xcheck/codegen/workflow/generate"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/config"
	"xcheck/driver/host/dafnyproject"
	"xcheck/driver/host/inventory"
)

func (b *builder) verifyOptions(listed inventory.Entry) tool.VerifyOptions {
	_, flags := tool.CutLibraries(slices.Concat(listed.Flags, strings.Fields(b.ExtraFlags)))
	return tool.VerifyOptions{
		TimeLimit:  time.Duration(cmp.Or(b.TimeLimit, listed.TimeLimit)) * time.Second,
		Timeout:    b.VerifyTimeout,
		ExtraFlags: flags,
	}
}

func (b *builder) dialect(u *unit) syntax.Dialect {
	dialect, _ := syntax.SplitFlags(b.verifyOptions(u.Entry).ExtraFlags)
	return dialect
}

// libraries returns those that the flags name, relative to the harness.
func (b *builder) libraries(u *unit) []string {
	listed, _ := tool.CutLibraries(u.Flags)
	given, _ := tool.CutLibraries(strings.Fields(b.ExtraFlags))
	paths := append(dafnyproject.LibraryPaths(u.Dir, listed), dafnyproject.LibraryPaths(".", given)...)
	for i, path := range paths {
		paths[i] = report.Relative(b.disk.root, path)
	}
	return paths
}

// key hashes the options that a verification depends on.
func (b *builder) key(u *unit) string {
	options := b.verifyOptions(u.Entry)
	return cache.Key(append([]string{options.TimeLimit.String(), options.Timeout.String()}, options.ExtraFlags...)...)
}

// doesWithoutProof reports whether a flag or xcheck.toml says that a target is verified elsewhere.
// The empty name stands for the whole source.
func (b *builder) doesWithoutProof(u *unit, target string) bool {
	return b.NoVerify || b.Config.For(u.Path, target, config.Options{}).Settings().NoVerify
}

// needsProofs reports whether Dafny must verify a source's model.
func (b *builder) needsProofs(u *unit, m *manifest.Manifest) bool {
	return !b.doesWithoutProof(u, "") || slices.ContainsFunc(m.Targets, func(t manifest.Target) bool { return !b.doesWithoutProof(u, t.Name) })
}

const oldSyntaxAdvice = "Dafny accepts the model in the syntax of Dafny 3. If it is written in that, give " +
	"--extra-flags=--function-syntax:3, or put `function-syntax = 3` under [options] in a dfyconfig.toml beside it."

// verify asks Dafny about a folder's models. It returns the answers by the manifest's names.
func (b *builder) verify(ctx context.Context, folder *generate.Folder) (map[string]manifest.Proof, error) {
	proofs := map[string]manifest.Proof{}
	for _, model := range folder.Models {
		isInOldSyntax := sync.OnceValue(func() bool {
			return folder.Manifest.Plain && !model.Program.Dialect.Sets(syntax.FunctionSyntax) &&
				tool.ResolvesUnder(ctx, model.Program, syntax.Dialect{syntax.FunctionSyntax + ":3"})
		})
		isOfOldSyntax := func(symbol tool.Symbol) bool { return symbol.Outcome == manifest.Rejected && isInOldSyntax() }
		add := func(d *syntax.Decl, outcome manifest.Outcome, problems ...tool.Diagnostic) {
			proof := manifest.Proof{Symbol: model.NameOf(d), Outcome: outcome}
			if outcome != manifest.Verified {
				proof.Message, proof.Origin = tool.Describe(model.Program, problems[0]), folder.Trace(model, problems[0])
			}
			if outcome == manifest.Rejected && isInOldSyntax() {
				proof.Origin.Remedy = oldSyntaxAdvice
			}
			if outcome.IsWorseThan(proofs[proof.Symbol].Outcome) { // modules and imports share the outline's
				proofs[proof.Symbol] = proof
			}
		}
		options := b.verifyOptions(inventory.Listed(model.Source))
		options.Project, options.Spared = model.Options, model.Spared
		answer, err := tool.VerifyEach(ctx, model.Program, options)
		switch {
		case errors.Is(err, tool.ErrTimeout):
			add(nil, manifest.TimedOut, tool.Diagnostic{Message: fmt.Sprintf("it was stopped after %v.", b.VerifyTimeout)})
		case err != nil:
			return nil, err
		case len(answer.Errors) > 0:
			add(nil, manifest.Rejected, answer.Errors...)
		case slices.ContainsFunc(answer.Symbols, isOfOldSyntax): // one flag mends them all, so they are one error
			add(nil, manifest.Rejected, answer.Symbols[slices.IndexFunc(answer.Symbols, isOfOldSyntax)].Errors...)
		default:
			add(nil, manifest.Verified)
			for i, symbol := range answer.Symbols {
				add(model.Program.Decls[i], symbol.Outcome, symbol.Errors...)
			}
		}
	}
	return proofs, nil
}
