package lane

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/rt"
	"xcheck/js/bundle"
	"xcheck/numeric"
)

// The tests run hand-written models against the real Node. Package rt has global state, so none
// of them is parallel.

const (
	void value.ID = iota
	boolean
	digit
	small
	nat
	integer
	text
	digits
	digitSet
	omissible
	nullable
	options
	point
	points
	table
	token
	tokens
	callback
	counter
	bumped
	blank
)

func upTo(limit int64) value.Type {
	return value.Type{Kind: value.Int, Min: new(numeric.IntOf(0)), Max: new(numeric.IntOf(limit))}
}

func record(name string, form value.Form, fields ...value.Field) value.Type {
	return value.Type{Kind: value.Data, Name: name, Form: form, Variants: []value.Variant{{Name: name, Fields: fields}}}
}

var types = value.Table{
	void: {Kind: value.Void}, boolean: {Kind: value.Bool}, digit: upTo(9), small: upTo(1_000_000),
	nat: {Kind: value.Int, Min: new(numeric.IntOf(0))}, integer: {Kind: value.Int}, text: {Kind: value.String},
	digits: {Kind: value.Seq, Elem: digit}, digitSet: {Kind: value.Set, Elem: digit},
	omissible: {Kind: value.Optional, Elem: digit, Absent: []value.Spelling{value.Omitted, value.Undefined}},
	nullable:  {Kind: value.Optional, Elem: digit, Absent: []value.Spelling{value.Undefined, value.Null}},
	options:   record("Options", value.Record, value.Field{Name: "size", Type: omissible}),
	point:     record("Point", value.Record, value.Field{Name: "y", Type: digit}, value.Field{Name: "x", Type: digit}),
	points:    {Kind: value.Seq, Elem: point},
	table:     {Kind: value.Map, Key: text, Elem: digit, Container: value.ObjectContainer},
	token:     {Kind: value.Token}, tokens: {Kind: value.Seq, Elem: token},
	callback: {Kind: value.Function, Items: []value.ID{digit}, Elem: digit},
	counter:  record("Counter", value.Class, value.Field{Name: "count", Type: digit}),
	blank:    record("Logger", value.Record),
	bumped:   {Kind: value.Tuple, Items: []value.ID{digit, counter}},
}

// A datatype is a tuple of its variant and its fields.
var tupleBinding = model.Binding{
	Make: func(variant int, fields []any) any { return rt.TupleOf(append([]any{of(variant)}, fields...)...) },
	Split: func(v any, fields []any) (int, []any) {
		items := v.(rt.Tuple).Items()
		return num(items[0]), append(fields, items[1:]...)
	},
	Wrap: func(call func(...any) any) any { return call },
}

func of(n int) rt.Int { return rt.IntOf(n) }

func num(v any) int {
	n, _ := v.(rt.Int).Exact().Int64()
	return int(n)
}

func field(v any, index int) any { return v.(rt.Tuple).Items()[index+1] }

// pair is a model and the JavaScript that should behave like it.
type pair struct {
	params   []value.ID
	result   value.ID
	model    func(args []any) any // the first argument, when nil
	requires func(args []any) bool
	helper   func(args []any) any // ghost(digit): digit
	js       string
	file     string // module.mjs, when empty
	clauses  string // the target's entry in the contracts file
	adjust   []func(*job.Job)
}

// identity is a pair whose model returns its argument.
func identity(id value.ID, js string, adjust ...func(*job.Job)) pair {
	return pair{params: []value.ID{id}, result: id, js: js, adjust: adjust}
}

// body makes a module of a function of x.
func body(statements string) string { return "export function f(x) { " + statements + " }" }

func timeout(d time.Duration) func(*job.Job) { return func(j *job.Job) { j.Settings.Timeout = d } }

func cases(n int) func(*job.Job) { return func(j *job.Job) { j.Settings.Cases = n } }

func wholeDomain(j *job.Job) { j.Settings.SafeDomain, j.Settings.Strict = false, true }

func write(t testing.TB, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// trial is a pair that is ready to run.
type trial struct {
	testing.TB
	program model.Program
	job     job.Job
	dir     string
}

func (s pair) prepare(t testing.TB) *trial {
	t.Helper()
	worker, err := filepath.Abs("../../../js/worker/main.mjs")
	if err != nil {
		t.Fatal(err)
	}
	c := &trial{TB: t, dir: t.TempDir(), program: model.Program{Bindings: map[int]model.Binding{}}}
	c.job = job.Job{
		Types: types, Lanes: []int{0},
		Target:   manifest.Target{Signature: manifest.Signature{Name: "f", Result: s.result}},
		Settings: job.Settings{Cases: 300, Seed: job.DefaultSeed, Timeout: job.DefaultTimeout, SafeDomain: true},
		Runtime:  job.Runtime{Node: "node", Worker: worker, Entry: "f", Module: write(t, filepath.Join(c.dir, cmp.Or(s.file, "module.mjs")), s.js)},
	}
	for i, id := range s.params {
		c.job.Target.Params = append(c.job.Target.Params, manifest.Param{Name: string(rune('x' + i)), Type: id})
		c.job.Target.Arguments = append(c.job.Target.Arguments, manifest.Argument{Params: []int{i}})
	}
	for id := range types {
		c.program.Bindings[id] = tupleBinding
	}
	if c.program.Target.Call = s.model; s.model == nil {
		c.program.Target.Call = func(args []any) any { return args[0] }
	}
	if s.requires != nil {
		c.program.Target.Requires, c.job.Target.Requires = []func([]any) bool{s.requires}, []manifest.Clause{{Text: "valid(x)"}}
	}
	if s.helper != nil {
		c.program.Helpers = []model.Function{{Name: "ghost", Call: s.helper}}
		c.job.Helpers = []manifest.Signature{{Name: "ghost", Params: []manifest.Param{{Name: "n", Type: digit}}, Result: digit}}
	}
	if s.clauses != "" {
		contracts := "export const format = 1, shapes = {}; export default ($) => ({ f: { " + s.clauses + " } });"
		c.job.Runtime.Contracts = write(t, filepath.Join(c.dir, "contracts.mjs"), contracts)
		c.job.Settings.Checks = []report.Check{report.Contract}
		c.job.Target.Contract = manifest.Contract{Requires: []manifest.Clause{{Text: "before"}}, Ensures: []manifest.Clause{{Text: "first"}, {Text: "second"}}}
	}
	for _, adjust := range s.adjust {
		adjust(&c.job)
	}
	return c
}

// useBundle puts a bundle in the module's place, as a run on a source has it.
func (c *trial) useBundle() {
	c.Helper()
	built, err := bundle.Build(c.job.Runtime.Module, bundle.Options{})
	if err != nil {
		c.Fatal(err)
	}
	c.job.Runtime.Module = write(c, filepath.Join(c.dir, "bundle.mjs"), string(built.Code))
}

func (c *trial) runJob(j job.Job) report.Target {
	verdict := job.Conclude(&j, []job.LaneResult{Run(c.program, &j, 0, nil, func(int) {})})
	verdict.Seconds = 0
	return verdict
}

func (c *trial) run() report.Target { return c.runJob(c.job) }

func (c *trial) parse(encoded string) (saved job.Case) {
	c.Helper()
	if err := json.Unmarshal([]byte(encoded), &saved); err != nil {
		c.Fatal(err)
	}
	return saved
}

// caseOf returns an issue as it is read back from a file.
func (c *trial) caseOf(issue report.Issue) job.Case { return c.parse(c.asJSON(issue)) }

// expect runs the check, compares its outline, and replays each finding.
func (c *trial) expect(want ...string) report.Target {
	c.Helper()
	verdict := c.run()
	if got := outline(verdict); !slices.Equal(got, want) {
		c.Fatalf("got %q\nwant %q\n%.2000s", got, want, c.asJSON(verdict))
	}
	for _, issue := range verdict.Issues {
		j := c.job
		j.Replay = new(c.caseOf(issue))
		again := c.runJob(j)
		if len(again.Issues) != 1 || again.Issue.Cause != issue.Cause || c.asJSON(c.caseOf(*again.Issue)) != c.asJSON(j.Replay) {
			c.Errorf("%q replays as %q %s", outline(verdict), outline(again), again.Reason)
		}
	}
	return verdict
}

func (c *trial) asJSON(v any) string {
	encoded, err := json.Marshal(v)
	if err != nil {
		c.Fatal(err)
	}
	return string(encoded)
}

const clean = "clean"

// outline gives each issue as "category/cause calls", or else the reason code, or else clean.
func outline(verdict report.Target) (lines []string) {
	for _, issue := range verdict.Issues {
		lines = append(lines, fmt.Sprintf("%s/%s %s", issue.Category, issue.Cause, strings.Join(append(issue.Prelude, issue.Call), "; ")))
	}
	if lines == nil {
		return []string{cmp.Or(string(verdict.ReasonCode), clean)}
	}
	return lines
}

// scenario is a pair with its verdict, and a text that the verdict's JSON must hold.
type scenario struct {
	name string
	pair
	// shows is a text that the result holds, or after a "!" does not.
	want, shows string
}

func runAll(t *testing.T, scenarios []scenario) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			c := s.prepare(t)
			text, isUnwanted := strings.CutPrefix(s.shows, "!")
			if got := c.asJSON(c.expect(strings.Split(s.want, "\n")...)); strings.Contains(got, text) == isUnwanted {
				t.Errorf("%s does not hold of %.3000s", s.shows, got)
			}
		})
	}
}
