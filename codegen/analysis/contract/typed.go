package contract

import (
	"fmt"
	"maps"
	"slices"

	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/typescript"
)

// Typed writes clauses as TypeScript for a module that has the source's helpers in scope, and no
// model to ask.
type Typed struct{ module *module }

// TypedClause is one clause as an arrow function, or the reason why it has none.
type TypedClause struct{ Text, Code, Skipped string }

// NewTyped starts on the clauses of a source.
func NewTyped(metadata *lsc.Metadata, file *typescript.File) Typed {
	return Typed{&module{Metadata: metadata, file: file, typed: true, free: map[string]bool{}, shapes: map[string]string{}}}
}

// Clauses translates the requires clauses of a function or, for after the call, its ensures clauses.
func (t Typed) Clauses(name string, afterCall bool) []TypedClause {
	m := t.module
	function, raw := m.Info.Function(name), m.Extract.Function(name)
	if raw == nil {
		return nil
	}
	if afterCall {
		return m.translate(function.Ensures, raw.Ensures, m.signature(function, false, true))
	}
	return m.translate(function.Requires, raw.Requires, m.signature(function, false, false))
}

// Helpers lists the top-level names of the source that the clauses so far use.
func (t Typed) Helpers() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t.module.free)), func(name string) bool { return !t.module.file.Values[name] })
}

// Shapes is the table that `$` needs for the clauses so far.
func (t Typed) Shapes() string {
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(t.module.shapes)) {
		entries = append(entries, fmt.Sprintf("%s: %s", propertyKey(name), t.module.shapes[name]))
	}
	return "{ " + commas(entries) + " }"
}

// helper names a function or constant that a typed clause uses.
func (c *clause) helper(name string) string {
	if !c.file.Values[name] {
		return c.skip(name + " is not defined in the source")
	}
	return name
}

// parameter declares a variable of an arrow function.
func (m *module) parameter(name string) string {
	if m.typed {
		return local(name) + ": any"
	}
	return local(name)
}
