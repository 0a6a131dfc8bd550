package report

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"xcheck/driver/data/jsvalue"
)

func TestGate(t *testing.T) {
	clean, unchecked := Target{Conclusion: NoIssue, Notes: []Issue{{}}}, Target{Conclusion: NotChecked}
	accepted := Issue{Accepted: "known"}
	for name, c := range map[string]struct {
		targets []Target
		want    int
	}{
		"notes fail nothing":       {[]Target{clean}, ExitClean},
		"an issue":                 {[]Target{{Conclusion: IssueFound, Issues: []Issue{accepted, {}}}, clean}, ExitIssue},
		"all accepted":             {[]Target{{Conclusion: IssueFound, Issues: []Issue{accepted}}}, ExitClean},
		"unchecked outranks":       {[]Target{unchecked, {Conclusion: IssueFound, Issues: []Issue{{}}}}, ExitNotChecked},
		"waived":                   {[]Target{{Conclusion: NotChecked, Waiver: "later"}}, ExitClean},
		"a waiver hides no issues": {[]Target{{Conclusion: NotChecked, Waiver: "later", Issues: []Issue{{}}}}, ExitIssue},
	} {
		run := Run{Reports: []Report{{Targets: c.targets}}}
		if got := run.ExitCode(); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestNullResultsAndMarkupSurviveJSON(t *testing.T) {
	null := &jsvalue.Value{Kind: jsvalue.Null}
	issue := Issue{Summary: "a < b", RuntimeResult: null, ModelValue: null}
	var text bytes.Buffer
	if err := Encode(&text, Report{Schema: Schema, Targets: []Target{{Conclusion: IssueFound, Issue: &issue}}}); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(text.String(), "a < b") || !strings.HasPrefix(text.String(), "{\n  \"schema\"") {
		t.Errorf("wrote %s", &text)
	}
	run, err := Decode(text.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if got := run.Reports[0].Targets[0].Issues[0]; got.RuntimeResult == nil || got.ModelValue == nil || got.FormalValue != nil {
		t.Errorf("read %+v", got)
	}
}

func TestDecodeRefuses(t *testing.T) {
	for text, want := range map[string]string{
		`{"schema":"xcheck.batch/v1","repo`: "cut short",
		`{"schema":"xcheck.batch/v2"}`:      `"xcheck.batch/v2"`,
		`{}`:                                `no "schema"`,
		`{"schema":"` + Schema + `","targets":[{"conclusion":"fine"}]}`:  "damaged",
		`{"schema":"` + Schema + `","targets":[{"conclusion":"issue"}]}`: "damaged",
	} {
		if _, err := Decode([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", text, err, want)
		}
	}
}

func TestRelativeSeesThroughLinks(t *testing.T) {
	root := t.TempDir()
	t.Chdir(root)
	if err := os.Mkdir("real", 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("real", "link"); err != nil {
		t.Fatal(err)
	}
	if got := Relative("link/corpus", filepath.Join(root, "real/src/a.ts")); got != "../src/a.ts" {
		t.Errorf("got %s", got)
	}
}
