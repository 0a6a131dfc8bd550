package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

// file is xcheck.toml as it is written.
type file struct {
	Sources  []string   `toml:"sources"`
	Exclude  []string   `toml:"exclude"`
	Guards   string     `toml:"guards"`
	Defaults optionKeys `toml:"defaults"`
	Override []struct {
		scope
		optionKeys
		InputsWhere string `toml:"inputs-where"`
		InputsFrom  string `toml:"inputs-from"`
	} `toml:"override"`
	Waiver []struct {
		scope
		Code   report.ReasonCode `toml:"code"`
		Reason string            `toml:"reason"`
	} `toml:"waiver"`
	Accept []struct {
		scope
		Category category `toml:"category"`
		Cause    string   `toml:"cause"`
		Witness  string   `toml:"witness"`
		Reason   string   `toml:"reason"`
	} `toml:"accept"`
}

type optionKeys struct {
	Cases      positive          `toml:"cases"`
	Time       duration          `toml:"time"`
	Seed       seed              `toml:"seed"`
	Timeout    milliseconds      `toml:"timeout"`
	Checks     []check           `toml:"checks"`
	Domain     domain            `toml:"domain"`
	MaxInt     bound             `toml:"max-int"`
	Tolerance  natural           `toml:"tolerance"`
	SignedZero *bool             `toml:"signed-zero"`
	Strict     *bool             `toml:"strict"`
	AllowStale *bool             `toml:"allow-stale"`
	NoVerify   *bool             `toml:"no-verify"`
	Reducers   *bool             `toml:"reducers"`
	FailOn     severity          `toml:"fail-on"`
	Runtime    string            `toml:"runtime"`
	Entries    map[string]string `toml:"entries"`
}

// Find loads the xcheck.toml of dir or of the nearest directory above it, stopping at the root of
// a Git repository. Where there is none, it returns a Config that sets nothing.
func Find(dir string) (*Config, error) {
	for {
		config, err := Load(filepath.Join(dir, FileName))
		if !errors.Is(err, fs.ErrNotExist) {
			return config, err
		}
		parent := filepath.Join(dir, "..")
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil || isRoot(dir) {
			return &Config{}, nil
		}
		dir = parent
	}
}

func isRoot(dir string) bool {
	here, hereErr := os.Stat(dir)
	above, aboveErr := os.Stat(filepath.Join(dir, ".."))
	return hereErr != nil || aboveErr != nil || os.SameFile(here, above)
}

// Load reads the file at path.
func Load(path string) (*Config, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parse(path, data)
}

func parse(path string, data []byte) (*Config, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var f file
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&f); err != nil {
		return nil, located(path, err)
	}
	r := reader{path: path, lines: tableLines(data)}
	config := r.config(&f)
	config.Path = path
	return config, errors.Join(r.faults...)
}

func located(path string, err error) error {
	unknown, ok := errors.AsType[*toml.StrictMissingError](err)
	if ok {
		var faults []error
		for _, fault := range unknown.Errors {
			line, _ := fault.Position()
			key, hint := fault.Key(), ""
			if last := key[len(key)-1]; last == "sources" || last == "exclude" || last == "guards" {
				hint = "; it belongs at the top of the file, above every table"
			}
			faults = append(faults, fmt.Errorf("%s:%d: unknown key %q%s", path, line, strings.Join(key, "."), hint))
		}
		return errors.Join(faults...)
	}
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		return fmt.Errorf("%s:%d: %s", path, line, strings.TrimPrefix(fault.Error(), "toml: "))
	}
	return fmt.Errorf("%s: %w", path, err)
}

// tableLines returns the line of each [table] and [[table]] header, by name.
func tableLines(data []byte) map[string][]int {
	lines := map[string][]int{}
	var parser unstable.Parser
	parser.Reset(data)
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.Table || node.Kind == unstable.ArrayTable {
			key := node.Key()
			if key.Next() && key.IsLast() {
				name := strings.ToLower(string(key.Node().Data))
				lines[name] = append(lines[name], parser.Shape(key.Node().Raw).Start.Line)
			}
		}
	}
	return lines
}

// reader checks what no single value shows, and collects the faults.
type reader struct {
	path   string
	lines  map[string][]int
	faults []error
}

// entry is one table of the file.
type entry struct {
	name  string
	index int
}

// at returns ":LINE", or nothing for a table that is written inline.
func (r *reader) at(e entry) string {
	lines := r.lines[e.name]
	if e.index < len(lines) {
		return fmt.Sprintf(":%d", lines[e.index])
	}
	return ""
}

func (r *reader) require(e entry, ok bool, fault string) {
	if !ok {
		r.faults = append(r.faults, fmt.Errorf("%s%s: this %s %s", r.path, r.at(e), e.name+" table", fault))
	}
}

func (r *reader) config(f *file) *Config {
	config := &Config{dir: filepath.Dir(r.path), defaults: r.options(entry{"defaults", 0}, f.Defaults)}
	if config.Guards = f.Guards; f.Guards != "" && !filepath.IsAbs(f.Guards) {
		config.Guards = filepath.Join(config.dir, f.Guards)
	}
	config.Narrowing = report.Narrowing{Sources: r.patterns("sources", f.Sources), Exclude: r.patterns("exclude", f.Exclude)}
	for _, pattern := range config.Narrowing.Sources { // a slip of the pen must not leave sources out
		fixed, _, hasWildcard := strings.Cut(pattern, "*")
		if hasWildcard {
			fixed = filepath.Dir(fixed + "*")
		}
		if _, err := os.Stat(filepath.Join(config.dir, fixed)); err != nil {
			r.faults = append(r.faults, fmt.Errorf(`%s: "sources" names %s, which is not there`, r.path, fixed))
		}
	}
	for i, o := range f.Override {
		e := entry{"override", i}
		added := override{r.table(e, o.scope, "the override"), r.options(e, o.optionKeys)}
		added.options.InputNames = manifest.InputNames{Where: o.InputsWhere, From: o.InputsFrom}
		config.overrides = append(config.overrides, added)
	}
	for i, w := range f.Waiver {
		waiver := r.exception(entry{"waiver", i}, w.scope, w.Reason, "the waiver")
		waiver.code = w.Code
		config.waivers = append(config.waivers, waiver)
	}
	for i, a := range f.Accept {
		e := entry{"accept", i}
		r.require(e, a.Cause != "", `needs the finding's "cause"`)
		accepted := r.exception(e, a.scope, a.Reason, fmt.Sprintf("the accepted %s (%s)", cmp.Or(a.Category.name, "finding"), a.Cause))
		accepted.category, accepted.cause = a.Category.name, a.Cause
		if a.Witness != "" {
			accepted.witness = &job.AcceptedWitness{}
			r.require(e, json.Unmarshal([]byte(a.Witness), accepted.witness) == nil, `has a "witness" that is not as xcheck accept wrote it`)
			r.require(e, a.Category.name != "" && a.Cause == report.Unexplained, `has a "witness", and so needs a "category" and the cause "unexplained"`)
			accepted.witness.ID, accepted.witness.Category = witnessID(a.Witness), a.Category.name
		}
		config.accepted = append(config.accepted, accepted)
	}
	return config
}

// patterns returns nil for a key that is absent or lists nothing.
func (r *reader) patterns(key string, written []string) (patterns []string) {
	for _, pattern := range written {
		if pattern == "" || filepath.IsAbs(pattern) || strings.HasPrefix(pattern, "!") {
			r.faults = append(r.faults, fmt.Errorf("%s: %q has %q, and needs a path relative to this file", r.path, key, pattern))
		}
		patterns = append(patterns, strings.ReplaceAll(pattern, `\`, "/"))
	}
	return patterns
}

func (r *reader) table(e entry, s scope, what string) table {
	label := fmt.Sprintf("%s%s: %s for %s", filepath.Base(r.path), r.at(e), what, cmp.Or(s.Target, "any target"))
	if s.Source != "" {
		label += " in " + s.Source
	}
	r.require(e, s != scope{}, `needs a "source" or a "target"; target = "*" names them all`)
	r.require(e, !filepath.IsAbs(s.Source), `needs a "source" relative to this file`)
	s.Source = strings.ReplaceAll(s.Source, `\`, "/")
	return table{s, label}
}

func (r *reader) exception(e entry, s scope, reason, what string) exception {
	reason = strings.TrimSpace(reason)
	r.require(e, reason != "", `needs a "reason"`)
	return exception{table: r.table(e, s, what), reason: reason}
}

func (r *reader) options(e entry, keys optionKeys) Options {
	r.require(e, keys.Cases.n == 0 || keys.Time.d == 0, `has both "cases" and "time"; keep one`)
	r.require(e, keys.Checks == nil || len(keys.Checks) > 0, `has no check in "checks"`)
	options := Options{
		Cases: int(keys.Cases.n), Time: keys.Time.d, Seed: keys.Seed.n, Timeout: keys.Timeout.d,
		Domain: keys.Domain.name, MaxInt: keys.MaxInt.n, Tolerance: keys.Tolerance.n,
		SignedZero: keys.SignedZero, Strict: keys.Strict, AllowStale: keys.AllowStale, NoVerify: keys.NoVerify,
		Reducers: keys.Reducers, Runtime: keys.Runtime, Entries: keys.Entries, FailOn: keys.FailOn.name,
	}
	for _, c := range keys.Checks {
		options.Checks = append(options.Checks, c.name)
	}
	if keys.Runtime != "" && !filepath.IsAbs(keys.Runtime) {
		options.Runtime = filepath.Join(filepath.Dir(r.path), keys.Runtime)
	}
	return options
}
