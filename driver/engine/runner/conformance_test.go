package runner

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/testdata/conformance"
)

// TestGoAndTheWorkerAgreeOnEquality holds both comparers to one table.
func TestGoAndTheWorkerAgreeOnEquality(t *testing.T) {
	worker, err := filepath.Abs("../../../js/worker/main.mjs")
	must(t, err)
	for _, row := range conformance.Rows {
		model := row.Model(t)
		expressions := append(row.Equal, row.Differ...)
		silent, returned := evaluate(t, worker, row.Type, model, expressions)
		for i, expression := range expressions {
			equal := i < len(row.Equal)
			inGo := conformance.Types.Diff(row.Type, model, conformance.Types.FromRuntime(row.Type, returned[i]), value.Rules{}, "result") == nil
			// The worker may ask Go about an equal value, but must never pass one that differs.
			if inGo != equal || silent[i] && !equal {
				t.Errorf("%s against %s: equal is %v in Go and %v in the worker", expression, row.Formal, inGo, silent[i])
			}
		}
	}
}

// evaluate says whether the worker passes each expression in silence, and how it describes it.
func evaluate(t *testing.T, worker string, id value.ID, model value.Value, expressions []string) (silent []bool, returned []jsvalue.Value) {
	module := filepath.Join(t.TempDir(), "row.mjs")
	must(t, os.WriteFile(module, []byte("export const f = (i) => ["+strings.Join(expressions, ", ")+"][i];"), 0o600))
	j := &job.Job{Types: conformance.Types, Runtime: job.Runtime{Node: "node", Worker: worker, Module: module, Entry: "f"}}
	j.Target.Params, j.Target.Arguments, j.Target.Result = []manifest.Param{{Type: conformance.Int}}, []manifest.Argument{{Params: []int{0}}}, id
	batch := NewBatch(j.Types, &j.Target.Signature)
	for i := range expressions {
		batch.Add([]value.Value{j.Types.FromRuntime(conformance.Int, jsvalue.Value{Kind: jsvalue.Number, Number: float64(i)})}, &model)
		silent = append(silent, true)
	}
	w := &Worker{Job: j, Timeout: time.Minute}
	defer w.Stop()
	fast, err := w.Run(batch, 0)
	must(t, err)
	for _, event := range fast.Events {
		silent[event.Index] = false
	}
	slow, err := w.Run(batch, Detail)
	must(t, err)
	for _, event := range slow.Events {
		returned = append(returned, event.Result)
	}
	return silent, returned
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
