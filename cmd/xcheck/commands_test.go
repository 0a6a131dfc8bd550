package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"xcheck/driver/data/report"
	"xcheck/driver/host/toolchain"
)

// patience only keeps a broken scenario from hanging.
const patience = 3 * time.Minute

// scriptCommands are what the scenarios can say beyond testscript's own commands.
func scriptCommands() map[string]func(*testscript.TestScript, bool, []string) {
	commands := map[string]func(*testscript.TestScript, bool, []string){}
	for name, do := range map[string]func(*testscript.TestScript, []string){
		"exits": exits, "verdicts": verdicts, "samereport": sameReport, "finding": finding,
		"replace": replace, "windows": windows, "minify": minify, "await": await, "gone": gone, "dafny": dafny,
		"follow": follow,
	} {
		commands[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			if negated {
				ts.Fatalf("%s cannot be negated", name)
			}
			do(ts, args)
		}
	}
	return commands
}

// exits CODE PROGRAM ARG... is exec for one exit code.
func exits(ts *testscript.TestScript, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// dafny ARG... runs the Dafny and the Z3 that xcheck finds.
func dafny(ts *testscript.TestScript, args []string) {
	tool, err := toolchain.Dafny(context.Background())
	ts.Check(err)
	solver, err := toolchain.Z3(context.Background())
	ts.Check(err)
	cmd := tool.Command(context.Background(), append(args, "--solver-path", solver.Path)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = ts.MkAbs("."), ts.Stdout(), ts.Stderr()
	ts.Check(cmd.Run())
}

func readReport(ts *testscript.TestScript, file string) *report.Run {
	run, err := report.Decode([]byte(ts.ReadFile(file)))
	ts.Check(err)
	return run
}

// verdicts FILE prints a line for each target of a JSON report.
func verdicts(ts *testscript.TestScript, args []string) {
	for _, target := range readReport(ts, args[0]).Targets() {
		line := fmt.Sprint(target.Target, " ", target.Conclusion, " ", target.Evidence)
		for _, issue := range target.Issues {
			line += " " + string(issue.Category)
		}
		fmt.Fprintln(ts.Stdout(), strings.TrimSpace(fmt.Sprint(line, " ", target.ReasonCode, " ", target.Reason, " ", target.NextStep)))
	}
}

// samereport A B compares two JSON reports, but for times and the place of the checkout.
func sameReport(ts *testscript.TestScript, args []string) {
	var texts [2]bytes.Buffer
	for i := range texts {
		run := readReport(ts, args[i])
		for r, target := range run.Targets() {
			target.Seconds = 0
			if p := r.Provenance; p != nil {
				p.Source, p.Artifact, p.Runtime = filepath.Base(p.Source), filepath.Base(p.Artifact), filepath.Base(p.Runtime)
			}
		}
		ts.Check(report.Encode(&texts[i], run))
	}
	if diff := cmp.Diff(texts[0].String(), texts[1].String()); diff != "" {
		ts.Fatalf("the reports differ:\n%s", diff)
	}
}

// finding FILE TARGET sets $ID and $REPLAY from the target's first issue.
func finding(ts *testscript.TestScript, args []string) {
	for _, target := range readReport(ts, args[0]).Targets() {
		if target.Target == args[1] && target.Issue != nil {
			ts.Setenv("ID", target.Issue.ID)
			ts.Setenv("REPLAY", target.Issue.Replay)
			return
		}
	}
	ts.Fatalf("%s has no issue", args[1])
}

// replace FILE OLD NEW edits the first occurrence.
func replace(ts *testscript.TestScript, args []string) {
	before, after, found := strings.Cut(ts.ReadFile(args[0]), args[1])
	if !found {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+args[2]+after), 0o666))
}

// windows DIR gives every file CRLF line ends, and the sources a byte-order mark.
func windows(ts *testscript.TestScript, args []string) {
	ts.Check(filepath.WalkDir(ts.MkAbs(args[0]), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text := strings.ReplaceAll(ts.ReadFile(path), "\n", "\r\n")
		if ext := filepath.Ext(path); ext == ".ts" || ext == ".dfy" {
			text = "\uFEFF" + text
		}
		return os.WriteFile(path, []byte(text), 0o666)
	}))
}

// minify ENTRY OUT bundles as a release build would: to CommonJS if OUT ends in .cjs.
func minify(ts *testscript.TestScript, args []string) {
	format := api.FormatESModule
	if filepath.Ext(args[1]) == ".cjs" {
		format = api.FormatCommonJS
	}
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{ts.MkAbs(args[0])}, Outfile: ts.MkAbs(args[1]), Format: format, Bundle: true, Write: true,
		MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true,
	})
	if len(result.Errors) > 0 {
		ts.Fatalf("%s", result.Errors[0].Text)
	}
}

func eventually(ts *testscript.TestScript, what string, holds func() bool) {
	for start := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > patience {
			ts.Fatalf("still waiting until %s", what)
		}
	}
}

// await FILE waits until the file has some content.
func await(ts *testscript.TestScript, args []string) {
	eventually(ts, args[0]+" is written", func() bool {
		info, err := os.Stat(ts.MkAbs(args[0]))
		return err == nil && info.Size() > 0
	})
}

// gone FILE waits until the processes whose IDs the file lists have ended.
func gone(ts *testscript.TestScript, args []string) {
	for pid := range strings.FieldsSeq(ts.ReadFile(args[0])) {
		eventually(ts, "process "+pid+" ends", func() bool {
			state, err := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
			if _, absent := errors.AsType[*exec.ExitError](err); !absent {
				ts.Check(err)
			}
			return err != nil || bytes.Contains(state, []byte("Z"))
		})
	}
}
