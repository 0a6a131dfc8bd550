// Package config reads xcheck.toml: settings by source and target, and the exceptions to the gate.
package config

import (
	"path"
	"slices"
	"strings"

	"xcheck/driver/data/report"
)

// FileName is the name under which the file is looked for.
const FileName = "xcheck.toml"

// Config is one xcheck.toml. The zero Config sets nothing and excuses nothing.
type Config struct {
	Path string // of the file; empty where there is none

	// Narrowing says which marked sources the file leaves out of the inventory.
	Narrowing report.Narrowing
	// Guards is the folder of the guards that a build keeps current, relative to the working directory, or "".
	Guards string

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
func (s scope) holdsSource(source string) bool { return covers(s.Source, source, false) }

// covers reports whether a pattern matches a path or a directory above it. With orBelow, it is enough
// that the pattern may match something inside the path.
func covers(pattern, name string, orBelow bool) bool {
	var match func(wanted, parts []string) bool
	match = func(wanted, parts []string) bool {
		switch {
		case len(wanted) == 0:
			return true
		case wanted[0] == "**" && match(wanted[1:], parts):
			return true
		case len(parts) == 0:
			return orBelow
		case wanted[0] == "**":
			return match(wanted, parts[1:])
		}
		return matches(wanted[0], parts[0]) && match(wanted[1:], parts[1:])
	}
	split := func(name string) []string {
		return slices.DeleteFunc(strings.Split(path.Clean(name), "/"), func(part string) bool { return part == "." })
	}
	return match(split(pattern), split(name))
}

// Includes reports whether a marked source belongs to the inventory.
func (c *Config) Includes(source string) bool { return c.admits(source, false) }

// MayInclude reports whether a source inside a directory can belong to the inventory.
func (c *Config) MayInclude(dir string) bool { return c.admits(dir, true) }

func (c *Config) admits(path string, orBelow bool) bool {
	sources, exclude := c.Narrowing.Sources, c.Narrowing.Exclude
	if sources == nil && exclude == nil {
		return true
	}
	name := report.Relative(c.dir, path)
	return (sources == nil || slices.ContainsFunc(sources, func(pattern string) bool { return covers(pattern, name, orBelow) })) &&
		!slices.ContainsFunc(exclude, func(pattern string) bool { return covers(pattern, name, false) })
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
