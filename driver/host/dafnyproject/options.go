package dafnyproject

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

// Options are the table [options] of a project file or a .doo: Dafny's flags, without their dashes.
type Options map[string]any

const libraryOption = "library"

// With returns the options of both, with the later ones in place of their namesakes.
func (o Options) With(later Options) Options {
	joined := Options{}
	maps.Copy(joined, o)
	maps.Copy(joined, later)
	return joined
}

func (o Options) values(name string) (texts []string) {
	values, isList := o[name].([]any)
	if !isList && o[name] != nil {
		values = []any{o[name]}
	}
	for _, value := range values {
		texts = append(texts, fmt.Sprint(value))
	}
	return texts
}

// Flags writes the options as `--name:value`, sorted by name.
func (o Options) Flags() (flags []string) {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		for _, value := range o.values(name) {
			flags = append(flags, "--"+name+":"+value)
		}
	}
	return flags
}

// ProjectOf writes a project of one file under the options, for another folder. Dafny then decides
// which of them apply to a command. Left out are those that name files, which xcheck supplies itself.
func (o Options) ProjectOf(file string) ([]byte, error) {
	kept := o.With(nil)
	for _, name := range []string{libraryOption, "solver-path", "log-format"} {
		delete(kept, name)
	}
	return toml.Marshal(map[string]any{"includes": []string{file}, "options": kept})
}
