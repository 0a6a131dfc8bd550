package config

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"xcheck/driver/data/report"
)

func TestAcceptAddsToAFileAsItWasSaved(t *testing.T) {
	const text = "# Café\r\n[defaults]\r\ncases = 5 # no line end"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for saved, isExtensible := range map[string]bool{"": true, text: true, "\ufeff" + text: true, wide: true, "accept = []\n": false} {
		t.Chdir(t.TempDir())
		if err := os.WriteFile(FileName, []byte(saved), 0o666); err != nil {
			t.Fatal(err)
		}
		run := &report.Run{Reports: []report.Report{{Source: "é [a].ts", Targets: []report.Target{{
			Target: "f", Conclusion: report.IssueFound, Issues: []report.Issue{
				{Category: report.ResultMismatch, Cause: "stack-depth"}, {Category: report.RuntimeThrew, Cause: "stack-depth"},
			},
		}}}}}
		const reason = "It's \"known\".\n[defaults]"
		config, _ := Load(FileName)
		added, err := config.Accept(run, reason)
		now, _ := os.ReadFile(FileName)
		if (err == nil) != isExtensible || !strings.HasPrefix(string(now), saved) || !isExtensible && string(now) != saved {
			t.Fatalf("%q became %q, with the error %v", saved, now, err)
		}
		if config, err = Load(FileName); err != nil {
			t.Fatal(err)
		}
		config.Apply(run, true)
		if isExtensible && (len(added) != 1 || run.ExitCode() != report.ExitClean || run.Reports[0].Targets[0].Issues[1].Accepted != reason) {
			t.Errorf("%q became %q, which does not accept both findings with one table", saved, now)
		}
	}
}
