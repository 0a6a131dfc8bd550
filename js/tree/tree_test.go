package tree_test

import (
	"strings"
	"testing"

	"xcheck/js/tree"
)

func parse(t *testing.T, code string) *tree.Module {
	t.Helper()
	m, err := tree.Parse([]byte(code))
	if err != nil {
		t.Fatalf("%s: %v", code, err)
	}
	return m
}

func TestAFingerprintChangesWithWhatTheExportCanDo(t *testing.T) {
	const code = `const table = { a: 1 };
let helper = (n) => n + table.a;
export function f(n) { return helper(n); }
export function other(n) { return 2; }`
	for edit, matters := range map[[2]string]bool{
		{"return 2", "return 3"}:                                     false,
		{"export function f", "/* */ export\nfunction f"}:            false,
		{"return 2", "return table.a"}:                               false,
		{"a: 1", "a: 2"}:                                             true,
		{"n + table", "n - table"}:                                   true,
		{"return 2", "table.a = 2"}:                                  true,
		{"return 2", "return table"}:                                 true,
		{"return 2", "helper = null"}:                                true,
		{"return 2", "Math.abs = null"}:                              true,
		{"return 2; }", "return 2; } other();"}:                      true,
		{"export function f", "export async function f"}:             true,
		{"export function f(", "export { other as f }; function f("}: true,
	} {
		edited := parse(t, strings.Replace(code, edit[0], edit[1], 1))
		if changes := edited.Fingerprint("f") != parse(t, code).Fingerprint("f"); changes != matters {
			t.Errorf("with %q, the fingerprint changes: %v", edit[1], changes)
		}
	}
}

func TestCodeThatMayRebindAnyNameIsRefused(t *testing.T) {
	for _, code := range []string{"eval('x')", "with (o) x;", "x <!-- y", "{ function f() {} }", "let \\u0061;",
		"\xff", "let = ;"} {
		if _, err := tree.Parse([]byte(code)); err == nil {
			t.Errorf("%q is read", code)
		}
	}
}

func TestEachNameHasItsOwnOffset(t *testing.T) {
	const code = "// a b\nconst s = 'a b', t = `b ${s}`;\nexport const f = (a, b) => /* b */ a * b;"
	var offsets []int
	for n := range parse(t, code).Body.All() {
		if n.Kind == tree.Binary {
			offsets = append(offsets, n.Kids[0].Offset, n.Kids[1].Offset)
		}
	}
	if len(offsets) != 2 || !strings.HasPrefix(code[offsets[0]:], "a * b") || code[offsets[1]:] != "b;" {
		t.Errorf("got %v", offsets)
	}
}
