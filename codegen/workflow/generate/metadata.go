package generate

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/manifest"
	"xcheck/driver/host/stored"
)

// answers is what lsc said, which a folder keeps so that lsc is needed again only when the
// TypeScript changes. Its keys are paths relative to the harness.
type answers struct {
	Sources map[string]*lsc.Metadata `json:"sources"`
	// Models holds what lsc generates, for the source and for the linked ones without a .dfy.
	Models map[string]modelText `json:"models"`
}

// modelText is a text by paragraph and line, so that a change to it shows as a change to a line.
type modelText struct {
	Paragraphs [][]string `json:"paragraphs"`
}

func (a *answers) add(name string, metadata lsc.Metadata, isLinked bool) {
	var text modelText
	for paragraph := range strings.SplitSeq(metadata.Generated, "\n\n") {
		text.Paragraphs = append(text.Paragraphs, strings.Split(paragraph, "\n"))
	}
	a.Models[name], metadata.Generated = text, ""
	if !isLinked { // of a linked source, only the model is used
		a.Sources[name] = &metadata
	}
}

// metadata returns what was said of a source, or nil.
func (a *answers) metadata(name string) *lsc.Metadata {
	text, hasText := a.Models[name]
	if !hasText {
		return a.Sources[name] // format 1 keeps the model inside it
	}
	var paragraphs []string
	for _, lines := range text.Paragraphs {
		paragraphs = append(paragraphs, strings.Join(lines, "\n"))
	}
	metadata := cmp.Or(a.Sources[name], &lsc.Metadata{})
	metadata.Generated = strings.Join(paragraphs, "\n\n")
	return metadata
}

func readAnswers(folder string, m *manifest.Manifest) (*answers, error) {
	known := new(answers)
	content, err := stored.ReadMetadata(folder, m)
	if err != nil {
		return known, err
	}
	return known, json.Unmarshal(content, known)
}

// rememberedAnswers returns those of the previous build, if it read the same TypeScript as this one.
func (g *generator) rememberedAnswers(ctx context.Context) *answers {
	if g.Previous == nil {
		return new(answers)
	}
	for name, hash := range g.inputs {
		if hash != "" && !slices.Contains(g.Previous.Inputs, manifest.File{Path: name, SHA256: hash}) {
			return new(answers)
		}
	}
	changed := manifest.Changed(stored.Resolve(g.Harness, "."), g.Previous.Inputs)
	if slices.ContainsFunc(changed, func(name string) bool { return filepath.Ext(name) != ".dfy" }) || g.findsNewPackages(ctx) {
		return new(answers)
	}
	known, err := readAnswers(filepath.Join(g.Harness, g.Folder), g.Previous)
	if err != nil {
		return new(answers)
	}
	return known
}

// askLsc returns what lsc says of a source, or said at the last build.
func (g *generator) askLsc(ctx context.Context, source *typescript.File) (metadata *lsc.Metadata, err error) {
	name := g.relative(source.Path)
	metadata = g.remembered.metadata(name)
	if metadata == nil {
		metadata, err = lsc.Load(ctx, source, g.LscTimeout)
	} else {
		err = metadata.ParseTypes(ctx)
	}
	if err != nil {
		return nil, err
	}
	metadata.Generated = lsc.WithBodies(metadata.Generated)
	g.answers = cmp.Or(g.answers, &answers{map[string]*lsc.Metadata{}, map[string]modelText{}})
	g.answers.add(name, *metadata, source.Path != g.source.Path)
	return metadata, nil
}

// Metadata returns what lsc said of a source, from the source's folder in a harness.
func Metadata(folder string, m *manifest.Manifest) (*lsc.Metadata, error) {
	known, err := readAnswers(folder, m)
	if err != nil || known.Sources[m.Source] == nil {
		return nil, cmp.Or(err, fmt.Errorf("%s does not describe %s", filepath.Join(folder, manifest.MetadataName), m.Source))
	}
	return known.metadata(m.Source), nil
}
