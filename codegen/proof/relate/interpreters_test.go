package relate_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/relate"
	"xcheck/codegen/proof/smt"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/host/config"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/toolchain"
	"xcheck/js/bundle"
	"xcheck/js/tree"
	"xcheck/numeric"
)

const (
	callsEach = 8
	longest   = 6 // of the collections and strings in those calls
)

// The search of `xcheck run` gives the inputs, and shows that Node and the compiled model agree on them.
func TestTheInterpretersGiveTheRealResults(t *testing.T) {
	enterProject(t)
	solver := smt.New(t.Context(), must(toolchain.Z3(t.Context())))
	defer solver.Close()
	var calls, concrete, pinned int
	for _, source := range functions(schedule.Options{}).Sources() {
		logs := t.TempDir()
		for _, task := range spyOnCleanTasks(t, source, logs) {
			target, types := &task.Target, source.Manifest.Types
			code := string(must(bundle.Readable(source.Path, bundle.Options{})))
			all, texts := readCalls(filepath.Join(logs, target.Name), task)
			for i, text := range texts {
				code += fmt.Sprintf("\nexport const call%d = () => %s(%s);", i, target.Name, text)
			}
			p := relate.New(solver, sourceOf(t, source, must(tree.Parse([]byte(code)))))
			goal := relate.Goal{Name: target.Name, Export: target.Name}
			for i, call := range all {
				for counter, check := range map[*int]func() (bool, error){
					&concrete: func() (bool, error) { return p.CheckConcrete(goal, call, fmt.Sprint("call", i)) },
					&pinned:   func() (bool, error) { return p.CheckPinned(goal, call) },
				} {
					if isUnderstood, err := check(); err != nil {
						t.Errorf("%s(%s) is %s, and %v", target.Name, texts[i],
							types.Display(target.Result, call.Result), err)
					} else if isUnderstood {
						*counter++
					}
				}
			}
			calls += len(all)
		}
	}
	t.Logf("of %d calls, the interpreters got through %d on constants and %d on pinned unknowns", calls, concrete,
		pinned)
	if min(concrete, pinned) <= calls/2 {
		t.Error("those are too few to show anything")
	}
}

// spyOnCleanTasks runs the exported functions of a source, and leaves the calls of each in a file.
func spyOnCleanTasks(t *testing.T, source *schedule.Source, logs string) []*schedule.Task {
	o := schedule.Options{Paths: []string{source.Path}}
	spy := fmt.Sprintf("import { spy } from %q;\nimport * as real from %q;\n", filepath.Join(fixtures, "spy.mjs"),
		source.Path)
	isLeftOut := func(task *schedule.Task) bool {
		return !task.Target.Exported || task.Target.Method != "" || task.Target.ContractOnly != "" ||
			task.Export().Name != task.Target.Name && task.Export().Name != bundle.GetterOf(task.Target.Name)
	}
	var names []string
	for _, task := range slices.DeleteFunc(functions(o).Tasks, isLeftOut) {
		names = append(names, task.Target.Name)
		spy += fmt.Sprintf("export const %s = spy(%q, real.%[1]s);\n", task.Target.Name,
			filepath.Join(logs, task.Target.Name))
	}
	o.Flags = config.Options{
		Runtime: write(filepath.Join(t.TempDir(), "spy.ts"), spy), Cases: 100,
		Checks: []report.Check{report.Differential},
		Domain: config.SafeDomain, MaxInt: new(numeric.IntOf(1e6)),
	}
	plan := functions(o)
	plan.Tasks = slices.DeleteFunc(plan.Tasks, func(task *schedule.Task) bool {
		return !slices.Contains(names, task.Target.Name)
	})
	plan.Load(t.Context())
	var clean []*schedule.Task
	for _, r := range must(plan.Run(t.Context())).Reports {
		for i, target := range r.Targets {
			if target.Conclusion == report.NoIssue {
				clean = append(clean, plan.Tasks[i])
			}
		}
	}
	return clean
}

// readCalls returns some calls that are spread over a log, and their arguments as JavaScript.
func readCalls(log string, task *schedule.Task) (calls []relate.Call, texts []string) {
	target, types := &task.Target, task.Source.Manifest.Types
	for line := range bytes.Lines(must(os.ReadFile(log))) {
		var logged struct {
			Args   []jsvalue.Value
			Result jsvalue.Value
		}
		must(0, json.Unmarshal(line, &logged))
		text := jsvalue.DisplayList(logged.Args)
		if len(logged.Args) != len(target.Params) || slices.Contains(texts, text) ||
			bytes.Contains(line, []byte(`"$":"other"`)) {
			continue
		}
		call := relate.Call{Result: types.FromRuntime(target.Result, logged.Result)}
		for i, arg := range logged.Args {
			call.Args = append(call.Args, types.FromRuntime(target.Params[i].Type, arg))
		}
		if !slices.ContainsFunc(append(call.Args, call.Result), isLarge) && !strings.Contains(text, "…") {
			calls, texts = append(calls, call), append(texts, text)
		}
	}
	kept, step := 0, max(len(calls)/callsEach, 1)
	for i := 0; i < len(calls) && kept < callsEach; i, kept = i+step, kept+1 {
		calls[kept], texts[kept] = calls[i], texts[i]
	}
	return calls[:kept], texts[:kept]
}

func isLarge(v value.Value) bool {
	isFar := numeric.IntOf(1e12).Less(v.Int) || v.Int.Less(numeric.IntOf(-1e12))
	return v.Tag < 0 || isFar || len(v.Items) > longest || utf8.RuneCountInString(v.Text) > longest ||
		slices.ContainsFunc(v.Items, isLarge)
}

func sourceOf(t *testing.T, s *schedule.Source, module *tree.Module) relate.Source {
	source := relate.Source{
		Model: modelOf(t, s), IsVerified: func(*syntax.Decl) bool {
			return true
		}, Types: s.Manifest.Types, Module: module, Effort: 4,
	}
	for _, target := range s.Manifest.Targets {
		if decl := source.Model.Lookup(nil, target.Name); decl != nil && target.IsProvable() {
			source.Functions = append(source.Functions, relate.Function{Target: target, Decl: decl})
		}
	}
	return source
}
