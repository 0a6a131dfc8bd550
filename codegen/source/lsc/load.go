package lsc

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/report"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/toolchain"
)

// schema is the version of `lsc info --typed` that these types describe.
const schema = 1

// DefaultTimeout bounds lsc's work on one source.
const DefaultTimeout = 5 * time.Minute

// backendDirective finds the first backend directive as lsc does: anywhere in the text. Later
// versions take a list, such as `fstar,dafny`.
var backendDirective = regexp.MustCompile(`//@ backend (\w+(?:[ \t]*,[ \t]*\w+)*)`)

// Load returns what lsc says of a source within a time limit, and writes nothing beside it. Where
// lsc refuses only some declarations, the metadata lists them as Omitted. Where the whole source or lsc
// is at fault, the error is a *report.Obstacle.
func Load(ctx context.Context, source *typescript.File, timeout time.Duration) (*Metadata, error) {
	directive := backendDirective.FindStringSubmatch(source.Text)
	if directive != nil && !slices.Contains(strings.Fields(strings.ReplaceAll(directive[1], ",", " ")), "dafny") {
		return nil, &report.Obstacle{
			ReasonCode: report.LeanOnly,
			Reason:     fmt.Sprintf("%s says `%s`, so it has no Dafny model.", filepath.Base(source.Path), directive[0]),
			NextStep:   "Remove the directive, or add dafny to its list, and run `lsc gen` to verify the file with Dafny too.",
		}
	}
	_, err := CheckOptions(source.Path)
	err = cmp.Or(err, checkDirectives(source.Path, source.Text))
	if err != nil {
		return nil, err
	}
	files, err := takeSnapshot(source)
	if err != nil {
		return nil, err
	}
	tool, err := toolchain.Lsc(ctx, filepath.Dir(source.Path))
	if err != nil {
		return nil, err
	}
	stored, err := cache.Memo("lsc", cacheKey(tool, source.Path, files), func() ([]byte, error) {
		metadata, err := describe(ctx, tool, source, files, cmp.Or(timeout, DefaultTimeout))
		if err != nil {
			return nil, err
		}
		return json.Marshal(metadata)
	})
	if err != nil {
		return nil, err
	}
	var metadata Metadata
	err = json.Unmarshal(stored, &metadata)
	if err != nil {
		return nil, err
	}
	// lsc lists every local name too, and a harness that stored those would not merge.
	maps.DeleteFunc(metadata.Info.Dafny.EmittedNames, func(name, emitted string) bool { return name == emitted })
	return &metadata, metadata.ParseTypes(ctx)
}

func cacheKey(tool *toolchain.Tool, source string, files snapshot) string {
	parts := []string{"2", tool.Version, cmp.Or(tool.Entry, tool.Path), filepath.Base(source)}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		relative, _ := filepath.Rel(filepath.Dir(source), path) // both are absolute
		parts = append(parts, relative, string(files[path]))
	}
	return cache.Key(parts...)
}

// describe asks lsc about a source, or about the part of it that lsc accepts.
func describe(ctx context.Context, tool *toolchain.Tool, source *typescript.File, files snapshot, timeout time.Duration) (*Metadata, error) {
	root, remove, err := cache.Scratch()
	if err != nil {
		return nil, err
	}
	defer remove()
	err = files.shadow(root, source.Path)
	if err != nil {
		return nil, err
	}

	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	s := &session{tool, source, root}
	metadata, err := s.describe(limited, variant{text: string(files[source.Path])})
	why, isRefused := errors.AsType[*refusal](err)
	if isRefused {
		metadata, err = s.describePart(limited, why)
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		obstacle := failed(source.Path, fmt.Sprintf("it did not finish within %v.", timeout))
		obstacle.NextStep = "Raise --lsc-timeout."
		return nil, obstacle
	case metadata == nil && err == nil:
		return nil, why.obstacle(source.Path)
	}
	return metadata, err
}
