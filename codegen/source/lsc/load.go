package lsc

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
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

// backendDirective finds the first backend directive as lsc does: anywhere in the text.
var backendDirective = regexp.MustCompile(`//@ backend (\w+)`)

// Load returns what lsc says of a source within a time limit, and writes nothing beside it. Where
// the source or lsc is at fault, the error is a *report.Obstacle.
func Load(ctx context.Context, source *typescript.File, timeout time.Duration) (*Metadata, error) {
	if directive := backendDirective.FindStringSubmatch(source.Text); directive != nil && directive[1] != "dafny" {
		return nil, &report.Obstacle{
			ReasonCode: report.LeanOnly,
			Reason:     fmt.Sprintf("%s says `%s`, so it has no Dafny model.", filepath.Base(source.Path), directive[0]),
			NextStep:   "Remove the directive and run `lsc gen` to verify the file with Dafny too.",
		}
	}
	config, err := FindConfig(source.Path)
	err = cmp.Or(err, checkDirectives(source.Path, source.Text))
	if err != nil {
		return nil, err
	}
	files, err := takeSnapshot(source, config)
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
	return &metadata, metadata.ParseTypes(ctx)
}

func cacheKey(tool *toolchain.Tool, source string, files snapshot) string {
	parts := []string{tool.Version, cmp.Or(tool.Entry, tool.Path), filepath.Base(source)}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		relative, _ := filepath.Rel(filepath.Dir(source), path) // both are absolute
		parts = append(parts, relative, string(files[path]))
	}
	return cache.Key(parts...)
}

// moduleQualifier is how TypeScript prints a type that the source does not import: by absolute path.
var moduleQualifier = regexp.MustCompile(`import\(\\?"/[^"]*"\)\.`)

func describe(ctx context.Context, tool *toolchain.Tool, source *typescript.File, files snapshot, timeout time.Duration) (*Metadata, error) {
	root, remove, err := cache.Scratch()
	if err != nil {
		return nil, err
	}
	defer remove()
	double := filepath.Join(root, source.Path)
	err = files.shadow(root, source.Path)
	if err != nil {
		return nil, err
	}

	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// gen goes first: lsc numbers its temporaries on from one command to the next.
	outputs, err := run(limited, tool, [][]string{{"gen", double}, {"info", "--typed", double}, {"extract", double}})
	name := filepath.Base(source.Path)
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		return nil, &report.Obstacle{
			ReasonCode: report.MetadataFailed,
			Reason:     fmt.Sprintf("lsc failed on %s: it did not finish within %v.", name, timeout),
			NextStep:   "Raise --lsc-timeout.",
		}
	case errors.As(err, &exit):
		message := strings.NewReplacer(filepath.Dir(double)+"/", "", root, "").Replace(string(exit.Stderr))
		return nil, failed(source, cmp.Or(lastMessage(message), exit.Error()))
	case err != nil:
		return nil, failed(source, err.Error())
	}

	generated, err := os.ReadFile(modelBeside(double) + ".gen")
	if err != nil {
		return nil, failed(source, "it generated no model")
	}
	metadata := &Metadata{Generated: moduleQualifier.ReplaceAllString(string(generated), "")}
	for i, document := range []any{&metadata.Info, &metadata.Extract} {
		if err := json.Unmarshal(moduleQualifier.ReplaceAll(outputs[i+1], nil), document); err != nil {
			return nil, failed(source, "its output cannot be read: "+err.Error())
		}
	}
	if metadata.Info.Schema != schema {
		return nil, failed(source, fmt.Sprintf("its output has schema %d, and xcheck reads schema %d", metadata.Info.Schema, schema))
	}
	return metadata, checkOptions(metadata.Info.Options, report.Location{File: source.Path})
}

// inOneProcess runs lsc's entry file once for each command, so that the compiler, which takes
// most of the time, loads only once. It ends each command's output with a NUL.
const inOneProcess = `
import { pathToFileURL } from "node:url";
const [node, entry, commands] = process.argv;
for (const [i, command] of JSON.parse(commands).entries()) {
  process.argv = [node, entry, ...command];
  await import(pathToFileURL(entry).href + "?" + i);
  if (process.exitCode) break;
  process.stdout.write("\0");
}`

// run returns what each command printed.
func run(ctx context.Context, tool *toolchain.Tool, commands [][]string) ([][]byte, error) {
	if tool.Entry == "" {
		var outputs [][]byte
		for _, command := range commands {
			output, err := tool.Command(ctx, command...).Output()
			if err != nil {
				return nil, err
			}
			outputs = append(outputs, output)
		}
		return outputs, nil
	}
	list, err := json.Marshal(commands)
	if err != nil {
		return nil, err
	}
	node := *tool
	node.Args = slices.Concat(tool.Args[:len(tool.Args)-1], []string{"--input-type=module", "--eval", inOneProcess})
	output, err := node.Command(ctx, tool.Entry, string(list)).Output()
	outputs := bytes.Split(output, []byte{0})
	if err == nil && len(outputs) <= len(commands) {
		err = errors.New("it stopped early")
	}
	return outputs, err
}
