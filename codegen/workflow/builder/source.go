package builder

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"xcheck/codegen/workflow/generate"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/config"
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
		Harness: b.disk.root, Folder: u.folder, Source: u.Path, Model: u.model, Entries: u.entries, Previous: u.previous, Reader: &b.reader,
		InputNames: func(target string) manifest.InputNames { return b.inputNames(u, target) },
		Dialect:    b.dialect(u), Libraries: b.libraries(u), CompileTimeout: b.VerifyTimeout, LscTimeout: b.LscTimeout,
		Sketched: b.Sketched,
	})
	if err != nil {
		return Source{}, err
	}
	if b.Check {
		return b.check(u, folder)
	}
	m := folder.Manifest
	var proofs map[string]manifest.Proof
	if b.needsProofs(u, m) {
		proofs, err = b.verify(ctx, folder)
	}
	if ctx.Err() != nil {
		return Source{}, context.Cause(ctx)
	}
	if err != nil {
		folder.Fail(generate.Obstacle(err))
	}
	if m.Failure != nil && m.Failure.ReasonCode == report.ToolUnavailable && u.previous != nil && u.previous.Failure == nil {
		// A machine without the tools must not destroy what another has built.
		return b.summarize(u, m, new(manifest.Verification), Failed), nil
	}
	key := b.key(u)
	if folder.HasUnresolvedTypes() || m.Failure != nil && slices.Contains(passing, m.Failure.ReasonCode) {
		key = "" // so that the next build starts afresh
	}
	text, verification := stored.UpdateVerification(b.disk.path(u.folder), m, key, proofs)
	folder.Files[manifest.VerificationName] = text
	if err := b.prove(ctx, u, folder, verification); err != nil {
		return Source{}, err
	}
	if err := b.settle(u.folder, folder.Files, u.owned()); err != nil {
		return Source{}, err
	}
	return b.summarize(u, m, verification, Built), nil
}

// check notes how a folder differs from what a build would write. It starts no proof, and goes by the stored ones.
func (b *builder) check(u *unit, folder *generate.Folder) (Source, error) {
	m := folder.Manifest
	if m.Failure != nil && m.Failure.ReasonCode == report.ToolUnavailable {
		return Source{}, fmt.Errorf("%w %s", m.Failure, m.Failure.NextStep)
	}
	kept := slices.DeleteFunc(u.owned(), func(path string) bool { return slices.Contains(solverFiles, path) })
	differences := b.disk.compare(u.folder, folder.Files, append(kept, b.disk.strays(u.folder, folder.Files, kept)...))
	verification, err := stored.LoadVerification(b.disk.path(u.folder), m)
	if err != nil {
		verification = new(manifest.Verification)
	}
	isUntried := func(proof manifest.Proof) bool { return proof.Outcome == manifest.Untried }
	lacksAnswer := slices.ContainsFunc(append(slices.Collect(maps.Values(verification.Unproved)), verification.Unneeded...), isUntried)
	if differences == nil && (err != nil || lacksAnswer && b.needsProofs(u, m)) {
		differences = []Difference{{manifest.VerificationName, Unproved}}
	}
	if differences == nil && b.lacksAnswers(u, m, verification) {
		differences = []Difference{{manifest.AnswersName, Unproved}}
	}
	b.note(u.folder, differences...)
	if differences != nil { // its proofs are then for the build to judge
		return b.summarize(u, m, new(manifest.Verification), Built), nil
	}
	return b.summarize(u, m, verification, Unchanged), nil
}

// current returns the folder's verification if nothing that shaped the folder has changed.
func (b *builder) current(u *unit) *manifest.Verification {
	m, folder := u.previous, b.disk.path(u.folder)
	if m == nil || m.Generator != generate.Revision || m.Source != report.Relative(b.disk.root, u.Path) ||
		m.Plain != (u.model != "") || !maps.Equal(m.Entries, u.entries) || m.Plain && m.Artifact != report.Relative(b.disk.root, u.model) ||
		!slices.Equal(m.DafnyFlags, b.dialect(u)) || !slices.Equal(m.Libraries, b.libraries(u)) ||
		manifest.Changed(b.disk.resolve("."), m.Inputs) != nil || manifest.Changed(folder, m.Files) != nil {
		return nil
	}
	if slices.ContainsFunc(m.Targets, func(t manifest.Target) bool { return t.InputNames != b.inputNames(u, t.Name) }) {
		return nil
	}
	verification, err := stored.LoadVerification(folder, m)
	if err != nil || verification.Key == "" || b.needsProofs(u, m) && (verification.Pending || verification.Key != b.key(u)) {
		return nil
	}
	if b.lacksAnswers(u, m, verification) {
		return nil
	}
	return verification
}

func (b *builder) inputNames(u *unit, target string) manifest.InputNames {
	return b.Config.For(u.Path, target, config.Options{}).InputNames
}

func (b *builder) summarize(u *unit, m *manifest.Manifest, verification *manifest.Verification, status Status) Source {
	source := Source{Source: report.Relative(".", u.Path), Folder: u.folder, Status: status, Obstacle: m.Failure, Unpaired: m.Unpaired}
	if m.Project != "" && m.Project != m.Artifact {
		source.Project = report.Relative(".", b.disk.resolve(m.Project))
	}
	waived := func(name string, why *report.Obstacle) Target {
		if why == nil {
			return Target{Name: name}
		}
		return Target{name, why, b.Config.Waiver(u.Path, name, why.ReasonCode)}
	}
	source.Waiver = waived(filepath.Base(u.Path), m.Failure).Waiver
	for _, proof := range verification.Unneeded {
		// Dafny tries nothing of a model that it refuses as a whole, and that is reported already.
		if b.Only == "" && proof.Outcome != manifest.Untried && !b.doesWithoutProof(u, proof.Symbol) {
			source.Unproved = append(source.Unproved, waived(proof.Symbol, proof.Obstacle()))
		}
	}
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
		var unproved *report.Obstacle
		if !b.doesWithoutProof(u, t.Name) {
			unproved = verification.Obstacle(t.Name)
		}
		target := waived(t.Name, cmp.Or(t.ObstacleGiven(unproved), unproved, t.Staleness(), t.NamesObstacle))
		if target.isRejected() {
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
