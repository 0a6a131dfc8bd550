package tool_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/dafny/tool"
	"xcheck/driver/data/manifest"
)

type outcomes = map[string]manifest.Outcome

func TestVerifyEachTellsProvedFromPassedOver(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	const pair = "lemma good() ensures 1 < 2 {}\nlemma bad() ensures false {}\n"
	for name, c := range map[string]struct {
		model, included string
		flags           []string
		want            outcomes
	}{
		"nothing to prove": {
			model: "function plain(x: int): int { x }\nlemma {:verify false} trusted() ensures false {}",
			want:  outcomes{"plain": manifest.Verified, "trusted": manifest.Unfinished},
		},
		"only in another file": {
			model: pair, included: "lemma {:only} focus() ensures 1 < 2 {}\nlemma beside() ensures 1 < 2 {}",
			want: outcomes{"good": manifest.Verified, "bad": manifest.Failed, "focus": manifest.Verified, "beside": manifest.PassedOver},
		},
		"only on an assertion": {
			model: "lemma narrow() ensures false { assert {:only} true; }",
			want:  outcomes{"narrow": manifest.PassedOver},
		},
		"a filter of names": {
			model: pair, flags: []string{"--filter-symbol", "good"},
			want: outcomes{"good": manifest.Verified, "bad": manifest.PassedOver},
		},
		"a filter in Boogie": {
			model: pair, flags: []string{"--boogie=/proc:*good*"},
			want: outcomes{"bad": manifest.PassedOver},
		},
		"a name that does not resolve": {
			model: pair + "function lost(): int { missing }\nfunction caller(): int { lost() }\nfunction late(): int { ghostly() }\nghost function ghostly(): int { 1 }",
			want:  outcomes{"good": manifest.Verified, "bad": manifest.Failed, "lost": manifest.Rejected, "caller": manifest.Rejected, "late": manifest.Rejected, "ghostly": manifest.Verified},
		},
		"a refinement of what fails": {
			model: "abstract module A { function f(x: int): int { 1 / x } }\nmodule B refines A {}",
			want:  outcomes{"B.f": manifest.Failed},
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for file, text := range map[string]string{"model.dfy": "include \"included.dfy\"\n" + c.model, "included.dfy": c.included} {
				err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666)
				if err != nil {
					t.Fatal(err)
				}
			}
			program, err := syntax.Load(filepath.Join(dir, "model.dfy"))
			if err != nil {
				t.Fatal(err)
			}
			wantOutcomes(t, program, tool.VerifyOptions{ExtraFlags: c.flags}, c.want)
		})
	}
}

func TestVerifyEachProvesAgainOnlyWhatAnEditReaches(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	const model = `type Small = n: int | 0 <= n < 10
function one(): int { 1 }
function ratio(n: int): int { n / one() }
method twice(n: Small) returns (r: int) ensures r < 20 { r := 2 * n; }
lemma wrong() ensures false {}`
	for _, step := range []struct {
		old, edited, reused string
		want                outcomes
	}{
		{"", "", "", outcomes{"ratio": manifest.Verified, "twice": manifest.Verified, "wrong": manifest.Failed}},
		{"{ 1 }", "{ 0 }", "twice", outcomes{"ratio": manifest.Failed, "twice": manifest.Verified, "wrong": manifest.Failed}},
		{"2 * n", "3 * n /* and a comment */", "ratio", outcomes{"ratio": manifest.Verified, "twice": manifest.Failed}},
		{"n < 10", "n < 11", "ratio", outcomes{"ratio": manifest.Verified, "twice": manifest.Failed}},
	} {
		v := wantOutcomes(t, parse(t, strings.Replace(model, step.old, step.edited, 1)), tool.VerifyOptions{}, step.want)
		for _, name := range []string{"ratio", "twice", "wrong"} {
			if v.Symbol(name).Reused != (name == step.reused) {
				t.Errorf("after the edit %q: %+v", step.edited, v.Symbol(name))
			}
		}
	}
}

func TestAProofRestsOnAnInvariantThatDafnyAddsToIt(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	const model = `class {:autocontracts} C {
  var n: int
  ghost predicate Valid() { n > 0 }
  method share() returns (r: int) { r := 10 / n; }
}`
	wantOutcomes(t, parse(t, model), tool.VerifyOptions{}, outcomes{"C.share": manifest.Verified})
	wantOutcomes(t, parse(t, strings.Replace(model, "n > 0", "n >= 0", 1)), tool.VerifyOptions{}, outcomes{"C.share": manifest.Failed})
}

func wantOutcomes(t *testing.T, program *syntax.Program, options tool.VerifyOptions, want outcomes) *tool.Verification {
	t.Helper()
	v, err := tool.VerifyEach(t.Context(), program, options)
	if err != nil || v.Errors != nil {
		t.Fatal(v, err)
	}
	for name, outcome := range want {
		got := v.Symbol(name)
		if got == nil || got.Outcome != outcome {
			t.Errorf("%s: got %+v, want %s", name, got, outcome)
		}
	}
	return v
}
