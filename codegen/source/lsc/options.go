package lsc

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"xcheck/driver/data/report"
	"xcheck/driver/host/inventory"
)

// knownOptions lists the values of each option whose effect on a model xcheck knows.
var knownOptions = map[string][]string{
	"string-semantics": {"unicode-scalar", "javascript-utf16"},
	"dafny-library":    {"stdlib", "local"},
	"safe-slice":       {"true", "false"},
	"extern-default":   {"pure", "impure"},
	"run-log":          {"true", "false"},
}

// CheckOptions returns the path of a source's lemmascript.json, if it has one. Its error is a *report.Obstacle.
func CheckOptions(source string) (path string, err error) {
	path, options, err := inventory.Options(source)
	if err != nil {
		return path, &report.Obstacle{
			ReasonCode: report.MetadataFailed,
			Reason:     fmt.Sprintf("%s is not a JSON object: %v.", inventory.OptionsName, err),
			NextStep:   "Mend the file, then run `xcheck build` again.",
			Location:   report.Location{File: path},
		}
	}
	delete(options, "$schema")
	return path, checkOptions(options, report.Location{File: path})
}

// CheckModelPlace refuses a source whose only model lies where its project says that none does.
func CheckModelPlace(source string) error {
	_, placedErr := os.Stat(inventory.ModelPath(source))
	_, besideErr := os.Stat(inventory.ModelBeside(source))
	if placedErr == nil || besideErr != nil {
		return nil
	}
	return &report.Obstacle{
		ReasonCode: report.MissingFile,
		Reason:     fmt.Sprintf("%s sets %s, but %s still lies beside its source.", inventory.OptionsName, inventory.ProofDir, filepath.Base(inventory.ModelBeside(source))),
		NextStep:   "Move the model and its .dfy.gen into that folder.",
		Location:   report.Location{File: inventory.ModelBeside(source)},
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
		if key != inventory.ProofDir && !slices.Contains(knownOptions[key], value) {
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
