package builder

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"xcheck/codegen/workflow/generate"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/stored"
)

// passing are the failures that may go away while every input stays the same.
var passing = []report.ReasonCode{report.ToolUnavailable, report.MetadataFailed, report.MissingFile}

// build brings one folder up to date.
func (b *builder) build(ctx context.Context, u *unit) (Source, error) {
	if verification := b.current(u); verification != nil && !b.Check {
		return b.summarize(u, u.previous, verification, Unchanged), nil
	}
	folder, err := generate.Source(ctx, generate.Request{
		Harness: b.disk.root, Folder: u.folder, Source: u.Path, Model: u.model, Entries: u.entries, Previous: u.previous,
		Dialect: b.dialect(u), CompileTimeout: b.VerifyTimeout, LscTimeout: b.LscTimeout,
	})
	if err != nil {
		return Source{}, err
	}
	m, failure := folder.Manifest, folder.Manifest.Failure
	if b.Check {
		if failure != nil && failure.ReasonCode == report.ToolUnavailable {
			return Source{}, fmt.Errorf("%w %s", failure, failure.NextStep)
		}
		kept := slices.DeleteFunc(u.owned(), func(path string) bool { return path == manifest.VerificationName })
		strays := b.disk.strays(u.folder, folder.Files, kept)
		status := Unchanged
		if len(b.disk.compare(u.folder, folder.Files, kept)) > 0 {
			status = Built
		}
		return b.summarize(u, m, &manifest.Verification{}, status), b.settle(u.folder, folder.Files, append(kept, strays...))
	}

	verification, err := b.verify(ctx, u, folder)
	if ctx.Err() != nil {
		return Source{}, context.Cause(ctx)
	}
	if err != nil {
		failure = generate.Obstacle(err)
		folder.Fail(failure)
		verification = &manifest.Verification{Format: manifest.Format}
	}
	if failure != nil && failure.ReasonCode == report.ToolUnavailable && u.previous != nil && u.previous.Failure == nil {
		// A machine without the tools must not destroy what another has built.
		return b.summarize(u, m, verification, Failed), nil
	}
	mayChange := folder.HasUnresolvedTypes() || failure != nil && slices.Contains(passing, failure.ReasonCode)
	if !mayChange { // without a key, the next build starts afresh
		verification.Key = b.key(u)
	}
	folder.Files[manifest.VerificationName] = stored.EncodeVerification(b.disk.path(u.folder), m, verification, folder.Files[manifest.FileName])
	if err := b.settle(u.folder, folder.Files, u.owned()); err != nil {
		return Source{}, err
	}
	return b.summarize(u, m, verification, Built), nil
}

// current returns the folder's verification if nothing that shaped the folder has changed.
func (b *builder) current(u *unit) *manifest.Verification {
	m, folder := u.previous, b.disk.path(u.folder)
	if m == nil || m.Generator != generate.Revision || m.Source != report.Relative(b.disk.root, u.Path) ||
		m.Plain != (u.model != "") || !maps.Equal(m.Entries, u.entries) || m.Plain && m.Artifact != report.Relative(b.disk.root, u.model) ||
		!slices.Equal(m.DafnyFlags, b.dialect(u)) || manifest.Changed(b.disk.resolve("."), m.Inputs) != nil || manifest.Changed(folder, m.Files) != nil {
		return nil
	}
	verification, err := stored.LoadVerification(folder, m)
	if err != nil || verification.Merged || verification.Key != b.key(u) {
		return nil
	}
	return verification
}

func (b *builder) summarize(u *unit, m *manifest.Manifest, verification *manifest.Verification, status Status) Source {
	source := Source{Source: report.Relative(".", u.Path), Folder: u.folder, Status: status, Obstacle: m.Failure, Unpaired: m.Unpaired}
	rejected := 0
	for _, t := range m.Targets {
		if b.Only != "" && t.Name != b.Only {
			continue
		}
		// Only a run that asks for a reducer can fail on it.
		if t.Object.IsReducer() && b.Only == "" {
			source.Reducers = append(source.Reducers, t.Name)
			continue
		}
		target := Target{Name: t.Name, Obstacle: cmp.Or(t.Obstacle, verification.Obstacle(t.Name))}
		warning := verification.Unproved[t.Name].Warning()
		if warning != "" {
			source.Warnings = append(source.Warnings, t.Name+": "+warning)
		}
		if t.Stale && t.Obstacle == nil {
			source.Warnings = append(source.Warnings, fmt.Sprintf("The model of %s is not what lsc now generates: run `lsc regen`.", t.Name))
		}
		if target.IsRejected() {
			rejected++
		}
		source.Targets = append(source.Targets, target)
	}
	if source.Obstacle != nil || rejected > 0 && rejected == len(source.Targets) {
		source.Status = Failed
	}
	if !b.Check {
		var listed []string
		for _, file := range m.Files {
			listed = append(listed, file.Path)
		}
		for _, stray := range b.disk.strays(u.folder, nil, append(listed, u.owned()...)) {
			source.Warnings = append(source.Warnings, fmt.Sprintf("No manifest lists %s/%s: delete it.", u.folder, stray))
		}
	}
	return source
}
