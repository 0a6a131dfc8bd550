// Package config reads xcheck.toml: settings by source and target, and the exceptions to the gate.
package config

import (
	"path"
	"strings"

	"xcheck/driver/data/report"
)

// FileName is the name under which the file is looked for.
const FileName = "xcheck.toml"

// Config is one xcheck.toml. The zero Config sets nothing and excuses nothing.
type Config struct {
	Path string // of the file; empty where there is none

	dir       string // paths in the file are relative to it
	defaults  Options
	overrides []override
	waivers   []exception
	accepted  []exception
}

type override struct {
	table
	options Options
}

// table is one [[table]] of the file, with the targets that it names.
type table struct {
	scope
	label string // says where in the file it is, and what it names
}

// scope names targets. An empty pattern matches everything.
type scope struct {
	Source string `toml:"source"`
	Target string `toml:"target"`
}

func (s scope) holds(unit report.Unit) bool {
	return s.holdsSource(unit.Source) && (s.Target == "" || matches(s.Target, unit.Target))
}

// holdsSource reports whether the pattern matches the source or a directory above it.
func (s scope) holdsSource(source string) bool {
	pattern := path.Clean(s.Source)
	for ; pattern != "." && source != "." && source != "/"; source = path.Dir(source) {
		if matches(pattern, source) {
			return true
		}
	}
	return pattern == "."
}

// onlyStars leaves * as the one wildcard, since folders such as [id] are common.
var onlyStars = strings.NewReplacer(`\`, `\\`, `[`, `\[`, `?`, `\?`)

func matches(pattern, name string) bool {
	matched, _ := path.Match(onlyStars.Replace(pattern), name)
	return matched
}

// unit names a target as the file does.
func (c *Config) unit(source, target string) report.Unit {
	return report.Unit{Source: report.Relative(c.dir, source), Target: target}
}

// For returns the options of a target. Flags win over each matching override, of which the last
// wins, and overrides win over the defaults.
func (c *Config) For(source, target string, flags Options) Options {
	options, unit := c.defaults, c.unit(source, target)
	for _, o := range c.overrides {
		if o.holds(unit) {
			options = options.with(o.options)
		}
	}
	return options.with(flags)
}
