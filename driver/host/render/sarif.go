package render

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
)

const (
	sarifSchema    = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	notCheckedRule = "not-checked"
)

var ruleDescriptions = map[report.Category]string{
	report.PostconditionViolation: "The JavaScript breaks an ensures clause that was proved of its model.",
	report.ProofDomainGap:         "The JavaScript accepts an input that the proof does not cover.",
	report.RuntimeTimeout:         "The JavaScript does not return where its verified model does.",
	report.RuntimeThrew:           "The JavaScript throws where its verified model returns.",
	report.ResultMismatch:         "The JavaScript and its verified model return different results.",
	report.OptionalPresence:       "A property set to undefined and one left out give different results.",
	report.InputMutation:          "The JavaScript changes an argument, which its verified model does not.",
	report.ConsoleOutput:          "The JavaScript prints, which its verified model does not.",
	report.RepresentationMismatch: "Rounding a verified input to a double changes the result.",
	report.InputDomain:            "The proof covers an input that JavaScript cannot hold.",
}

const findingHelp = "The alert gives an input that shows it, the cause, what to do, and a command that runs it again. " +
	"If the behaviour is intended, record it in an [[accept]] table of xcheck.toml."

var ruleHelp = map[string]string{
	notCheckedRule:                  "Follow the next step that the alert gives, or record why it cannot be checked in a [[waiver]] table of xcheck.toml.",
	string(report.PrivateFunction):  "Export it, or check the source in place of the deployed module.",
	string(report.UnpairedFunction): "Give the two the same name, or pair them with `xcheck build --entry`.",
}

type object = map[string]any

// SARIF writes a run as a SARIF 2.1.0 log: a result for each finding and for each target that
// was not checked. A finding below the gate is a note.
//
// GitHub ignores suppressions, and would show accepted findings and waived targets as open alerts.
// So they are no results: the run's property "excused" lists them, each with its suppression.
func SARIF(w io.Writer, run *report.Run, version string) error {
	var rules []object
	for _, category := range report.Categories {
		rules = append(rules, sarifRule(string(category), ruleDescriptions[category]))
	}
	rules = append(rules, sarifRule(notCheckedRule, "The function could not be compared with its model."),
		sarifRule(string(report.UnpairedFunction), "A source and its hand-written model do not have the same functions."),
		sarifRule(string(report.PrivateFunction), "A function is checked only through its callers, because it is not exported."))
	results, excused := []object{}, []object{}
	add := func(result object) {
		if result["suppressions"] != nil {
			excused = append(excused, result)
		} else {
			results = append(results, result)
		}
	}
	places := sources{}
	for _, e := range entries(run) {
		for _, f := range e.findings() {
			issue := f.issue
			result := sarifResult(e, string(issue.Category), issue.Cause, places.ofFinding(e, issue), issue.Accepted)
			result["message"] = sarifMessage(e.name()+": "+issue.Summary, findingRows(e, issue, resultColumns))
			result["properties"] = object{"id": issue.ID, "cause": issue.Cause, "severity": issue.Severity}
			if !f.fails() {
				result["level"] = "note"
			}
			add(result)
		}
		if e.Conclusion == report.NotChecked {
			result := sarifResult(e, notCheckedRule, string(e.ReasonCode), places.ofTarget(e), e.Waiver)
			result["level"] = "warning"
			result["message"] = sarifMessage(e.name()+" was not checked.", caveatRows(e))
			add(result)
		}
	}
	for _, warning := range run.Warnings() {
		whole := entry{&report.Target{Target: filepath.Base(warning.Source)}, &report.Report{Source: warning.Source}}
		result := sarifResult(whole, string(warning.Code), warning.Message, place{file: warning.Source}, "")
		result["level"], result["message"] = "note", sarifMessage(warning.Message, nil)
		results = append(results, result)
	}
	return report.Encode(w, object{
		"$schema": sarifSchema,
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "xcheck", "version": version, "rules": rules}},
			"results":    results,
			"properties": object{"excused": excused},
		}},
	})
}

func sarifRule(id, description string) object {
	return object{
		"id": id, "shortDescription": object{"text": description}, "fullDescription": object{"text": description},
		"help": object{"text": description + " " + cmp.Or(ruleHelp[id], findingHelp)},
	}
}

func sarifResult(e entry, rule, cause string, at place, excuse string) object {
	path := cmp.Or(e.Report.Path(), e.name()) // a file that failed whole is named only by its placeholder
	if filepath.IsAbs(path) {
		path = report.Relative(".", path)
	}
	// No line, hash or witness goes in, so that an alert keeps its identity while the file is edited.
	fingerprint := fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join([]string{path, e.name(), rule, cause}, "\x00"))))
	result := object{
		"ruleId": rule,
		"level":  "error",
		"locations": []object{{
			"physicalLocation": object{
				"artifactLocation": object{"uri": relativeURL(report.Relative(".", cmp.Or(at.file, path)))},
				"region":           object{"startLine": max(at.line, 1), "startColumn": max(at.column, 1)},
			},
			"logicalLocations": []object{{"name": e.name(), "kind": "function"}},
		}},
		"partialFingerprints": object{"xcheck/v1": fingerprint, "primaryLocationLineHash": fingerprint}, // GitHub reads only the second
	}
	if excuse != "" {
		result["suppressions"] = []object{{"kind": "external", "status": "accepted", "justification": excuse}}
	}
	return result
}

func relativeURL(path string) string { return (&url.URL{Path: filepath.ToSlash(path)}).String() }

// sarifEscapes keeps text from being read as SARIF's [text](link) or its {0} placeholder.
var sarifEscapes = strings.NewReplacer("](", `\](`, "{", "{{", "}", "}}")

func sarifMessage(headline string, rows []row) object {
	return object{"text": sarifEscapes.Replace(jsvalue.Printable(headline) + "\n" + strings.TrimSuffix(unmarkedRows(rows), "\n"))}
}
