package tool

// Dafny proves each function, method and lemma by itself, from the text of what it mentions. So a
// proof that has succeeded is kept in the cache under a hash of:
//
//   - the tools and the options;
//   - the frame: every token outside the separately proved declarations, which covers types,
//     constants, imports, export sets, traits and refinements;
//   - the tokens of the declaration and of all that it reaches.
//
// Where the cache has that hash, the declaration is given to Dafny with {:verify false}. Dafny still
// resolves it, and its callers are proved against it as before. No failure is ever kept.

import (
	"context"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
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
	return cache.Key(slices.Concat([]string{"1", dafny.Version, solver.Version, options.TimeLimit.String()}, program.Dialect, options.ExtraFlags)...), nil
}

// proofKeys returns the hash of each declaration that is proved separately.
func proofKeys(program *syntax.Program, settings string) map[*syntax.Decl]string {
	separate := separatelyProved(program)
	inFrame := slices.Repeat([]bool{true}, len(program.Tokens))
	for _, d := range separate {
		clear(inFrame[d.Span.Start:d.Span.End])
	}
	var frame strings.Builder
	for i, token := range program.Tokens {
		if inFrame[i] {
			frame.WriteString(token.Text + " ")
		}
	}
	// A call through a trait may run any override, and so belongs to its cycles of recursion.
	var overrides []*syntax.Decl
	refs, texts := map[*syntax.Decl][]*syntax.Decl{}, map[*syntax.Decl]string{}
	for _, d := range program.Decls {
		if d.Extends != nil {
			overrides = append(overrides, d.Members...)
		}
		refs[d] = append(program.Refs(d), d.Lineage()...)
		texts[d] = d.FullName()
		if d.IsCallable() {
			texts[d] = cache.Key(d.FullName(), d.Span.Compact())
		}
	}
	common, keys := cache.Key(settings, frame.String()), map[*syntax.Decl]string{}
	for _, d := range separate {
		parts := []string{common}
		for _, reached := range syntax.Closure(func(d *syntax.Decl) []*syntax.Decl { return refs[d] }, append([]*syntax.Decl{d}, overrides...)...) {
			parts = append(parts, texts[reached])
		}
		keys[d] = cache.Key(parts...)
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
