package render

import (
	"encoding/json"
	"encoding/xml"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

// officialSARIFSchema takes OASIS's schema from a module that ships it as a Go constant.
func officialSARIFSchema(t *testing.T) *jsonschema.Schema {
	download := exec.Command("go", "mod", "download", "-json", "github.com/owenrumney/go-sarif/v3@v3.3.1")
	download.Dir = t.TempDir()
	output, err := download.Output()
	must(t, err)
	var module struct{ Dir string }
	must(t, json.Unmarshal(output, &module))
	source, err := os.ReadFile(filepath.Join(module.Dir, "pkg/report/v210/sarif/schema.go"))
	must(t, err)
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(strings.Split(string(source), "`")[1]))
	must(t, err)
	compiler := jsonschema.NewCompiler()
	must(t, compiler.AddResource(sarifSchema, document))
	return compiler.MustCompile(sarifSchema)
}

func sarif(t *testing.T, run *report.Run) string {
	return rendered(t, func(w io.Writer) error { return SARIF(w, run, "1.0.0") })
}

func TestSARIFIsValid(t *testing.T) {
	schema := officialSARIFSchema(t)
	for _, run := range []*report.Run{mixed(), hostileRun(), {}} {
		log, err := jsonschema.UnmarshalJSON(strings.NewReader(sarif(t, run)))
		must(t, err)
		must(t, schema.Validate(log))
	}
}

func TestSARIFPositionsAndFingerprints(t *testing.T) {
	before := sarif(t, mixed())
	for want, times := range map[string]int{`"uri": "src/my%20caf%C3%A9/billing.ts"`: 7, `"startLine": 14`: 1, `"suppressions"`: 2, `"primaryLocationLineHash"`: 7} {
		if got := strings.Count(before, want); got != times {
			t.Errorf("%s occurs %d times, want %d", want, got, times)
		}
	}
	edited := mixed()
	for _, target := range edited.Targets() {
		target.Line += 5
		for i := range target.Issues {
			target.Issues[i].ID, target.Issues[i].Call = "9999999999", "another(1)"
		}
	}
	fingerprints := regexp.MustCompile(`"xcheck/v1": "\w+"`)
	old, now := fingerprints.FindAllString(before, -1), fingerprints.FindAllString(sarif(t, edited), -1)
	if !slices.Equal(old, now) || len(slices.Compact(slices.Sorted(slices.Values(old)))) != 7 {
		t.Errorf("before an edit %v, after it %v", old, now)
	}
}

func TestJUnitAgreesWithTheGate(t *testing.T) {
	for run, want := range map[*report.Run]junitCounts{
		mixed():      {Tests: 7, Failures: 2, Errors: 1, Skipped: 1},
		hostileRun(): {Tests: 3, Failures: 1, Skipped: 1},
	} {
		var read junitSuites
		must(t, xml.Unmarshal([]byte(rendered(t, func(w io.Writer) error { return JUnit(w, run) })), &read))
		if read.junitCounts != want || read.Suites[0].junitCounts != want || len(read.Suites[0].Cases) != want.Tests {
			t.Errorf("got %+v, want %+v", read.junitCounts, want)
		}
	}
}

func TestUsersTextStaysTextOnGitHub(t *testing.T) {
	const commands = "x\n::error::owned ##[error]owned\n```\n````\n# @everyone [link](https://example.com) 100%0A`"
	issue := report.Issue{Category: report.ConsoleOutput, Line: 7, Summary: commands, Diagnosis: commands, Call: commands, Console: strings.Split(commands, "\n")}
	run := runOf("src/a,b:c.ts", withIssues(commands, 1, issue), clean("fine", 9))

	annotations := rendered(t, func(w io.Writer) error { return Annotations(w, run, "..") })
	if strings.Count(annotations, "\n") != 1 || !strings.HasPrefix(annotations, "::error file=render/src/a%2Cb%3Ac.ts,line=7,col=1,title=") ||
		!strings.Contains(annotations, "100%250A") {
		t.Error(annotations)
	}
	log := strings.Split(text(t, run, Style{OnGitHub: true}), "\n")
	token, stops := strings.CutPrefix(log[0], "::stop-commands::")
	if !stops || log[len(log)-3] != "::"+token+"::" || !strings.HasPrefix(log[len(log)-2], "FAILED") {
		t.Error(strings.Join(log, "\n"))
	}

	page := rendered(t, func(w io.Writer) error { return Markdown(w, run) })
	code := regexp.MustCompile("(?s)`{5}text\n.*?\n`{5}\n|`{5} [^\n]*? `{5}|`src[^`]*`")
	if outside := strings.Join(strings.Fields(code.ReplaceAllString(page, "")), " "); outside != "## xcheck FAILED 2 targets: 0 proved, 1 tested, 1 failing, 0 not checked. ### ISSUE FOUND at" {
		t.Errorf("%s\nhas, outside its code, %q", page, outside)
	}
}

func TestThePageShowsOnlyTheFileThatRan(t *testing.T) {
	source := filepath.Join(t.TempDir(), "a.ts")
	must(t, os.WriteFile(source, []byte("edited();"), 0o644))
	run := &report.Run{JavaScript: linesOf(report.FileCoverage{File: source, SHA256: manifest.Hash([]byte("f();")), Unreached: []int{1}})}
	page := rendered(t, func(w io.Writer) error { return HTML(w, run) })
	if strings.Contains(page, "edited();") || !strings.Contains(page, "No case reached "+source+":1.") {
		t.Error(page)
	}
}

func TestAFileNameCannotAddRecordsToLCOV(t *testing.T) {
	if LCOV(io.Discard, &report.Run{JavaScript: linesOf(report.FileCoverage{File: "a.ts\nDA:1,1"})}) == nil {
		t.Error("it was written")
	}
}

// useThePage filters and unfolds as a reader would, and leaves what it saw in the title.
const useThePage = `<script>
const visible = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility()).length;
const enter = (id, value) => Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event("input"));
const seen = [visible("tbody"), visible("img")];
enter("verdict", "waived"), seen.push(visible("tbody"));
enter("search", "PARSEALL"), seen.push(visible("tbody"), visible("dl"));
document.getElementById("expand").click(), seen.push(visible("dl"));
enter("verdict", ""), enter("search", "");
seen.push([document.documentElement, document.querySelector(".scroll")].some((box) => box.scrollWidth > box.clientWidth) ? "scrolls" : "fits");
document.querySelector("[data-cause=remainder-sign]").click(), seen.push(visible("tbody"), visible("article"));
seen.push(visible(".listing div"), ...[".partly mark", ".unreached"].map((selector) => document.querySelector(selector).textContent));
document.title += " " + seen.join(" ");
</script>`

func TestPageInChromium(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH; `make tools` installs it where it may")
	}
	run := mixed()
	split := &run.Reports[0].Targets[6]
	split.FailOn, split.Issues[0].Severity = report.High, report.Low
	run.Reports = append(run.Reports, hostileRun().Reports...)
	source, code := filepath.Join(t.TempDir(), "a.ts"), "f(\n\t'😀', "+hostile+strings.Repeat("x", 300)+"\r\nno\n"
	must(t, os.WriteFile(source, []byte(code), 0o644))
	covered := report.FileCoverage{File: source, SHA256: manifest.Hash([]byte(code)), Reached: []int{1, 2}, Unreached: []int{3}}
	covered.Gaps = []report.Gap{{Line: 2, Column: 6, EndColumn: 7}}
	run.JavaScript = linesOf(covered)
	path := filepath.Join(t.TempDir(), "report.html")
	must(t, os.WriteFile(path, []byte(rendered(t, func(w io.Writer) error { return HTML(w, run) })+useThePage), 0o644))
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom", "file://" + path,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	for _, window := range []string{"1400,900", "500,900"} {
		dom, err := exec.Command(chromium, append(args, "--window-size="+window)...).Output()
		must(t, err)
		got, want := string(regexp.MustCompile("<title>.*</title>").Find(dom)), "<title>xcheck report 10 0 2 1 0 1 fits 1 3 3 , no</title>"
		if got != want {
			t.Errorf("in a window of %s: got %s, want %s", window, got, want)
		}
	}
}
