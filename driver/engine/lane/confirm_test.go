package lane

import (
	"slices"
	"testing"

	"xcheck/driver/data/job"
	"xcheck/driver/engine/runner"
)

// The search's own process may confirm a finding, so state that its calls left must never pass for a fault of one call.
func TestConfirmingSeesNoStateThatTheSearchLeft(t *testing.T) {
	const stateful = "result-mismatch/hidden-state f(0); f(0)"
	for name, c := range map[string]struct{ js, want string }{
		"no state":             {body("return x === 3 ? 4 : x;"), "result-mismatch/unexplained f(3)"},
		"state of the module":  {"let calls = 0; " + body("return calls++ > 0 ? x + 1 : x;"), stateful},
		"state in a global":    {body("const seen = globalThis.seen; globalThis.seen = true; return seen ? x + 1 : x;"), stateful},
		"state in a prototype": {body("const seen = WeakSet.prototype.seen; WeakSet.prototype.seen = true; return seen ? x + 1 : x;"), stateful},
		"state in a method":    {body("const { seen } = Math.max; Math.max.seen = true; return seen ? x + 1 : x;"), stateful},
		"the last match":       {body(`const seen = RegExp.$1 === "zq"; /(zq)/.test("zq"); return seen ? x + 1 : x;`), stateful},
		"a throw after a call": {"let calls = 0; " + body("if (calls++ > 0) throw new Error(); return x;"), "runtime-threw/hidden-state f(0); f(0)"},
	} {
		t.Run(name, func(t *testing.T) {
			check := identity(digit, c.js).prepare(t)
			check.useBundle()
			var spare runner.Spare
			defer spare.Stop()
			for target := range 2 {
				verdict := job.Conclude(&check.job, []job.LaneResult{Run(check.program, &check.job, 0, &spare, func(int) {})})
				if got := outline(verdict); !slices.Equal(got, []string{c.want}) {
					t.Errorf("target %d: got %q", target, got)
				}
			}
		})
	}
}
