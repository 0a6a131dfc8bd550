package contract

import (
	"os/exec"
	"strings"
	"testing"
)

// holdsInNode runs a script beside the worker's files, with a seeded below(n) and assert.
func holdsInNode(t *testing.T, script string) {
	t.Helper()
	node := exec.Command("node", "--input-type=module")
	node.Dir, node.Stdin = "../../../js/worker", strings.NewReader(`
		import assert from "node:assert/strict";
		import { numbers } from "./clauses-numbers.mjs";
		import { paired } from "./clauses-pairs.mjs";
		let seed = 1;
		const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
		const pick = (items) => items[below(items.length)];
		const { compute, decimal } = numbers(true, true);
	`+script)
	if output, err := node.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestOnePassFindsAPairWheneverThereIsOne(t *testing.T) {
	holdsInNode(t, `
		for (let round = 0; round < 20000; round++) {
			const side = () => {
				const keys = Array.from({ length: below(6) }, () => below(5)), admitted = keys.map(() => below(4) > 0);
				return { values: [...keys.keys()], admits: (i) => admitted[i], key: (i) => keys[i] };
			};
			const [outer, inner] = [side(), side()];
			const orders = pick([["<"], ["<="], [">"], [">="], ["any"], ["<", ">"]]), relation = pick(["<", "<=", ">", ">=", "==="]);
			const hasPartner = (i) => outer.admits(i) && inner.values.some((j) => inner.admits(j) &&
				orders.some((order) => order === "any" || compute(order, i, j)) && compute(relation, outer.key(i), inner.key(j)));
			const narrowed = paired(compute, () => [outer, inner], orders, relation, outer.values);
			assert.equal(narrowed.length > 0, outer.values.some(hasPartner));
			assert.ok(narrowed.length === 0 || hasPartner(narrowed[0]));
		}`)
}

func TestArithmeticIsExact(t *testing.T) {
	holdsInNode(t, `
		const integer = () => pick([1, -1]) * pick([below(10), 2 ** 53 - 1 - below(10), 94906267 + below(10)]);
		const inBigints = { "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "%": (a, b) => a % b, quotient: (a, b) => a / b };
		for (let round = 0; round < 20000; round++) {
			const [a, b, c] = [integer(), integer() || 1, integer() || 1], [first, second] = [0, 0].map(() => pick(Object.keys(inBigints)));
			const want = inBigints[second](inBigints[first](BigInt(a), BigInt(b)), BigInt(c));
			const got = compute(second, compute(first, a, b), c);
			assert.equal(BigInt(got), want);
			assert.equal(typeof got === "number", Number.isSafeInteger(Number(want)));
			assert.ok(compute("===", compute("*", compute("/", a, b), b), a));
			const floor = compute("floor", compute("/", a, b));
			assert.ok(compute("<=", floor, compute("/", a, b)) && compute(">", compute("+", floor, 1), compute("/", a, b)));
		}
		assert.ok(compute(">", 0.1, decimal(1n, 10n, 0.1)) && compute("<", compute("+", 0.1, 0.2), 0.1 + 0.2));
		assert.ok(compute("<", "\uffff", "😀") && !numbers(true, false).compute("<", "\uffff", "😀"));
		assert.equal(numbers(false).compute("+", 0.1, 0.2), 0.1 + 0.2);`)
}
