package tool_test

import (
	"os"
	"path/filepath"
	"testing"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/dafny/tool"
)

type outcomes = map[string]tool.Outcome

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
			want:  outcomes{"plain": tool.Verified, "trusted": tool.Trusted},
		},
		"only in another file": {
			model: pair, included: "lemma {:only} focus() ensures 1 < 2 {}\nlemma beside() ensures 1 < 2 {}",
			want: outcomes{"good": tool.Verified, "bad": tool.Failed, "focus": tool.Verified, "beside": tool.PassedOver},
		},
		"only on an assertion": {
			model: "lemma narrow() ensures false { assert {:only} true; }",
			want:  outcomes{"narrow": tool.PassedOver},
		},
		"a filter of names": {
			model: pair, flags: []string{"--filter-symbol", "good"},
			want: outcomes{"good": tool.Verified, "bad": tool.PassedOver},
		},
		"a filter in Boogie": {
			model: pair, flags: []string{"--boogie=/proc:*good*"},
			want: outcomes{"bad": tool.PassedOver},
		},
		"a refinement of what fails": {
			model: "abstract module A { function f(x: int): int { 1 / x } }\nmodule B refines A {}",
			want:  outcomes{"B.f": tool.Failed},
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
