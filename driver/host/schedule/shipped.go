package schedule

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/js/bundle"
	"xcheck/js/linemap"
	"xcheck/js/tree"
)

// Shipped is the JavaScript that some tasks run, as a proof reads it. It is the one way from a task to the
// code that is proved.
type Shipped struct {
	// Module is nil where the code cannot be read, and Problem then says why in a noun phrase.
	Module  *tree.Module
	Problem string
	Text    []byte // from which Module was parsed

	path   string
	source *Source
	locate func(offset int) (file string, line int)
}

// Export is how a Shipped module gives a function, or the class of a method.
type Export struct {
	Name string // with dots for a member
	// IsGetter is set where the first part of Name is a function that returns the thing.
	IsGetter bool
}

// ShippedSource returns the JavaScript of a source that is being built.
func ShippedSource(harness string, m *manifest.Manifest) *Shipped {
	s := &Source{harness: physical(harness), Manifest: m}
	s.Path = s.Resolve(m.Source)
	return s.readShipped("")
}

// Shipped returns the JavaScript that the task runs. The tasks of one source must ask in turn.
func (t *Task) Shipped() *Shipped { return t.Source.shippedAs(t.deployed) }

func (s *Source) shippedAs(deployed string) *Shipped {
	if s.shipped == nil {
		s.shipped = map[string]*Shipped{}
	}
	if s.shipped[deployed] == nil {
		s.shipped[deployed] = s.readShipped(deployed)
	}
	return s.shipped[deployed]
}

func (s *Source) readShipped(deployed string) *Shipped {
	shipped, options := &Shipped{path: deployed, source: s}, bundle.Options{}
	if deployed == "" {
		shipped.path, options = s.Path, s.bundling()
		for _, target := range s.Manifest.Targets {
			task := Task{Source: s, Target: target}
			name, _, _ := strings.Cut(task.binding(), ".")
			if target.IsProvable() && !task.byExport() {
				options.Bindings = append(options.Bindings, name)
			}
		}
		options.Bindings = slices.Compact(slices.Sorted(slices.Values(options.Bindings)))
	}
	code, err := bundle.Readable(shipped.path, options)
	if err == nil {
		shipped.Module, err = tree.Parse(code)
	}
	if err != nil {
		shipped.Problem = err.Error()
	}
	shipped.Text, shipped.locate = code, linemap.Locator(shipped.path, code)
	return shipped
}

// Export says how the task's Shipped module gives its function.
func (t *Task) Export() Export {
	if t.byExport() {
		return Export{Name: t.exportName()}
	}
	return Export{bundle.GetterOf(t.binding()), true}
}

// ExportOf is Task.Export for a target of a source that is being built.
func (s *Shipped) ExportOf(target manifest.Target) Export {
	return (&Task{Source: s.source, Target: target}).Export()
}

// Fingerprint hashes all of the module that decides what an export does.
func (s *Shipped) Fingerprint(export Export) string {
	if s.Module == nil {
		return "unreadable"
	}
	name, _, _ := strings.Cut(export.Name, ".")
	return fmt.Sprint(export, s.Module.Fingerprint(name))
}

// Locate returns the absolute path and the line of a place in the module.
func (s *Shipped) Locate(offset int) report.Location {
	file, line := s.locate(offset)
	return report.Location{File: file, Line: line}
}
