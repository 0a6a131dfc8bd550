package lsc

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

// ConfigName is the file that holds a project's options, since lsc 0.6.4.
const ConfigName = "lemmascript.json"

const proofDir = "proof-dir"

// knownOptions lists the values of each option whose effect on a model xcheck knows.
var knownOptions = map[string][]string{
	"string-semantics": {"unicode-scalar", "javascript-utf16"},
	"dafny-library":    {"stdlib", "local"},
	"safe-slice":       {"true", "false"},
	"extern-default":   {"pure", "impure"},
	"run-log":          {"true", "false"},
}

// Config is the nearest lemmascript.json at or above a source. It is zero where there is none.
type Config struct {
	Path    string
	options map[string]any
}

// FindConfig reads the options of a source's project. Its error is a *report.Obstacle.
func FindConfig(source string) (Config, error) {
	for dir := source; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		config := Config{Path: filepath.Join(filepath.Dir(dir), ConfigName)}
		content, err := os.ReadFile(config.Path)
		if err != nil {
			continue
		}
		err = json.Unmarshal(manifest.Normalize(content), &config.options)
		if err != nil {
			return config, &report.Obstacle{
				ReasonCode: report.MetadataFailed,
				Reason:     fmt.Sprintf("%s is not a JSON object: %v.", ConfigName, err),
				NextStep:   "Mend the file, then run `xcheck build` again.",
				Location:   report.Location{File: config.Path},
			}
		}
		delete(config.options, "$schema")
		return config, checkOptions(config.options, report.Location{File: config.Path})
	}
	return Config{}, nil
}

// ModelPath returns where lsc keeps the .dfy of a source, which is an absolute path.
func ModelPath(source string) string {
	config, _ := FindConfig(source) // the build reports a damaged one
	dir, isSet := config.options[proofDir].(string)
	if !isSet {
		return modelBeside(source)
	}
	root := filepath.Dir(config.Path)
	return filepath.Join(root, dir, strings.TrimPrefix(modelBeside(source), root))
}

// modelBeside is ModelPath without a proof-dir. lsc strips no other ending than .ts.
func modelBeside(source string) string { return strings.TrimSuffix(source, ".ts") + ".dfy" }

// CheckModelPlace refuses a source whose only model lies where its project says that none does.
func CheckModelPlace(source string) error {
	_, placedErr := os.Stat(ModelPath(source))
	_, besideErr := os.Stat(modelBeside(source))
	if placedErr == nil || besideErr != nil {
		return nil
	}
	return &report.Obstacle{
		ReasonCode: report.MissingFile,
		Reason:     fmt.Sprintf("%s sets %s, but %s still lies beside its source.", ConfigName, proofDir, filepath.Base(modelBeside(source))),
		NextStep:   "Move the model and its .dfy.gen into that folder.",
		Location:   report.Location{File: modelBeside(source)},
	}
}

var (
	optionDirective = regexp.MustCompile(`^[ \t]*//@[ \t]+option[ \t]+(\S+)[ \t]+(\S+)`)
	optionsHeader   = regexp.MustCompile(`(?m)^// lsc options:(.*)$`)
)

// checkDirectives refuses a line `//@ option KEY VALUE` that xcheck does not know.
func checkDirectives(path, text string) error {
	for i, line := range strings.Split(text, "\n") {
		match := optionDirective.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		err := checkOptions(map[string]any{match[1]: match[2]}, report.Location{File: path, Line: i + 1})
		if err != nil {
			return err
		}
	}
	return nil
}

// Header returns the options that a model announces, each as KEY=VALUE.
func Header(model string) []string {
	match := optionsHeader.FindStringSubmatch(model)
	if match == nil {
		return nil
	}
	return strings.Fields(strings.ReplaceAll(match[1], ",", " "))
}

// CheckHeader refuses a model that announces an option which xcheck does not know.
func CheckHeader(path, model string) error {
	options := map[string]any{}
	for _, option := range Header(model) {
		key, value, _ := strings.Cut(option, "=")
		options[key] = value
	}
	return checkOptions(options, report.Location{File: path})
}

func checkOptions(options map[string]any, place report.Location) error {
	for _, key := range slices.Sorted(maps.Keys(options)) {
		value := fmt.Sprint(options[key])
		if key != proofDir && !slices.Contains(knownOptions[key], value) {
			return &report.Obstacle{
				ReasonCode: report.UnknownOption,
				Reason:     fmt.Sprintf("%s has the lsc option %s=%s, and xcheck does not know what that means for the model.", filepath.Base(place.File), key, value),
				NextStep:   "Upgrade xcheck, or remove the option.",
				Location:   place,
			}
		}
	}
	return nil
}
