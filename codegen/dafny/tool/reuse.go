package tool

// A proof that has succeeded is kept in the cache under a hash of the tools, the options and all that
// it rests on (declarations.go). Where the cache has that hash, the declaration is given to Dafny with
// {:verify false}. Dafny still resolves it, and its callers are proved against it as before.

import (
	"context"
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/manifest"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/toolchain"
)

const proofKind = "proved"

// settingsKey hashes all that a proof depends on apart from the program's text.
func settingsKey(ctx context.Context, program *syntax.Program, options VerifyOptions) (string, error) {
	dafny, err := toolchain.Dafny(ctx)
	if err != nil {
		return "", err
	}
	solver, err := toolchain.Z3(ctx)
	if err != nil {
		return "", err
	}
	settings := []string{"2", dafny.Version, solver.Version, options.TimeLimit.String()}
	for _, file := range program.Files {
		if file.Archive != nil { // which Dafny may refuse for more than its text
			settings = append(settings, string(file.Archive))
		}
	}
	return cache.Key(slices.Concat(settings, program.Dialect, options.flags())...), nil
}

// proofKeys returns the hash of each declaration that is proved separately.
func proofKeys(program *syntax.Program, settings string) map[*syntax.Decl]string {
	graph, keys := manifest.GraphOf(Declarations(program)), map[*syntax.Decl]string{}
	for _, d := range separatelyProved(program) {
		keys[d] = cache.Key(settings, graph.Basis(NameOf(d)))
	}
	return keys
}

// separatelyProved lists the callables whose proof can be switched off without that of any other.
func separatelyProved(program *syntax.Program) []*syntax.Decl {
	refined := map[*syntax.Decl]bool{}
	for _, d := range program.Decls {
		refined[d.Refines] = true
	}
	return slices.DeleteFunc(slices.Clone(program.Decls), func(d *syntax.Decl) bool {
		return !d.IsCallable() || d.Kind == syntax.Constructor || d.Refines != nil || refined[d] || d.SkipsVerification() ||
			d.Parent.Kind == syntax.Trait || d.Parent.Extends != nil
	})
}

// withoutProof returns the edit that switches a declaration's proof off.
func withoutProof(d *syntax.Decl) syntax.Edit {
	at := d.Span.Program.Tokens[d.NameAt].Offset
	return syntax.Edit{From: at, To: at, Text: "{:verify false} "}
}
