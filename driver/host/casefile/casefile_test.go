package casefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

func values(t testing.TB, encoded string) (list []jsvalue.Value) {
	t.Helper()
	must(t, json.Unmarshal([]byte(encoded), &list))
	return list
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o644))
}

func wantRefusal(t *testing.T, err error, cause string) {
	t.Helper()
	obstacle, ok := errors.AsType[*report.Obstacle](err)
	if !ok || obstacle.ReasonCode != report.ReplayRefused || obstacle.NextStep == "" || !strings.Contains(obstacle.Reason, cause) {
		t.Errorf("got %v, want a refusal that says %q", err, cause)
	}
}

func TestIDsOfLemmascriptCrosscheck(t *testing.T) {
	const big, bigger = `{"$":"bigint","value":"9007199254740992"}`, `{"$":"bigint","value":"9007199254740993"}`
	for _, v := range []struct{ hash, target, category, args, runtimeArgs, id string }{
		{"fd39dcca3335bd24c2c5bffb8f6e4feaa5f03338c4a3635ad7d2139246b3bf53", "nextTicket", "result-mismatch", "[" + big + "]", "null", "4af699dcda"},
		{"0faca66f1dee12c10c210dc777bba782142a4dfda4e5c7bdb9a26154a1f436d9", "sameRequest", "input-representation-mismatch", "[" + big + "," + bigger + "]", "[9007199254740992,9007199254740992]", "86ea07ffdc"},
		{"3bd862530901f2ff2213cd0f05e7562ba50e2b045af03f609a697fc94e8232c3", "canPay", "runtime-postcondition-violation", `[0,{"$":"float","value":"NaN"}]`, "null", "71a1d2141b"},
	} {
		c := New(&report.Report{Provenance: &report.Provenance{SourceSHA256: v.hash, RuntimeSHA256: v.hash}},
			&report.Target{Target: v.target, RuntimeTarget: v.target},
			&report.Issue{Category: report.Category(v.category), Args: values(t, v.args), RuntimeArgs: values(t, v.runtimeArgs)})
		if c.ID != v.id {
			t.Errorf("%s: got %s, want %s", v.target, c.ID, v.id)
		}
	}
}

const sourceText, importText = "export const f = 1;\n", "export const g = 2;\n"

// found returns the report of a run in root that found one issue, and its case.
func found(t testing.TB, root string) (report.Report, Case) {
	source, hash := filepath.Join(root, "src/a.ts"), manifest.Hash([]byte(sourceText))
	r := report.Report{
		Schema: report.Schema, Source: "src/a.ts",
		Provenance: &report.Provenance{Source: source, SourceSHA256: hash, Runtime: source, RuntimeSHA256: hash},
		Imports:    []report.Import{{Path: "../lib.ts", SHA256: manifest.Hash([]byte(importText))}},
		Targets: []report.Target{{Target: "f", RuntimeTarget: "f", Conclusion: report.IssueFound, Issues: []report.Issue{{
			Category: report.ResultMismatch, Cause: "hidden-state", Args: values(t, `[41,"\ud800",null]`),
			EarlierCalls: [][]jsvalue.Value{values(t, `[1,"",null]`)},
		}}}},
	}
	c := New(&r, &r.Targets[0], &r.Targets[0].Issues[0])
	r.Targets[0].Issues[0].ID = c.ID
	return r, c
}

func encoded(t testing.TB, content any) string {
	var text bytes.Buffer
	must(t, report.Encode(&text, content))
	return text.String()
}

func TestSaveThenFind(t *testing.T) {
	t.Setenv("LEMMASCRIPT_CROSSCHECK_CACHE", "")
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	dir, err := Dir()
	must(t, err)
	_, c := found(t, "/project")
	must(t, Save(dir, c))
	for _, reference := range []string{c.ID, filepath.Join(os.Getenv("XDG_CACHE_HOME"), "lemmascript-crosscheck/cases", c.ID+".json")} {
		cases, err := Find(reference)
		must(t, err)
		if got, want := encoded(t, cases), encoded(t, []Case{c}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for reference, cause := range map[string]string{"0123456789": "No case", "ABC": "ten lowercase hex", "gone.json": "no such file"} {
		_, err := Find(reference)
		wantRefusal(t, err, cause)
	}
}

func TestDamagedFilesAreRefusedWithTheCause(t *testing.T) {
	_, c := found(t, "/project")
	good, dir := encoded(t, c), t.TempDir()
	for cause, content := range map[string]string{
		"cut short":        good[:len(good)/2],
		"was edited":       strings.Replace(good, "41,", "42,", 1),
		"case/v3":          strings.Replace(good, "case/v2", "case/v3", 1),
		`no "target"`:      strings.Replace(good, `"target"`, `"other"`, 1),
		`no "args"`:        strings.Replace(good, `"args"`, `"other"`, 1),
		"no known kind":    strings.Replace(good, "41,", `{"$":"date"},`, 1),
		`category "a-new"`: strings.Replace(good, "result-mismatch", "a-new", 1),
	} {
		write(t, filepath.Join(dir, c.ID+".json"), content)
		_, err := Load(dir, c.ID)
		wantRefusal(t, err, cause)
	}
	write(t, filepath.Join(dir, c.ID+".json"), "\ufeff"+strings.ReplaceAll(good, "\n", "\r\n"))
	_, err := Load(dir, c.ID)
	must(t, err)
}

const peerFile = `{"schema":"lemmascript-crosscheck.case/v2","id":"00000000aa","source":"/p/a.ts","sourceSha256":"1",
"runtime":"/p/dist/a.js","runtimeSha256":"2","target":"f","runtimeTarget":"g","category":"optional-presence",
"args":[{"$":"object","entries":[["a",{"$":"undefined"}]]}],"runtimeArgs":[{"$":"object","entries":[]}],"presencePath":"arg0.a"}`

func TestFileOfLemmascriptCrosscheck(t *testing.T) {
	c, err := decode([]byte(peerFile))
	must(t, err)
	if got := jsvalue.DisplayList(append(c.Args, c.RuntimeArgs...)); got != "{ a: undefined }, {}" || c.Moved("b.ts").Runtime != "/p/dist/a.js" {
		t.Errorf("read %s in %+v", got, c)
	}
}

func TestReportFromAnotherMachineReplaysUntilAFileChanges(t *testing.T) {
	r, want := found(t, "/ci/checkout")
	t.Chdir(t.TempDir())
	write(t, "report #1.json", encoded(t, report.Run{Schema: report.RunSchema, Reports: []report.Report{r}}))
	write(t, "src/a.ts", strings.ReplaceAll(sourceText, "\n", "\r\n"))
	write(t, "lib.ts", importText)
	_, err := Find("report #1.json#0123456789")
	wantRefusal(t, err, "no finding 0123456789")
	for _, reference := range []string{"report #1.json", "report #1.json#" + want.ID} {
		cases, err := Find(reference)
		must(t, err)
		if len(cases) != 1 || cases[0].ID != want.ID || cases[0].Deployed() {
			t.Fatalf("found %+v", cases)
		}
		must(t, cases[0].Verify())
	}
	c := want.Moved("src/a.ts")
	write(t, "lib.ts", "changed")
	wantRefusal(t, c.Verify(), "lib.ts has changed")
	write(t, "src/a.ts", "changed")
	wantRefusal(t, c.Verify(), "a.ts has changed")
	wantRefusal(t, want.Verify(), "cannot be read")
}

func TestCorpusMovesWithItsProject(t *testing.T) {
	root := t.TempDir()
	r, _ := found(t, root)
	corpus, err := OpenCorpus(filepath.Join(root, "before/corpus"))
	must(t, err)
	for range 2 {
		must(t, corpus.Add(filepath.Join(root, "before/my café/a.ts"), "Cart.add", &r.Targets[0].Issues[0]))
	}
	must(t, os.Rename(filepath.Join(root, "before"), filepath.Join(root, "after")))
	t.Chdir(filepath.Join(root, "after"))
	write(t, "corpus/README.md", "not a case")
	corpus, err = OpenCorpus("corpus")
	must(t, err)
	cases := corpus.Cases("my café/a.ts", "Cart.add")
	if len(cases) != 1 || len(cases[0].EarlierCalls) != 1 || corpus.Cases("my café/a.ts", "f") != nil || corpus.Cases("a.ts", "Cart.add") != nil {
		t.Errorf("got %+v", cases)
	}
	files, _ := filepath.Glob("corpus/a-Cart_add-*.json")
	if len(files) != 1 {
		t.Fatalf("saved %v", files)
	}
	write(t, files[0], "{")
	if _, err := OpenCorpus("corpus"); err == nil || !strings.Contains(err.Error(), files[0]) {
		t.Errorf("a damaged file gave %v", err)
	}
}

func FuzzCases(f *testing.F) {
	r, c := found(f, "/project")
	for _, seed := range []string{peerFile, encoded(f, c), encoded(f, r)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		cases, err := casesIn([]byte(content))
		if err != nil {
			return
		}
		for _, c := range cases {
			var again Case
			if err := decodeAs(Schema, []byte(encoded(t, c)), &again); err != nil || witness(again.Case) != witness(c.Case) {
				t.Errorf("the case does not survive being saved: %v", err)
			}
		}
	})
}
