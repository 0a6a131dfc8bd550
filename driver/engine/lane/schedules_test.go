package lane

import (
	"strings"
	"testing"
	"time"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
)

// withSibling prepares f and g, whose models both return their digit.
func withSibling(t *testing.T, js string) *trial {
	c := identity(digit, js, timeout(200*time.Millisecond)).prepare(t)
	g := c.job.Target
	g.Name, c.job.Target.Returns = "g", manifest.ReturnsValue
	if strings.Contains(js, "async function f") {
		c.job.Target.Returns = manifest.ReturnsPromise
	}
	c.job.KeepsState, c.job.Siblings = true, []job.Sibling{{Target: g, Entry: "g"}}
	c.program.Siblings = append(c.program.Siblings, c.program)
	return c
}

func TestCallsInCompany(t *testing.T) {
	const same = "export function f(x) { return x; }"
	for name, c := range map[string]struct{ js, want string }{
		"what a sibling does wrong is its own": {
			same + "export async function g(x) { console.log(x); if (x === 2) throw 1; await 0; console.log(x); }",
			clean,
		},
		"so is its hang": {same + "export function g(x) { while (x === 3); }", clean},
		"and its hang while it overlaps": {
			"export async function f(x) { return x; } export const g = (x) => x === 3 ? new Promise(() => {}) : x;",
			clean,
		},
		"it makes the target print": {
			"let loud; export const g = (x) => { loud = x > 6; };" +
				"export function f(x) { if (loud) console.log(x); return x; }",
			"console-output/hidden-state g(7); f(0)",
		},
		"it takes two calls": {
			"let n = 0; export const g = (x) => { n = x ? n + 1 : 0; };" +
				"export function f(x) { const k = n; n = 0; return k > 1 ? 0 : x; }",
			"result-mismatch/hidden-state g(1); g(1); f(1)",
		},
		"a call that is not async meets one in flight": {
			"let busy; export async function g(x) { busy = true; await 0; busy = false; }" +
				"export const f = (x) => busy ? 0 : x;",
			"result-mismatch/hidden-state Promise.all([g(0), f(1)]).then((all) => all[1])",
		},
		"a second call in flight never ends": {
			"let busy; export const g = (x) => x;" +
				"export async function f(x) { if (busy) await new Promise(() => {});" +
				"busy = true; await 0; busy = false; return x; }",
			"runtime-timeout/hidden-state Promise.all([f(0), f(0)]).then((all) => all[1])",
		},
	} {
		t.Run(name, func(t *testing.T) { withSibling(t, c.js).expect(c.want) })
	}
}

func TestAFailureAloneDoesNotHideOneInCompany(t *testing.T) {
	const js = "let off = 0; export const g = (x) => { off = x === 9 ? 1 : 0; }, f = (x) => x < 5 ? -1 : x - off;"
	withSibling(t, js).expect("result-mismatch/hidden-state g(9); f(5)", "result-mismatch/unexplained f(0)")
}
