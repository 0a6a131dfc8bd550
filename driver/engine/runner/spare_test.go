package runner

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/value"
	"xcheck/js/bundle"
	"xcheck/js/node"
)

// Each function gives 1 on its first call in a new process. It must do so for every target, whether
// or not the process is handed on.
func TestNoTargetSeesWhatAnEarlierOneLeft(t *testing.T) {
	for name, c := range map[string]struct {
		code     string
		isReused bool
	}{
		"state of the module":       {`let n = 0; export const f = () => ++n;`, true},
		"a test of the environment": {`export const f = () => (process.env.MODE === "please import it" ? 0 : 1);`, true},
		"a global":                  {`export const f = () => (globalThis.n = (globalThis.n ?? 0) + 1);`, false},
		"the environment":           {`export const f = () => +(process.env.N = +(process.env.N ?? 0) + 1);`, false},
		"a common built-in":         {`export const f = () => (Math.n = (Math.n ?? 0) + 1);`, false},
		"a rare built-in":           {`export const f = () => (WeakSet.prototype.n = (WeakSet.prototype.n ?? 0) + 1);`, false},
		"a patch at the import":     {`Array.n = (Array.n ?? 0) + 1; export const f = () => Array.n;`, false},
		"a replaced global":         {`export function f() { const n = parseInt("1"); parseInt = () => 2; return n; }`, false},
		"a frozen built-in":         {`export function f() { const n = +!Object.isFrozen(JSON); Object.freeze(JSON); return n; }`, false},
		"a hidden built-in":         {`const p = Object.getPrototypeOf([].keys()); export const f = () => (p.n = (p.n ?? 0) + 1);`, false},
		"a built-in method":         {`export const f = () => (Math.max.n = (Math.max.n ?? 0) + 1);`, false},
		"the last match":            {`export function f() { const n = RegExp.$1 === "x" ? 2 : 1; /(x)/.test("x"); return n; }`, false},
		"a pattern":                 {`export const f = () => +(new RegExp("x") instanceof RegExp);`, true},
		"a counter of the console":  {`export function f() { console.count(); return 1; }`, false},
		"a line on the console":     {`export function f() { console.log(); return 1; }`, true},
		"a module of Node":          {`import os from "node:os"; export const f = () => (os.n = (os.n ?? 0) + 1);`, false},
		"a timer":                   {`export function f() { setTimeout(() => {}, 1000); return 1; }`, false},
	} {
		t.Run(name, func(t *testing.T) {
			var spare Spare
			defer spare.Stop()
			j := bundledJob(t, c.code)
			for turn := range 3 {
				if event, _ := callOnce(t, j, &spare); jsvalue.Display(event.Result) != "1" {
					t.Fatalf("target %d: %+v", turn, event)
				}
				if isKept := len(spare.idle) > 0; isKept != c.isReused {
					t.Fatalf("target %d: its process is kept: %v", turn, isKept)
				}
			}
		})
	}
}

// A module that only computes sets no traps, so the next one must get all that it needs.
func TestAnotherModuleTakesOverAProcessThatOnlyComputed(t *testing.T) {
	counting := bundledJob(t, `let n = 0; export const f = () => ++n;`)
	for name, c := range map[string]struct {
		code       string
		want       Flags
		isHandedOn bool
	}{
		"one that computes": {`export const f = () => Math.random();`, Returned | UsedRandom, true},
		"the clock":         {`export const f = () => performance.now();`, Returned | UsedClock, false},
		"a late throw":      {`export function f() { setTimeout(() => { throw new Error("late"); }); }`, Threw, false},
		"a late rejection":  {`export function f() { (async () => { throw new Error("late"); })(); }`, Threw, false},
	} {
		t.Run(name, func(t *testing.T) {
			var spare Spare
			defer spare.Stop()
			_, first := callOnce(t, counting, &spare)
			event, second := callOnce(t, bundledJob(t, c.code), &spare)
			if second != first || event.Flags&^Mutated != c.want {
				t.Errorf("the same process: %v, %+v", second == first, event)
			}
			event, third := callOnce(t, counting, &spare)
			if third == first != c.isHandedOn || jsvalue.Display(event.Result) != "1" {
				t.Errorf("afterwards, the same process: %v, %+v", third == first, event)
			}
		})
	}
}

// With source maps, modules come through Node's own loader, which remembers each address.
func TestAProcessThatComesBackToAModuleGetsANewInstance(t *testing.T) {
	var spare Spare
	defer spare.Stop()
	jobs := []*job.Job{bundledJob(t, `let n = 0; export const f = () => ++n;`), bundledJob(t, `export const f = () => 1;`)}
	processes := map[*node.Process]bool{}
	for turn := range 5 {
		event, process := callOnceWith(t, &Worker{Job: jobs[turn%2], Timeout: time.Minute, Spare: &spare, Options: node.Options{SourceMaps: true}})
		if processes[process] = true; len(processes) > 1 || jsvalue.Display(event.Result) != "1" {
			t.Fatalf("target %d, in process %d: %+v", turn, len(processes), event)
		}
	}
}

// callOnce runs a target without parameters, and returns the process that did so.
func callOnce(t *testing.T, j *job.Job, spare *Spare) (Event, *node.Process) {
	t.Helper()
	return callOnceWith(t, &Worker{Job: j, Timeout: time.Minute, Spare: spare})
}

func callOnceWith(t *testing.T, worker *Worker) (Event, *node.Process) {
	t.Helper()
	defer worker.Release()
	batch := NewBatch(worker.Job.Types, &worker.Job.Target.Signature)
	batch.Add(nil, nil)
	outcome, err := worker.Run(batch, Detail)
	if err != nil {
		t.Fatal(err)
	}
	return outcome.Events[0], worker.process
}

func bundledJob(t *testing.T, code string) *job.Job {
	t.Helper()
	worker, err := filepath.Abs("../../../js/worker/main.mjs")
	source, module := filepath.Join(t.TempDir(), "source.js"), filepath.Join(t.TempDir(), "bundle.mjs")
	if err == nil {
		err = os.WriteFile(source, []byte(code), 0o600)
	}
	var built bundle.Bundle
	if err == nil {
		built, err = bundle.Build(source, bundle.Options{Expose: true, Bindings: []string{"f"}})
	}
	if err == nil {
		err = os.WriteFile(module, built.Code, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return &job.Job{Types: value.Table{{Kind: value.Int}}, Runtime: job.Runtime{Node: "node", Worker: worker, Module: module, Entry: "f"}}
}
