package instrument

import (
	"os/exec"
	"testing"
)

const program = `
class Base { has(x) { return x === 1; } }
class Box extends Base { #v = 2; static is(o) { return #v in o; } has(x) { return super.has(x) || x === this.#v; } }
const order = [], note = (v) => (order.push(v), v), table = { a: 1 };
let key = "a", turns = 0;
table[key]++; table[note("b")] = 5; delete table[key];
for (;;) if (++turns > 3) break;
switch (note(3)) { case note(2): order.push("two"); case note(3): order.push("three"); default: order.push("rest"); }
let bits = 6; bits >>>= 1; bits |= note(8);
const valued = { valueOf() { return note(7); } };
console.log(JSON.stringify([
  new Box().has(2), Box.is({}), note(1) < note(2), valued >= 7, null == undefined, "a" in table, (1, 2) > 1, 0 || "x", 1 && 0, ~bits,
  "a,b".split(",", 1), [1, 2, 3].slice(1, note(2)), Math.max(note(4), note(5)), Math.min(...[2, 1]), /a(?=b)/.test("ab"), ` + "`${1 < 2}`" + `,
  -1 >>> 28, 1n << 70n > 0, table, turns, order,
]));`

// passThrough reports nothing, and counts its calls.
const passThrough = `let reports = 0; process.on("exit", () => (process.exitCode = reports > 40 ? 0 : 1));
const $xcheck = new Proxy({}, { get: () => (...args) => (reports++, args.at(-1)) });`

func TestInstrumentingChangesNoAnswer(t *testing.T) {
	instrumented, err := Script([]byte(program))
	if err != nil {
		t.Fatal(err)
	}
	want, err := exec.Command("node", "-e", program).CombinedOutput()
	got, gotErr := exec.Command("node", "-e", passThrough+string(instrumented)).CombinedOutput()
	if err != nil || gotErr != nil || string(got) != string(want) {
		t.Errorf("got %s (%v)\nwant %s (%v)\n%s", got, gotErr, want, err, instrumented)
	}
}
