package lane

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"xcheck/driver/data/job"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/rt"
	"xcheck/js/bundle"
	"xcheck/js/instrument"
)

// guided prepares a pair with its instrumented copy, and the default budget.
func guided(t *testing.T, s pair) *trial {
	t.Helper()
	c := with(s, cases(job.DefaultCases)).prepare(t)
	script, err := bundle.Script(c.job.Runtime.Module)
	if err == nil {
		script, err = instrument.Script(script)
	}
	if err != nil {
		t.Fatal(err)
	}
	c.job.Runtime.Instrumented = write(t, filepath.Join(c.dir, "copy.cjs"), string(script))
	return c
}

func TestFaultsBehindBranchesOfTheJavaScript(t *testing.T) {
	for name, test := range map[string]struct {
		id        value.ID
		condition string
	}{
		"a computed constant":         {nat, "x * 7 + 3 === 5_308_425 * 7 + 3"},
		"two remainders":              {nat, "x % 1009 === 77 && x > 5e6"},
		"a mask":                      {nat, "x > 1e6 && !((x - 70_001) & 0x1ffff)"},
		"a switch":                    {nat, "(() => { switch (x + 1) { case 90_210: return true; } })()"},
		"a member of a set":           {text, "new Set(['north', 'south-east']).has(x)"},
		"a key of a table":            {text, "((table) => table[x] === 1)({ legacy: 1 })"},
		"a prefix and a suffix":       {text, "x.startsWith('urn:') && x.endsWith('.xml')"},
		"a pattern":                   {text, `/^(?<area>[A-Z]{2})\d{2}(?!0)-\u0041+$/.test(x)`},
		"another case":                {text, "x.trim().toLowerCase() === 'administrator'"},
		"a segment":                   {text, "x.split(':').length === 4 && x.split(':')[2] === 'beta'"},
		"a numeral":                   {text, "x.length > 0 && Number(x) === 86_400"},
		"a character code":            {text, "x.charCodeAt(1) === 0x2603"},
		"a long array":                {digits, "x.length > 1500"},
		"the odd end of a long array": {digits, "x.length >= 300 && [-1, x.at(-1), -1][x.length % 3] ** 2 - 80 > 0"},
		"a limit of a slice":          {digits, "x.slice(0, 700).length !== x.length"},
		"an optional chain":           {text, "x?.includes?.('') && x?.includes('<script')"},
	} {
		t.Run(name, func(t *testing.T) {
			got := outline(guided(t, identity(test.id, body("return "+test.condition+" ? null : x;"))).run())
			if !strings.HasPrefix(got[0], "result-mismatch/") {
				t.Error(got)
			}
		})
	}
}

func TestEachEntryOfATableIsReachedThroughAPackedKey(t *testing.T) {
	js := `const known = new Map([[5_000_105, 5], [70_000_770, 70], [31_337_000_271, 0], [900_001_999_998, 900_001]]);
		export const f = (x, y) => known.get(x * 1_000_001 + y) ?? x;`
	for seed := range int64(3) {
		c := guided(t, pair{params: []value.ID{small, small}, result: small, js: js})
		c.job.Settings.Seed = seed
		if got := outline(c.run()); !strings.HasPrefix(got[0], "result-mismatch/") {
			t.Errorf("seed %d: %v", seed, got)
		}
	}
}

func TestEachAlternativeOfAPatternIsMatchedWithinAFormat(t *testing.T) {
	// The copy reports nothing of a comparison of buffers.
	s := identity(text, body(`const [start] = /^(\d\.|47[01]\.9[3-5]\.|)/.exec(x); return Buffer.from(start).equals(Buffer.from("471.95.")) ? null : x;`))
	format := regexp.MustCompile(`^\d+\.\d+\.\d+$`)
	s.requires = func(args []any) bool {
		version, _ := model.TextOf(args[0])
		return format.MatchString(version)
	}
	if got := outline(guided(t, s).run()); !strings.HasPrefix(got[0], "result-mismatch/") {
		t.Error(got)
	}
}

func TestAPatternThatMakesTwoTextsEqualIsFound(t *testing.T) {
	js := `const bare = (path) => path.replace(/\/+$/, ""); export const f = (x, y) => (x.length > 5 ? bare(x) === bare(y) : x === y);`
	areEqual := func(args []any) any {
		return rt.Companion_Sequence_.Equal(args[0].(rt.Sequence), args[1].(rt.Sequence))
	}
	got := outline(guided(t, pair{params: []value.ID{text, text}, result: boolean, model: areEqual, js: js}).run())
	if !strings.HasPrefix(got[0], "result-mismatch/") {
		t.Error(got)
	}
}

func TestTheCopyCannotChangeAVerdict(t *testing.T) {
	const inCopy = "const inCopy = typeof $xcheck !== 'undefined'; "
	for name, js := range map[string]string{
		"it does not load": inCopy + "if (inCopy) throw 1; " + body("return x;"),
		"it prints":        "import fs from 'node:fs'; " + inCopy + body("if (inCopy) { console.log(x); fs.writeSync(1, 'x'); process.exit(1); } return x;"),
		"it patches":       inCopy + body("if (inCopy) Array.prototype.push = null; return x;"),
		"it rejects":       inCopy + "export async function f(x) { if (inCopy) throw 1; return x; }",
		"it loops":         inCopy + body("if (inCopy) for (;;); return x;"),
		"it blocks":        inCopy + body("if (inCopy) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); return x;"),
	} {
		t.Run(name, func(t *testing.T) { guided(t, identity(nat, js, timeout(brief))).expect(clean) })
	}
}

func TestAWrapNeedsAWideOperand(t *testing.T) {
	for js, want := range map[string]string{
		"return x >>> 0;":                          "result-mismatch/int32-wrap f(4294967296)",
		"return (x >>> 4) * 16 + (x % 16);":        "result-mismatch/int32-wrap f(4294967296)",
		"return Int32Array.of(x)[0];":              "result-mismatch/int32-wrap f(2147483648)",
		"return x === 2 ** 32 && (3 & 1) ? 0 : x;": "result-mismatch/unexplained f(4294967296)",
	} {
		guided(t, identity(nat, body(js))).expect(want)
	}
}

func TestAnUnexplainedFindingPointsAtTheCodeThatOnlyItRuns(t *testing.T) {
	for code, want := range map[string]string{
		"if (x % 2 === 0) { x += 0; } if (x > 70) { return 7; } return x;": "return 7",
		"if (x <= 70) return x; return 7;":                                 "return 7",
		"return Math.min(x, 70);":                                          "",
	} {
		c, got := identity(nat, body(code)).prepare(t), ""
		bundled := c.counted(false)
		contrast := Run(c.program, &c.job, 0, nil, func(int) {}).Findings[0].Contrast
		if contrast != nil {
			for start, end := range contrast.Only.Reached.Spans() {
				got += string(bundled[start:end])
			}
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", code, got, want)
		}
	}
}
