package toolchain

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestAResidentDafnyAnswersAsANewOneAndKeepsNoSolver(t *testing.T) {
	dafny, err := Dafny(t.Context())
	z3, z3Err := Z3(t.Context())
	if err != nil || z3Err != nil {
		t.Fatal(err, z3Err)
	}
	residents, dir := DafnyResidents(t.Context(), dafny), t.TempDir()
	if residents == nil {
		t.Fatal("Dafny did not take the hook")
	}
	for name, text := range map[string]string{
		"a.dfy": "predicate P(s: seq<int>) { forall i | 0 <= i < |s| :: s[i] > 0 } lemma L() ensures P([0]) {} // é",
		"b.dfy": "function F(s: set<int>): set<int> { set x | x in s && exists y :: y in s && y < x :: x + 1 }",
		"z3":    "#!/bin/sh\necho $$ >> solvers\nexec '" + z3.Path + `' "$@"`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	verify := CommandLine{dir, []string{"verify", "--solver-path", filepath.Join(dir, "z3"), "a.dfy"}}
	translate := CommandLine{dir, []string{"translate", "go", "--no-verify", "--allow-warnings", "b.dfy"}}
	var refuted, shared Outcome
	if err := residents.Ask(t.Context(), verify, &refuted); err != nil || refuted.Status != 4 || !strings.Contains(refuted.Stdout, "// é") {
		t.Errorf("a false lemma gives %+v, %v", refuted, err)
	}
	err = residents.Ask(t.Context(), translate, &shared)
	sharedGo, _ := os.ReadFile(filepath.Join(dir, "b-go/src/b.go"))
	alone, aloneErr := dafny.Run(t.Context(), nil, translate)
	aloneGo, _ := os.ReadFile(filepath.Join(dir, "b-go/src/b.go"))
	if err != nil || aloneErr != nil || shared != alone || len(aloneGo) == 0 || string(sharedGo) != string(aloneGo) {
		t.Errorf("the resident gives %+v, %v:\n%s\nA new Dafny gives %+v, %v:\n%s", shared, err, sharedGo, alone, aloneErr, aloneGo)
	}
	solvers, _ := os.ReadFile(filepath.Join(dir, "solvers"))
	if len(solvers) == 0 {
		t.Error("no solver ran")
	}
	for word := range strings.FieldsSeq(string(solvers)) {
		id, _ := strconv.Atoi(word)
		for deadline := time.Now().Add(10 * time.Second); syscall.Kill(id, 0) == nil; time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("a solver still runs")
			}
		}
	}
}
