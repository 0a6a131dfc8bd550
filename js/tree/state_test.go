package tree_test

import (
	"strings"
	"testing"
)

func TestTheStateThatAnExportReaches(t *testing.T) {
	for _, c := range []struct{ top, body, want string }{
		{"const K = 2 ** 10, M = Math.floor(K / 3); let n = 0; export const g = () => n++;", "return K + M", ""},
		{"export const T = { a: 1 }, S = new Set([1]), D = new Map([[1, 2]]);", "return S.has(T.a) && D.get(1)", ""},
		{"const T = Object.freeze({ a: 1 }), R = /a/i;", "return R.test('') && T", ""},
		{"const helper = (n) => { let sum = n; return () => sum++; };", "return helper(1)()", ""},
		{"class P { x = 1; static of() { return new P(); } }", "return P.of()", ""},
		{"let n = 0; export const set = (k) => { n = k; };", "return n", "n"},
		{"const memo = new Map(), get = (k) => memo.get(k) ?? memo.set(k, 1);", "return get(1)", "memo"},
		{"const rows = [[1]];", "return rows[0]", "rows"},
		{"const start = { a: 1 };", "return start", "start"},
		{"const R = /a/g;", "return R.test('a')", "R"},
		{"const next = (() => { let n = 0; return () => n++; })();", "return next()", "next"},
		{"class C { static n = 0; tick() { C.n++; } }", "return new C()", "C"},
		{"function h() {}", "h.last = 1", "h"},
		{"let n = 0; function h() {} h.prototype.tick = () => n++;", "return new h()", "h n"},
		{"import { store } from 'elsewhere';", "return store.get()", "store"},
		{"", "globalThis.seen = 1", "globalThis"},
	} {
		states := parse(t, c.top+"\nexport function f() { "+c.body+" }").States()
		if got := strings.Join(states.Of("f"), " "); got != c.want {
			t.Errorf("%s … %s: got %q, want %q", c.top, c.body, got, c.want)
		}
	}
	for code, want := range map[string]string{"let n = 0; exports.f = () => n++;": "n", "exports.f = (n) => n;": ""} {
		if got := strings.Join(parse(t, code).States().Of("f"), " "); got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}
