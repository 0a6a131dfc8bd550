package builder

import (
	"context"
	"slices"

	"xcheck/codegen/proof"
	"xcheck/codegen/workflow/generate"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/stored"
	"xcheck/driver/host/toolchain"
)

// agenda is the work that the prover has on one folder.
type agenda struct {
	answers *stored.Answers
	shipped *schedule.Shipped
	bases   map[string]string  // by target, for those whose model Dafny has proved
	open    []*manifest.Target // those of them that have no answer
}

func (b *builder) agendaOf(u *unit, m *manifest.Manifest, verification *manifest.Verification) *agenda {
	answers, _ := stored.LoadAnswers(b.disk.path(u.folder), m) // a damaged file is written anew
	a := &agenda{answers: answers, bases: map[string]string{}}
	isProvable := func(t manifest.Target) bool {
		return t.HasStoredAnswer() && verification.Proves(t.Name) && !b.doesWithoutProof(u, t.Name)
	}
	if slices.ContainsFunc(m.Targets, isProvable) {
		a.shipped = schedule.ShippedSource(b.disk.root, m)
	}
	for i, t := range m.Targets {
		if !isProvable(t) {
			continue
		}
		a.bases[t.Name] = answers.Basis(&t, a.shipped.Fingerprint(a.shipped.ExportOf(t)))
		if _, isAnswered := answers.Find(a.bases[t.Name]); !isAnswered {
			a.open = append(a.open, &m.Targets[i])
		}
	}
	return a
}

// lacksAnswers reports whether a build would add to the prover's answers in a folder.
func (b *builder) lacksAnswers(u *unit, m *manifest.Manifest, verification *manifest.Verification) bool {
	_, err := stored.LoadAnswers(b.disk.path(u.folder), m)
	return err != nil || b.agendaOf(u, m, verification).open != nil
}

// prove adds to a folder's files what the prover says of each target whose model Dafny has proved.
func (b *builder) prove(
	ctx context.Context, u *unit, folder *generate.Folder, verification *manifest.Verification,
) error {
	m, found := folder.Manifest, map[string]manifest.Answer{}
	a := b.agendaOf(u, m, verification)
	if a.open != nil {
		z3, err := toolchain.Z3(ctx)
		if err != nil {
			return err
		}
		prover := proof.Open(ctx, z3,
			proof.Source{Path: u.Path, Manifest: m, Verification: verification, Model: folder.Linked(), Memory: b.Memory})
		defer prover.Close()
		for _, t := range a.open {
			request := proof.Request{Target: t, Shipped: a.shipped, Export: a.shipped.ExportOf(*t)}
			result := prover.Prove(request)
			prover.AddBranches(request, &result)
			found[t.Name] = result.Placed(func(path string) string { return report.Relative(b.disk.root, path) })
		}
	}
	if len(found) > 0 || stored.HasAnswers(b.disk.path(u.folder)) {
		folder.Files[manifest.AnswersName] = a.answers.Update(a.bases, found)
	}
	return context.Cause(ctx)
}
