package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
	"xcheck/numeric"
)

func load(t *testing.T, text string) (*Config, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile(FileName, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return Find(".")
}

func mustLoad(t *testing.T, text string) *Config {
	t.Helper()
	config, err := load(t, text)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

const layered = `[defaults]
cases = 50_000
domain = "safe"
strict = true

[[override]]
source = "src/[id]"
time = "2s"
checks = ["differential", "contract"]
runtime = "dist/app.js"
entries = { total = "t" }

[[override]]
source = "./src/*/a.ts"
target = "to*"
seed = 0
timeout = 500
max-int = 1000
strict = false
`

func TestLayers(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(layered)
	for _, text := range []string{layered, "\ufeff" + strings.ReplaceAll(layered, "\n", "\r\n"), utf16} {
		config := mustLoad(t, text)
		base := job.Settings{Cases: 50000, Seed: 17, Timeout: 2 * time.Second, Checks: []report.Check{report.Differential}, SafeDomain: true, Strict: true}
		both := job.Settings{Time: 2 * time.Second, Timeout: 500 * time.Millisecond, Checks: allChecks, SafeDomain: true, MaxInt: new(numeric.IntOf(1000))}
		flagged := both
		flagged.Cases, flagged.Time, flagged.SafeDomain = 7, 0, false
		options := config.For("src/[id]/a.ts", "total", Options{Cases: 7, Domain: FullDomain, Entries: map[string]string{"f": "g"}})
		got := []job.Settings{
			config.For("src/i/b.ts", "total", Options{}).Settings(),
			config.For("src/[id]/a.ts", "total", Options{}).Settings(),
			options.Settings(),
		}
		if diff := cmp.Diff([]job.Settings{base, both, flagged}, got); diff != "" {
			t.Error(diff)
		}
		if options.Runtime != "dist/app.js" || options.Entries["total"] != "t" || options.Entries["f"] != "g" {
			t.Errorf("got %+v", options)
		}
	}
}

func TestFindLooksUpwardWithinTheRepository(t *testing.T) {
	mustLoad(t, layered)
	for _, dir := range []string{"src/[id]", "other/.git"} {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if config, err := Find("other"); err != nil || config.For("a.ts", "f", Options{}).Cases != 0 {
		t.Errorf("another repository got %+v, %v", config, err)
	}
	t.Chdir("src/[id]")
	config, err := Find(".")
	if err != nil {
		t.Fatal(err)
	}
	if got := config.For("a.ts", "f", Options{}).Runtime; got != filepath.Join("..", "..", "dist", "app.js") {
		t.Errorf("the runtime is %q", got)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	const first = "[[override]]\ntarget = 'f'\n"
	const last = "\n[[override]]\ntarget = 'g'\ncases = 1\n"
	for text, want := range map[string]string{
		"cases = 5":                                      `:1: unknown key "cases"`,
		"\n[waivers]":                                    `:2: unknown key "waivers"`,
		first + "casse = 5" + last:                       `:3: unknown key "override.casse"`,
		first + "cases = 0" + last:                       `:3: "0" is not a whole number`,
		first + "cases = 1.5" + last:                     `:3: "1.5" is not a whole number`,
		first + "domain = 'tiny'":                        `:3: "tiny" is none of`,
		first + "checks = ['all']":                       `:3: "all" is none of`,
		first + "time = 5":                               `:3: "5" is not a length of time`,
		first + "max-int = -1":                           `:3: "-1" is not`,
		first + "domain = true":                          `:3: "true" is none of`,
		first + "seed = 2020-01-01":                      `:3: `,
		first + "strict = 'yes'":                         `:3: `,
		first + "cases = ":                               `:3: `,
		first + "cases = 1\ntime = '1s'":                 `:1: this override table has both`,
		first + "[[waiver]]\ntarget = 'f'\nreason = ' '": `:3: this waiver table needs a "reason"`,
		"[[waiver]]\nreason = 'x'":                       `:1: this waiver table needs a "source" or`,
		"[[accept]]\ntarget = 'f'\nreason = 'x'":         `:1: this accept table needs the finding's "cause"`,
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), FileName+want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

const exceptions = `[[waiver]]
source = "a.ts"
target = "*"
code = "unsupported-type"
reason = "waived"

[[accept]]
source = "a.ts"
target = "f"
category = "result-mismatch"
cause = "float-rounding"
reason = "accepted"
`

func runOf(targets ...report.Target) *report.Run {
	return &report.Run{Reports: []report.Report{{Source: "a.ts", Provenance: &report.Provenance{}, Targets: targets}}}
}

func checked(name string, causes ...string) report.Target {
	target := report.Target{Target: name, Conclusion: report.NoIssue, Checks: []report.Check{report.Differential}}
	for _, cause := range causes {
		target.Issues = append(target.Issues, report.Issue{Category: report.ResultMismatch, Cause: cause})
		target.Conclusion, target.Issue = report.IssueFound, new(target.Issues[0])
	}
	return target
}

func unchecked(name string, code report.ReasonCode) report.Target {
	return report.Target{Target: name, Conclusion: report.NotChecked, Obstacle: report.Obstacle{ReasonCode: code}}
}

func TestExceptionsAndTheGate(t *testing.T) {
	config := mustLoad(t, exceptions)
	for i, c := range []struct {
		target report.Target
		want   int
	}{
		{checked("f", "float-rounding"), report.ExitClean},
		{checked("f", "float-rounding", "int32-wrap"), report.ExitIssue},
		{checked("g", "float-rounding"), report.ExitIssue},
		{unchecked("g", report.UnsupportedType), report.ExitClean},
		{unchecked("g", report.StaleHarness), report.ExitNotChecked},
	} {
		run := runOf(c.target)
		config.Apply(run, true)
		if got := run.ExitCode(); got != c.want {
			t.Errorf("case %d exits with %d, want %d", i, got, c.want)
		}
		if target := run.Reports[0].Targets[0]; i == 0 && target.Issue.Accepted != "accepted" {
			t.Errorf("the first issue is %+v", target.Issue)
		}
	}
}

type unusedCase struct {
	run   *report.Run
	whole bool
	want  []string
}

func wantUnused(t *testing.T, config *Config, cases map[string]unusedCase) {
	t.Helper()
	for name, c := range cases {
		if config.Apply(c.run, c.whole); !slices.Equal(c.run.UnusedExceptions, c.want) {
			t.Errorf("%s: got %q, want %q", name, c.run.UnusedExceptions, c.want)
		}
	}
}

func failedSource() *report.Run {
	run := runOf(unchecked("a.ts", report.StaleHarness))
	run.Reports[0].Provenance = nil
	return run
}

func TestUnusedExceptions(t *testing.T) {
	config := mustLoad(t, exceptions)
	const (
		waiver = "xcheck.toml:1: the waiver for * in a.ts matches nothing."
		accept = "xcheck.toml:7: the accepted result-mismatch (float-rounding) for f in a.ts matches nothing."
	)
	contractOnly := checked("f")
	contractOnly.Checks = []report.Check{report.Contract}
	wantUnused(t, config, map[string]unusedCase{
		"both used":          {runOf(checked("f", "float-rounding"), unchecked("g", report.UnsupportedType)), true, nil},
		"targets gone":       {runOf(checked("g")), true, []string{waiver, accept}},
		"others selected":    {runOf(checked("g")), false, nil},
		"selected and clean": {runOf(checked("f")), false, []string{accept}},
		"another check":      {runOf(contractOnly), false, nil},
		"source failed":      {failedSource(), true, nil},
	})
	shard := runOf(checked("g"))
	shard.Shard = &report.Shard{Count: 2}
	if config.Apply(shard, true); shard.UnusedExceptions != nil || len(shard.Shard.UnusedExceptions) != 2 {
		t.Errorf("a shard reports %q and keeps %q", shard.UnusedExceptions, shard.Shard.UnusedExceptions)
	}
}

func TestUnusedOverrides(t *testing.T) {
	config := mustLoad(t, "[[override]]\nsource = 'a.ts'\ntarget = 'f'\nruntime = 'a.min.js'\n")
	wantUnused(t, config, map[string]unusedCase{
		"used":            {runOf(checked("f"), checked("g")), true, nil},
		"target gone":     {runOf(checked("g")), true, []string{"xcheck.toml:1: the override for f in a.ts matches nothing."}},
		"others selected": {runOf(checked("g")), false, nil},
		"source failed":   {failedSource(), true, nil},
	})
}

func FuzzLoad(f *testing.F) {
	f.Add(layered)
	f.Add(exceptions)
	f.Fuzz(func(t *testing.T, text string) {
		config, err := load(t, text)
		if err != nil {
			return
		}
		if settings := config.For("a.ts", "f", Options{}).Settings(); settings.Timeout <= 0 || settings.Budget() <= 0 {
			t.Errorf("got %+v", settings)
		}
	})
}
