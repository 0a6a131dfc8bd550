package regression

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o644))
}

func number(n float64) *jsvalue.Value { return &jsvalue.Value{Kind: jsvalue.Number, Number: n} }

// calling makes a finding of a call. Its callee is exported by the given path.
func calling(call, path string, issue report.Issue) report.Issue {
	name, _, _ := strings.Cut(strings.TrimPrefix(call, "await "), "(")
	issue.Severity, issue.Scenario = report.High, &report.Scenario{Call: call, Imports: map[string]string{name: path}}
	return issue
}

func runOf(source string, issues ...report.Issue) *report.Run {
	return &report.Run{Reports: []report.Report{{Source: source, Targets: []report.Target{{FailOn: report.Medium, Issues: issues}}}}}
}

func wantOfNode(t *testing.T, totals string) {
	t.Helper()
	output, _ := exec.Command("node", "--test", "--test-reporter=tap").CombinedOutput() // the totals say how it went
	if !strings.Contains(string(output), totals) {
		t.Errorf("want %q in:\n%s", totals, output)
	}
}

// The script emit-tests.txtar has the findings on inputs inside the model.
func TestATestOfAnInputOutsideTheModelPassesOnARefusal(t *testing.T) {
	t.Chdir(t.TempDir())
	const source = "café #1/a.mjs"
	_, err := Write("my tests", Node, runOf(source,
		calling("pay(NaN)", "pay", report.Issue{Category: report.PostconditionViolation, RuntimeResult: number(1)}),
		calling("mended(NaN)", "mended", report.Issue{Category: report.PostconditionViolation, RuntimeResult: number(1)}),
		calling("await half(0.5)", "default", report.Issue{Category: report.ProofDomainGap, RuntimeResult: number(1)}),
		calling("Numbers.same(2 ** 53)", "util.same", report.Issue{Category: report.RepresentationMismatch, ModelValue: number(2)}),
	))
	must(t, err)
	put(t, source, `export const pay = () => 1, mended = pay, util = { one: 1, same() { return this.one; } }; export default async () => 1;`)
	wantOfNode(t, "# pass 0\n# fail 4")
	put(t, source, `export const pay = () => { throw 1; }, mended = () => 2, util = { two: 2, same() { return this.two; } }; export default pay;`)
	wantOfNode(t, "# pass 4\n# fail 0")
}

func TestLaterRunsOnlyAddTheFailingFindingsThatAreNew(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "a.mjs", "export const one = () => 1, two = () => 2, three = () => 0;")
	finding := func(name string, result float64) report.Issue {
		return calling(name+"()", name, report.Issue{Category: report.ResultMismatch, ModelValue: number(result)})
	}
	low, accepted := finding("three", 3), finding("three", 4)
	low.Severity, accepted.Accepted = report.Low, "It is known."
	_, err := Write("test", Node, runOf("a.mjs", finding("one", 1), low, accepted))
	must(t, err)

	const path = "test/a.test.mjs"
	written, err := os.ReadFile(path)
	must(t, err)
	edited := strings.NewReplacer(`"`, `'`, ";", "", "{ one }", "{\n  one,\n}").Replace(string(written)) + "test('my own', () => {})\n"
	put(t, path, edited)
	_, err = Write("test", Node, runOf("a.mjs", finding("one", 1), finding("two", 2), finding("two", 2)))
	must(t, err)
	wantOfNode(t, "# pass 3\n# fail 0")

	put(t, path, "// A file of my own.\n")
	_, err = Write("test", Node, runOf("a.mjs", finding("one", 1)))
	if kept, _ := os.ReadFile(path); err == nil || string(kept) != "// A file of my own.\n" {
		t.Errorf("a file that xcheck did not write now holds %q, with the error %v", kept, err)
	}
}

func TestATestTellsNullFromUndefinedWhereThatIsTheFinding(t *testing.T) {
	t.Chdir(t.TempDir())
	issue := report.Issue{
		Category: report.ResultMismatch, ModelValue: &jsvalue.Value{Kind: jsvalue.Null}, RuntimeResult: &jsvalue.Value{Kind: jsvalue.Undefined},
	}
	_, err := Write("tests", Node, runOf("a.mjs", calling("cleared()", "cleared", issue)))
	must(t, err)
	put(t, "a.mjs", `export const cleared = () => undefined;`)
	wantOfNode(t, "# pass 0\n# fail 1")
	put(t, "a.mjs", `export const cleared = () => null;`)
	wantOfNode(t, "# pass 1\n# fail 0")
}
