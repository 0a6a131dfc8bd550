package lsc

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/report"
	"xcheck/driver/host/inventory"
	"xcheck/driver/host/toolchain"
)

// session runs lsc on the copy of a source that lies below root.
type session struct {
	tool   *toolchain.Tool
	source *typescript.File
	root   string
}

func (s *session) copyPath() string { return filepath.Join(s.root, s.source.Path) }

// The commands of lsc, each without the path that ends it.
var (
	generateModel = []string{"gen"}
	printInfo     = []string{"info", "--typed"}
	printExtract  = []string{"extract"}
)

// ask returns what each command prints about a variant of the source. The error is a *refusal
// where lsc says that it cannot model it.
func (s *session) ask(ctx context.Context, v variant, commands ...[]string) ([][]byte, error) {
	err := os.WriteFile(s.copyPath(), []byte(v.text), 0o666)
	if err != nil {
		return nil, err
	}
	var lines [][]string
	for _, command := range commands {
		lines = append(lines, append(slices.Clone(command), s.copyPath()))
	}
	outputs, err := run(ctx, s.tool, lines)
	if err == nil {
		return outputs, nil
	}
	stderr := strings.NewReplacer(filepath.Dir(s.copyPath())+"/", "", s.root, "").Replace(stderrOf(err))
	if strings.Contains(stderr, errorMarker) {
		return nil, refusalOf(s.source, v, stderr)
	}
	return nil, failed(s.source.Path, cmp.Or(lastMessage(stderr), err.Error()))
}

// incidental matches what TypeScript prints that does not follow from the source: the absolute path of a type
// that it does not import, and the serial number of a unique symbol. The group is what stays.
var incidental = regexp.MustCompile(`import\(\\?"/[^"]*"\)\.|(__@[\w$]+)@\d+`)

func (s *session) describe(ctx context.Context, v variant) (*Metadata, error) {
	outputs, err := s.ask(ctx, v, generateModel, printInfo, printExtract)
	if err != nil {
		return nil, err
	}
	generated, err := os.ReadFile(inventory.ModelBeside(s.copyPath()) + ".gen")
	if err != nil {
		return nil, failed(s.source.Path, "it generated no model")
	}
	metadata := &Metadata{Generated: incidental.ReplaceAllString(string(generated), "$1")}
	for i, document := range []any{&metadata.Info, &metadata.Extract} {
		err := json.Unmarshal(v.withSourceLines(incidental.ReplaceAll(outputs[i+1], []byte("$1"))), document)
		if err != nil {
			return nil, failed(s.source.Path, "its output cannot be read: "+err.Error())
		}
	}
	if metadata.Info.Schema != schema {
		return nil, failed(s.source.Path, fmt.Sprintf("its output has schema %d, and xcheck reads schema %d", metadata.Info.Schema, schema))
	}
	return metadata, checkOptions(metadata.Info.Options, report.Location{File: s.source.Path})
}
