package lane

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
	"xcheck/js/bundle"
	"xcheck/js/instrument"
	"xcheck/js/linemap"
	"xcheck/numeric"
)

// shapes are statements in which BLOCK stands for further ones, TEST for a condition, and MARK for a call
// that records its own line.
var shapes = []string{
	"MARK;",
	"if (TEST) {\nBLOCK\n}",
	"if (TEST) {\nBLOCK\n} else if (TEST) {\nBLOCK\n} else {\nBLOCK\n}",
	"if (TEST)\nreturn;",
	"if (TEST) {\nBLOCK\nreturn;\n}",
	"for (let i = 0; TEST && i < 2; i++) {\nBLOCK\nif (TEST) continue;\nMARK;\nif (TEST) break;\nMARK;\n}",
	"do {\nBLOCK\nif (TEST) break;\nMARK;\n} while (false);",
	"switch (x % 12) {\ncase 1:\nMARK;\ncase 11: {\nBLOCK\nbreak;\n}\ncase 10:\nMARK;\nbreak;\ndefault:\nMARK;\n}",
	"try {\nif (TEST) throw 1;\nBLOCK\n} catch {\nBLOCK\n} finally {\nMARK;\n}",
	"TEST &&\nMARK;",
	"TEST ?\nMARK :\nMARK;",
	"(TEST ? null : 1) ??\nMARK;",
	"(TEST ? null : [])?.concat(\nMARK);",
	"try {\nJSON.parse(TEST ? '' : '1');\nBLOCK\n} catch {}",
	"{\nconst { a =\nMARK\n} = TEST ? { 'a': x } : {};\n/*! kept */ [{ 'x': x, a }, () => ({}), `=> return // ${x}`, /[/]*/];\n}",
	"(TEST ? [1] : []).forEach(() => {\nBLOCK\n});",
	"[...(function* () {\nMARK;\nyield '😀';\nBLOCK\n})()];",
	"(async () => {\nBLOCK\n})();",
	"{\nclass Local {\nfield =\nMARK;\nmethod() {\nBLOCK\n}\n}\nif (TEST) new Local().method();\n}",
}

// drawProgram returns a module whose marks append their lines to a file, though not in its copy, and the lines that have one.
func drawProgram(random *numeric.Random, log string) (code string, marks []int) {
	code = strings.Repeat("(() => {\nBLOCK\n})();\n", 25)
	for range 3 {
		for range strings.Count(code, "BLOCK") {
			code = strings.Replace(code, "BLOCK", strings.ReplaceAll(numeric.Pick(random, shapes), "BLOCK", "LATER")+"\nMARK;", 1)
		}
		code = strings.ReplaceAll(code, "LATER", "BLOCK")
	}
	for range strings.Count(code, "TEST") {
		code = strings.Replace(code, "TEST", fmt.Sprintf("x %s %d", numeric.Pick(random, []string{"<", ">", "==="}), random.Between(-2, 12)), 1)
	}
	lines := strings.Split(fmt.Sprintf(`import { appendFileSync } from "node:fs";
const seen = new Set(), mark = (line) => seen.has(line) || (seen.add(line), typeof __xcheckCounters === "undefined" && appendFileSync(%q, line + " "));
export function f(x) {
%sreturn x;
}`, log, strings.ReplaceAll(code, "BLOCK", "MARK;")), "\n")
	for i, line := range lines {
		if strings.Contains(line, "MARK") {
			lines[i], marks = strings.Replace(line, "MARK", fmt.Sprintf("mark(%d)", i+1), 1), append(marks, i+1)
		}
	}
	return strings.Join(lines, "\n"), marks
}

// counted gives a check the counting copy of its module, which is a source unless it is deployed. It returns their bundle.
func (c *trial) counted(deployed bool) []byte {
	c.Helper()
	built, err := bundle.Build(c.job.Runtime.Module, bundle.Options{OwnLines: deployed})
	if err != nil {
		c.Fatal(err)
	}
	code, counters, err := instrument.Counting(built.Flat)
	if err != nil {
		c.Fatal(err)
	}
	keep := func(name, content string) string { return write(c, filepath.Join(c.dir, name), content) }
	c.job.Runtime.Counting = &job.Counting{
		Module: keep("counting.mjs", string(code)), Counters: keep("counters.json", c.asJSON(counters)), Bundle: keep("bundle.mjs", string(built.Flat)),
	}
	if !deployed {
		c.job.Runtime.Module = c.job.Runtime.Counting.Bundle
	}
	return built.Flat
}

// measure runs a check with coverage, and returns the lines of the one file that its cases entered.
func (c *trial) measure(deployed bool) (report.FileCoverage, job.Execution) {
	c.Helper()
	main := c.job.Runtime.Module
	c.counted(deployed)
	c.job.Coverage = true
	ran := Run(c.program, &c.job, 0, nil, func(int) {}).Execution
	opened, err := linemap.Open(ran.Bundle, main, deployed)
	if err != nil {
		c.Fatal(err)
	}
	files := opened.Lines(ran.Entered, ran.Reached)
	if len(files) != 1 {
		c.Fatalf("the cases entered %v: %s", files, ran.Failure)
	}
	return files[0], ran
}

func TestCoverageAgreesWithMarksInTheCode(t *testing.T) {
	for seed, form := range []string{"bundle", "plain", "marked CommonJS", "minified", "bundle", "plain", "minified"} {
		log := filepath.Join(t.TempDir(), "marks")
		code, marks := drawProgram(numeric.NewRandom(uint64(seed), 0), log)
		c := identity(digit, code).prepare(t)
		source := c.job.Runtime.Module
		switch form {
		case "bundle":
			source = write(t, filepath.Join(c.dir, "100% typed #1.ts"), strings.Replace(code, "f(x)", "f(x: number): number", 1))
			c.job.Runtime.Module = source
		case "marked CommonJS":
			code = strings.NewReplacer("import", "const", `from "node:fs"`, `= require("fs")`, "export function f", "exports.f = function", "\n", "\r\n").Replace(code)
			source = write(t, filepath.Join(c.dir, "module.cjs"), "\uFEFF"+code)
			c.job.Runtime.Module = source
		case "minified":
			c.job.Runtime.Module = filepath.Join(c.dir, "dist", "min.mjs")
			api.Build(api.BuildOptions{
				EntryPoints: []string{source}, Outfile: c.job.Runtime.Module, Write: true, Sourcemap: api.SourceMapLinked,
				MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true,
			})
		}
		file, _ := c.measure(form != "bundle")
		logged, err := os.ReadFile(log)
		ran := strings.Fields(string(logged))
		if err != nil || file.File != report.Relative(".", source) || len(ran) < 50 || len(ran) > len(marks)-10 {
			t.Fatalf("%s: %d of %d marks ran in %s: %v", form, len(ran), len(marks), file.File, err)
		}
		for _, line := range marks {
			isWhole := slices.Contains(file.Reached, line) && !slices.ContainsFunc(file.Gaps, func(g report.Gap) bool { return g.Line == line })
			// A minifier drops dead code, and joins two calls into one.
			isMissed := slices.Contains(file.Unreached, line) || form == "minified" && !isWhole
			didRun := slices.Contains(ran, fmt.Sprint(line))
			if didRun && !isWhole || !didRun && !isMissed {
				t.Errorf("%s, seed %d: line %d ran: %v, is whole: %v\n%s", form, seed, line, didRun, isWhole, strings.Join(strings.Split(code, "\n")[max(line-8, 0):line], "\n"))
			}
		}
	}
}

func TestCoverageOutlivesAProcess(t *testing.T) {
	const code = "\nif (x === 0)\nreturn 0;\nif (x === 5)\n%s\nif (x > 9)\nreturn 1;\nreturn x;"
	for statement, isFatal := range map[string]bool{"for (;;);": false, "process.reallyExit(1);": true} {
		file, execution := identity(digit, body(fmt.Sprintf(code, statement)), timeout(brief)).prepare(t).measure(true)
		want := []int{7}
		if isFatal {
			want = []int{5, 7}
		}
		if !slices.Equal(file.Unreached, want) || execution.Incomplete != isFatal {
			t.Errorf("%s: lines %v are unreached, and incomplete is %v", statement, file.Unreached, execution.Incomplete)
		}
	}
}

func TestLoadingAndShrinkingAreNoCases(t *testing.T) {
	const code = "export function f(x) {\nif (x === -1)\nreturn 0;\nif (x === 500_001)\nreturn 1;\nreturn x > 500_000 ? 0 : x;\n}\nf(-1);"
	c := identity(small, code, cases(40)).prepare(t)
	file, _ := c.measure(true)
	if witness := c.run().Issues[0].Call; witness != "f(500001)" || !slices.Equal(file.Unreached, []int{3, 5}) {
		t.Errorf("with the witness %s, lines %v are unreached", witness, file.Unreached)
	}
}

func TestACopyThatBehavesDifferentlyMeasuresNothing(t *testing.T) {
	c := identity(digit, body("return typeof __xcheckCounters === 'undefined' || x < 9 ? x : 0;")).prepare(t)
	_, execution := c.measure(true)
	if !strings.Contains(execution.Failure, "behaves differently") {
		t.Errorf("the failure is %q", execution.Failure)
	}
	c.expect(clean)
}
