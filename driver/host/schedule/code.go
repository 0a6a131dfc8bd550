package schedule

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/cache"
	"xcheck/js/bundle"
)

// Code lists the project files that really run, by absolute path. Installed packages are left out.
type Code struct {
	Main    manifest.File // the source, or the deployed module
	Imports []manifest.File

	inPlace    bool // Node reads these very files, not a bundle of them
	isRead     bool // Node reads some of them
	options    bundle.Options
	bundleOnce sync.Once
	bundle     string // the path of their flat bundle, which is named by its content
}

// digest stands for all that runs, installed packages included. It is "" where that cannot be told.
func (c *Code) digest() string {
	if !c.inPlace {
		return c.bundle
	}
	c.bundleOnce.Do(func() { c.bundle = bundled(c.Main.Path, c.options).flat })
	return c.bundle
}

// Packages lists the files of installed packages that the code imports, at any remove.
func (c *Code) Packages() ([]string, error) { return bundle.PackageInputs(c.Main.Path, c.options) }

// closedBundles remembers, by path, what isClosed found.
var closedBundles sync.Map

// isClosed reports whether a bundle can read nothing but its arguments.
func isClosed(path string) bool {
	known, _ := closedBundles.LoadOrStore(path, sync.OnceValue(func() bool {
		code, err := os.ReadFile(path)
		return err == nil && bundle.IsClosed(code)
	}))
	return known.(func() bool)()
}

// changed refuses a verdict on files that Node may have read in two versions.
func (c *Code) changed() *report.Obstacle {
	if c == nil || !c.isRead {
		return nil
	}
	changed := manifest.Changed("", append([]manifest.File{c.Main}, c.Imports...))
	if len(changed) == 0 {
		return nil
	}
	return &report.Obstacle{ReasonCode: report.ImportFailed, Reason: some(changed) + " changed during the run.", NextStep: "Run it again."}
}

// module is a file for the worker to import, or the reason why there is none.
type module struct {
	path         string
	flat         string // path, or else a file that shares no code with it; see bundle.Bundle.Flat
	instrumented string
	counting     *job.Counting
	uncounted    string // why counting is nil
	code         *Code
	obstacle     *report.Obstacle
}

type moduleKey struct {
	deployed string
	byExport bool
}

// modules makes each module of one source once.
type modules struct {
	source *Source
	made   map[moduleKey]module
	// coverage is set when the user has asked for it, and will wait for the copy of a large module.
	coverage bool
}

func newModules(s *Source, coverage bool) modules {
	return modules{s, map[moduleKey]module{}, coverage}
}

// named returns a deployed module, or else a bundle of the source.
func (ms modules) named(deployed string, byExport bool) module {
	key := moduleKey{deployed, byExport && deployed == ""}
	m, ok := ms.made[key]
	if ok {
		return m
	}
	switch s := ms.source; {
	case deployed != "":
		m = deployedModule(deployed)
	case byExport:
		m = bundled(s.Path, s.bundling())
	default:
		options := s.bundling()
		options.Expose, options.Bindings = true, s.Manifest.Bindings
		m = bundled(s.Path, options)
	}
	if m.flat != "" {
		m.instrumented = instrumented(m.flat)
	}
	if m.obstacle == nil && (m.instrumented != "" || ms.coverage) {
		var err error
		m.counting, err = counting(m)
		if err != nil {
			m.uncounted = "the module cannot be copied to measure it, as " + err.Error()
		}
	}
	ms.made[key] = m
	return m
}

// bundling returns the options that every bundle of the source has.
func (s *Source) bundling() bundle.Options {
	options := bundle.Options{Edits: s.edits(), Compilation: s.Manifest.Compilation}
	if options.Tsconfig != "" {
		options.Tsconfig = physical(s.Resolve(options.Tsconfig))
	}
	return options
}

// edits returns the constants that tsc would write into the source and its imports, with the
// source's own Edits.
func (s *Source) edits() map[string][]bundle.Edit {
	edits := map[string][]bundle.Edit{}
	for _, edit := range s.Manifest.Inlined {
		path := physical(s.Resolve(edit.Path))
		edits[path] = append(edits[path], bundle.Edit{Start: edit.Start, End: edit.End, Text: edit.Text})
	}
	path := physical(s.Path)
	if s.Edits != nil {
		edits[path] = append(slices.Clone(s.Edits), edits[path]...)
		slices.SortStableFunc(edits[path], func(a, b bundle.Edit) int { return a.Start - b.Start })
	}
	return edits
}

func deployedModule(path string) module {
	if hash, err := manifest.HashFile(path); hash == "" && err == nil {
		return module{obstacle: &report.Obstacle{
			ReasonCode: report.MissingFile,
			Reason:     fmt.Sprintf("There is no module at %s.", report.Relative(".", path)),
			NextStep:   "Build it first, or correct --runtime.",
		}}
	}
	if isTypeScript(path) {
		return bundled(path, bundle.Options{}) // Node cannot run it as it is
	}
	// Whether the module loads is for Node to say, even where its imports cannot be listed.
	inputs, _ := bundle.Inputs(path)
	code, err := hashCode(path, inputs)
	if err != nil {
		return module{obstacle: obstacleOf(err)}
	}
	code.inPlace, code.isRead = true, true
	return module{path: physical(path), flat: physical(path), code: code}
}

func isTypeScript(path string) bool {
	return slices.Contains([]string{".ts", ".tsx", ".mts", ".cts"}, filepath.Ext(path))
}

func bundled(path string, options bundle.Options) module {
	b, err := bundle.Build(path, options)
	if err != nil {
		return module{obstacle: obstacleOr(err, report.ImportFailed, "Mend the import, or install the project's packages.")}
	}
	var m module
	m.code, err = hashCode(path, b.Inputs)
	if err == nil {
		m.path, err = storeBundle(b.Code)
	}
	if err == nil && b.Flat != nil {
		m.flat, err = storeBundle(b.Flat)
	}
	if err != nil {
		return module{obstacle: obstacleOf(err)}
	}
	m.code.bundle, m.code.isRead, m.code.options = m.flat, b.ReadsInputs, options
	return m
}

func storeBundle(code []byte) (string, error) {
	const name = "bundle.mjs"
	dir, err := cache.Unpack("bundles", map[string][]byte{name: code}, 0o666)
	return filepath.Join(dir, name), err
}

func hashCode(main string, inputs []string) (*Code, error) {
	hash, err := manifest.HashFile(main)
	if err != nil {
		return nil, err
	}
	code := &Code{Main: manifest.File{Path: main, SHA256: hash}}
	for _, path := range inputs {
		if physical(path) == physical(main) {
			continue
		}
		if hash, err = manifest.HashFile(path); err != nil {
			return nil, err
		}
		code.Imports = append(code.Imports, manifest.File{Path: path, SHA256: hash})
	}
	return code, nil
}
