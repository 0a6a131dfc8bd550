package generate

// lsc copies the contract of an imported function into the importer's model, without the constants and
// predicates that it names. Those names would mean nothing there or, worse, a namesake of the importer's.
// So the model borrows them from the function's home, before Dafny verifies it.

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/wrappers"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/report"
)

// borrow completes a source's model, once. Importers is as for link.
func (g *generator) borrow(ctx context.Context, source *typescript.File, importers []string) error {
	model := g.models[source.Path]
	if model.hasBorrowed {
		return nil
	}
	model.hasBorrowed = true
	homes := map[string]bool{}
	for _, origin := range source.Origins {
		homes[origin.Path] = true
	}
	for _, path := range slices.Sorted(maps.Keys(homes)) {
		foreign := foreignNames(model.Program, source, path)
		if foreign == nil {
			continue
		}
		if _, err := g.openHome(ctx, path, importers); err != nil {
			return err
		}
		borrowings := g.models[path].lend(foreign, model.Program, source)
		if borrowings == nil {
			continue
		}
		borrowed := wrappers.Borrow(model.Program, borrowings)
		if borrowed == nil {
			return &report.Obstacle{
				ReasonCode: report.UnsupportedClause,
				Reason: fmt.Sprintf("%s needs %s of %s, which xcheck cannot copy from a model with modules.",
					filepath.Base(source.Path), syntax.Restore(borrowings[0].Meaning.Name), filepath.Base(path)),
				NextStep: "Move what it uses to the top level of that model.",
			}
		}
		model.Program = borrowed
	}
	return nil
}

// foreignName is a name in a model whose meaning lies in an imported file, where it may be spelled otherwise.
type foreignName struct {
	node   *syntax.Node
	atHome string
}

// foreignNames returns the names in the contracts that come from a file, and those of the constants that
// the source imports from it and the model lacks.
func foreignNames(program *syntax.Program, source *typescript.File, home string) (all []foreignName) {
	for _, d := range program.Decls {
		origin, _ := originOf(source, syntax.Restore(d.Name))
		isExtern := d.Parent == program.Root && d.IsCallable() && d.Body == nil && origin.Path == home
		for n := range syntax.All(d.Nodes()...) {
			if n.Form != syntax.Name || n.Binder != nil || n.Text == d.Name {
				continue
			}
			imported, _ := originOf(source, syntax.Restore(n.Text))
			if isExtern {
				all = append(all, foreignName{n, n.Text})
			} else if imported.Path == home && program.Lookup(d, n.Text) == nil {
				all = append(all, foreignName{n, syntax.SanitizeName(imported.Name)})
			}
		}
	}
	return all
}

// lend finds the declarations that an importer's model must borrow from m, which is nil for a file without one.
func (m *Model) lend(foreign []foreignName, importer *syntax.Program, source *typescript.File) (all []wrappers.Borrowing) {
	if m == nil {
		return nil
	}
	for _, name := range foreign {
		meaning, namesake := m.Program.Lookup(nil, name.atHome), importer.Lookup(nil, name.node.Text)
		if meaning == nil || meaning.Kind != syntax.Const && !meaning.IsFunction() {
			continue
		}
		origin, _ := originOf(source, syntax.Restore(name.node.Text))
		standsForIt := namesake != nil && namesake.IsFunction() && namesake.Body == nil &&
			origin == typescript.Origin{Path: m.Source, Name: syntax.Restore(meaning.Name)}
		isHelper := namesake != nil && m.fresh != nil && m.fresh.Lookup(nil, meaning.Name) != nil && !m.declares(meaning.Name)
		if !standsForIt && !isHelper { // lsc writes its helpers alike into every model
			all = append(all, wrappers.Borrowing{Name: name.node, Meaning: meaning})
		}
	}
	return all
}

// declares reports whether a name of the model is one of its source's, which lsc may have escaped.
func (m *Model) declares(name string) bool {
	return slices.ContainsFunc(sourceSpellings(syntax.Restore(name)), func(spelling string) bool { return m.values[spelling] })
}
