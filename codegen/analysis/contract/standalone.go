package contract

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/jsvalue"
)

// Source is a source and what lsc says of it.
type Source struct {
	*lsc.Metadata
	File *typescript.File
}

// Standalone translates clauses for a guard, which has no model to ask. The functions and constants that
// they use are translated too, since the source's own code does not mean quite what its model does.
type Standalone struct {
	own *module
	// imported finds another source by its path, if it has a model.
	imported func(path string) (Source, bool)
	modules  map[string]*module
	helpers  map[string]*helper // by their names in HelpersName
}

// HelpersName is the object in which the code of clauses expects the Helpers.
const HelpersName = "$helpers"

// helper is one translated function or constant.
type helper struct {
	code    string
	skipped string
	uses    []string
}

// Clause is one clause as an arrow function, or the reason why it has none.
type Clause struct{ Text, Code, Skipped string }

// NewStandalone starts on the clauses of a source.
func NewStandalone(source Source, imported func(path string) (Source, bool)) *Standalone {
	s := &Standalone{imported: imported, modules: map[string]*module{}, helpers: map[string]*helper{}}
	s.own = newModule(source)
	s.own.standalone, s.modules[source.File.Path] = s, s.own
	return s
}

// Clauses translates the requires clauses of a function or, for after the call, its ensures clauses.
func (s *Standalone) Clauses(name string, afterCall bool) []Clause {
	m := s.own
	function, raw := m.Info.Function(name), m.Extract.Function(name)
	if raw == nil {
		return nil
	}
	if afterCall {
		return m.translate(function.Ensures, raw.Ensures, m.signature(function, false, true))
	}
	return m.translate(function.Requires, raw.Requires, m.signature(function, false, false))
}

// Bindings lists the source's own values that the clauses so far use, because the model has no body for them.
func (s *Standalone) Bindings() []string { return slices.Sorted(maps.Keys(s.own.free)) }

// Helpers is the object of the translated functions and constants that the clauses so far use.
func (s *Standalone) Helpers() string {
	code := "{\n"
	for _, name := range slices.Sorted(maps.Keys(s.helpers)) {
		if s.whySkipped([]string{name}) == "" {
			code += fmt.Sprintf("  %s: %s,\n", propertyKey(name), strings.ReplaceAll(s.helpers[name].code, "\n", "\n  "))
		}
	}
	return code + "}"
}

// Support is the arguments from which `$` is made for the clauses so far.
func (s *Standalone) Support() string {
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(s.own.shapes)) {
		entries = append(entries, fmt.Sprintf("%s: %s", propertyKey(name), s.own.shapes[name]))
	}
	return fmt.Sprintf("{ %s }, %t", commas(entries), s.own.codePoints)
}

// whySkipped says why one of some helpers, or one that they use, has no translation.
func (s *Standalone) whySkipped(names []string) string {
	names = slices.Clone(names)
	for i := 0; i < len(names); i++ {
		h := s.helpers[names[i]]
		if h.skipped != "" {
			return fmt.Sprintf("%s cannot be translated, because %s", strings.TrimRight(names[i], "$0123456789"), h.skipped)
		}
		for _, used := range h.uses {
			if !slices.Contains(names, used) {
				names = append(names, used)
			}
		}
	}
	return ""
}

// homeOf returns the module whose model defines a function or constant, and its name there.
func (m *module) homeOf(name string) (*module, string) {
	origin, isImported := m.File.Origins[name]
	if !isImported { // lsc writes the dot of `namespace.name` as an underscore
		origin, isImported = m.File.Origins[strings.Replace(name, "_", ".", 1)]
	}
	home := m
	if s := m.standalone; isImported {
		if home, name = s.modules[origin.Path], origin.Name; home == nil {
			source, hasModel := s.imported(origin.Path)
			if !hasModel {
				return nil, ""
			}
			home = newModule(source)
			home.standalone, home.shapes, home.suffix = s, m.shapes, fmt.Sprint("$", len(s.modules))
			s.modules[origin.Path] = home
		}
	}
	if home.constant(name) == nil && (home.Info.Function(name) == nil || home.Extract.Function(name) == nil) {
		return nil, ""
	}
	return home, name
}

func (m *module) constant(name string) *lsc.Expr {
	at := slices.IndexFunc(m.Info.Constants, func(c lsc.Constant) bool { return c.Name == name })
	if at < 0 {
		return nil
	}
	return m.Info.Constants[at].Value
}

// translated returns the code for a function or constant that a model defines.
func (c *clause) translated(name string) (code string, isDefined bool) {
	home, name := c.homeOf(name)
	if home == nil {
		return "", false
	}
	key, value := name+home.suffix, home.constant(name)
	if c.standalone.helpers[key] == nil {
		h := &helper{}
		c.standalone.helpers[key] = h // first, since it may use itself
		inner := &clause{module: home, bigints: true, isBody: true}
		if value != nil {
			h.code = support("once", "() => "+inner.at(value, precedenceArrow))
		} else {
			h.code = inner.function(home.Info.Function(name), home.Extract.Function(name))
		}
		h.skipped, h.uses = inner.skipped, inner.uses
	}
	c.uses, code = append(c.uses, key), HelpersName+member(key)
	if value != nil {
		code += "()"
	}
	return code, true
}

// sourceValue names a value of the source for which the model has no definition, such as an extern. Its
// JavaScript is then all the meaning that it has.
func (c *clause) sourceValue(name string) string {
	switch {
	case !c.File.Values[name] || !jsvalue.CanBind(name):
		return c.skip(name + " is not defined in the source")
	case c.module != c.standalone.own:
		return c.skip("it uses " + name + " of another source, which has no model")
	}
	c.free[name] = true
	return name
}
