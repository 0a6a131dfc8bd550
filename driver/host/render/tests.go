package render

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/host/output"
	"xcheck/templates/tests"
)

// maxStemLength keeps a test's file name far below any file system's limit.
const maxStemLength = 120

// instance matches how a call makes an object of a class.
const instance = `Object\.assign\((?:Object\.create\(|new )([\w$]+)`

var (
	unportable = regexp.MustCompile(`[^A-Za-z0-9_-]+`)
	anyClass   = regexp.MustCompile(instance)
	// receiverClass looks past the functions that let a call pass one object twice.
	receiverClass = regexp.MustCompile(`^(?:\(shared => shared\..*\)\(|(?:\(shared\w* => )*)` + instance)
)

// CheckTests returns an error if a test that Tests once wrote into dir has been edited, and might be replaced.
func CheckTests(dir string) error {
	entries, _ := os.ReadDir(dir) // there may be no such folder yet
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if content, _ := os.ReadFile(path); output.Test.Matches(content) {
			if err := output.Test.Check(path); err != nil {
				return err
			}
		}
	}
	return nil
}

// Tests writes into dir a test for each finding, and the files that they share. Without a runner it
// takes the project's. It returns the paths of the tests. Files from earlier runs stay: they guard
// what has been repaired.
func Tests(dir string, runner tests.Runner, run *report.Run) ([]string, error) {
	var paths []string
	files := map[string][]byte{}
	for _, f := range tally(entries(run)).failures {
		test := regression(dir, f)
		addClauses(&test, f, files)
		addWorkerFile("tampering.mjs", files) // the helper imports it
		written, err := tests.Files(cmp.Or(runner, runnerOf(dir)), test)
		if err != nil {
			return nil, err
		}
		source := filepath.Base(f.Report.Path())
		stem := unportable.ReplaceAllString(strings.TrimSuffix(source, filepath.Ext(source))+"-"+f.name(), "_")
		stem = stem[:min(len(stem), maxStemLength)] + "-" + unportable.ReplaceAllString(f.issue.ID, "_")
		for _, file := range written {
			files[stem+file.Ending] = file.Content
		}
		files[tests.HelperName], paths = tests.Helper, append(paths, filepath.Join(dir, stem+written[0].Ending))
	}
	err := os.MkdirAll(dir, 0o755)
	for name, content := range files {
		if !output.Test.Matches(content) {
			content = append([]byte("// Written by xcheck --emit-tests.\n"), content...)
		}
		err = cmp.Or(err, output.Test.Write(filepath.Join(dir, name), content))
	}
	return paths, err
}

func regression(dir string, f finding) tests.Test {
	issue := f.issue
	test := tests.Test{
		Title:    jsvalue.Quote(f.name() + ": " + kind(issue)),
		Comments: []string{jsvalue.Printable(issue.Summary), jsvalue.Printable(issue.Diagnosis)},
		Earlier:  issue.Prelude,
		Call:     call(f.entry, issue),
	}
	set := func(key, value string) { test.Options = append(test.Options, tests.Option{Key: key, Value: value}) }

	// The calls name a function as the model does, and a method's class as the source does.
	parts, method := strings.Split(f.name(), "."), ""
	class := receiverClass.FindStringSubmatch(test.Call)
	if class != nil && len(parts) > 1 && issue.Program == nil {
		parts, method = []string{class[1]}, f.RuntimeTarget[strings.LastIndexByte(f.RuntimeTarget, '.')+1:]
	}
	test.Binding = jsvalue.Printable(parts[0])
	if f.Functions != nil {
		var entries []string
		for _, function := range f.Functions {
			entries = append(entries, jsvalue.Quote(function.Name)+": "+jsvalue.Quote(function.RuntimeTarget))
		}
		set("functions", "{ "+strings.Join(entries, ", ")+" }")
		parts, test.Binding = nil, "{ "+jsvalue.Printable(strings.Join(functionNames(f.Functions), ", "))+" }"
	}
	classes := otherClasses(test)
	if classes != nil {
		set("classes", `["`+strings.Join(classes, `", "`)+`"]`)
		test.Binding += ", " + strings.Join(classes, ", ")
	}
	if len(parts) > 1 {
		members, _ := json.Marshal(parts[1:]) // strings always encode
		set("members", string(members))
	}

	module, key := f.Report.Path(), "name"
	if f.RuntimeTarget != f.name() {
		key = "exported"
	}
	p := f.Report.Provenance
	if p != nil && p.Runtime != p.Source {
		// By way of the source, since a merged report holds the absolute paths of another machine.
		module = filepath.Join(filepath.Dir(module), report.Relative(filepath.Dir(p.Source), p.Runtime))
		key = "exported"
	}
	set("module", "new URL("+jsvalue.Quote(relativeURL(report.Relative(dir, module)))+", import.meta.url)")
	set(key, jsvalue.Quote(strings.TrimSuffix(f.RuntimeTarget, "."+method)))
	if method != "" {
		set("method", jsvalue.Quote(method))
	}
	milliseconds, stated := timeoutOf(issue)
	if !stated {
		milliseconds = int(job.DefaultTimeout.Milliseconds())
	}
	set("timeout", jsvalue.Display(jsvalue.Value{Kind: jsvalue.Number, Number: float64(milliseconds)}))
	if f.Tolerance > 0 {
		set("tolerance", fmt.Sprint(f.Tolerance))
	}
	expectations(issue, set)
	if issue.Category == report.InputMutation && issue.Program != nil {
		set("argument", "("+test.Binding+") => ("+issue.ModelDisplay+")")
	}
	test.Comments = slices.DeleteFunc(test.Comments, func(comment string) bool { return comment == "" })
	return test
}

// otherClasses lists the classes that the calls name, apart from the one under test.
func otherClasses(test tests.Test) (classes []string) {
	for _, match := range anyClass.FindAllStringSubmatch(test.Call+strings.Join(test.Earlier, ""), -1) {
		if match[1] != test.Binding && !slices.Contains(classes, match[1]) {
			classes = append(classes, match[1])
		}
	}
	return classes
}

// expectations sets the options that say when the test passes. The helper documents them.
func expectations(issue *report.Issue, set func(key, value string)) {
	if issue.ModelVaries && issue.RuntimeResult != nil {
		set("neverReturns", expected(*issue.RuntimeResult))
	} else if issue.ModelValue != nil {
		set("returns", expected(*issue.ModelValue))
		// A model's value does not show which of its objects are records and which are maps.
		if strings.Contains(issue.ModelResult, "map[") {
			set("exactKeys", "true")
		}
		if strings.HasPrefix(issue.ModelResult, "map[") {
			set("ownKeys", "true")
		}
		if issue.Cause == "negative-zero" {
			set("signedZero", "true")
		}
	}
	if issue.ModifiedArguments != nil {
		set("modifies", strings.ReplaceAll(fmt.Sprint(issue.ModifiedArguments), " ", ", "))
	}
	if issue.ModelFails {
		set("throws", `"must"`)
	}
	if issue.DeclaredAs != "" {
		set("declaredAs", jsvalue.Quote(issue.DeclaredAs))
	}
	if issue.Cause == "shared-result" {
		set("keepsEarlierResults", "true")
	}
	switch issue.Category {
	case report.InputMutation:
		set("keepsArguments", "true")
	case report.ConsoleOutput:
		set("silent", "true")
	case report.RepresentationMismatch:
		set("throws", `"may"`)
	case report.InputDomain, report.ProofDomainGap:
		set("throws", `"must"`)
	case report.PostconditionViolation:
		if issue.ModelValue == nil && issue.RuntimeResult != nil {
			set("neverReturns", expected(*issue.RuntimeResult))
			set("throws", `"may"`)
		}
	}
}

// expected writes a result for the helper to compare with. Display would let JavaScript round a
// rational, and names classes that the test cannot see.
func expected(v jsvalue.Value) string { return jsvalue.Display(plainData(v)) }

func plainData(v jsvalue.Value) jsvalue.Value {
	text := func(s string) jsvalue.Value { return jsvalue.Value{Kind: jsvalue.String, Text: s} }
	switch v.Kind {
	case jsvalue.Rational:
		return jsvalue.Value{Kind: jsvalue.Object, Items: []jsvalue.Value{text("$exactly"), text(jsvalue.Display(v))}}
	case jsvalue.Other, jsvalue.Function:
		return jsvalue.Value{Kind: jsvalue.Object, Items: []jsvalue.Value{text("$any"), {Kind: jsvalue.Bool, Bool: true}}}
	case jsvalue.Object:
		_, isDate := v.Time()
		if !isDate {
			v.Text = ""
		}
	}
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i] = plainData(item)
	}
	return v
}
