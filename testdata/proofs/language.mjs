// Uses of all the JavaScript that a proof understands. codegen/proof/script holds its interpreter to Node on
// each of them, with the arguments that answers.mjs gives. The interpreter must get through each function on
// some input, unless its name begins with "stuck", and then on none. It must know the exact result, unless the
// name begins with "vague".

// Numbers
export const add = (n1, n2) => n1 + n2;
export const subtract = (n1, n2) => n1 - n2;
export const multiply = (n1, n2) => n1 * n2;
export const remainder = (n1, n2) => n1 % n2;
export const divide = (n1, n2) => n1 / n2 + 1;
export const floor = (n1, n2) => Math.floor(n1 / n2);
export const ceil = (n1, n2) => Math.ceil(n1 / n2);
export const trunc = (n1, n2) => [Math.trunc(n1 / n2), Math.floor(-(n1 / n2)), (n1 / n2) | 0, ~~(n1 / n2), !(n1 / n2)];
export const round = (n, i) => Math.round(n / i);
export const power = (i1, i2) => [i1 ** i2, Math.pow(i1, i2)];
export const signs = (n) => [-n, +n, ~n, !n, Math.abs(n), Math.sign(n), Math.floor(n)];
export const order = (n1, n2) => [n1 < n2, n1 <= n2, n1 > n2, n1 >= n2, n1 === n2, n1 != n2];
export const orderOfConstants = (n) => [n < 1.5, n >= -2.5, 0.5 < n, n <= 1e21, n > -Infinity, n === 1.5, n < NaN, n >= undefined];
export const orderOfNaN = (big, flag, s) => [NaN <= big, big >= NaN, flag <= NaN, NaN >= null, s <= undefined];
export const stuckOrderOfObject = () => NaN < { valueOf() { throw new Error(); } };
export const largeConstants = (n) => [n < 9007199254740992, n === 9007199254740993, n <= Number.MAX_SAFE_INTEGER, n > Number.MIN_SAFE_INTEGER, n < 1 / 0];
export const literals = () => [0x1f, 0b101, 0o17, 1e3, 1_000, 12e-1 > 1, .5e1, 5., 0x10n, "\x41\u0042\u{1F600}\0\v\
", `\${a}\``];
export const bitAnd = (n1, n2) => n1 & n2;
export const bitOr = (n1, n2) => n1 | n2;
export const bitXor = (n1, n2) => n1 ^ n2;
export const masks = (n) => [n & 0xf0f, n & -8, n | 0, n | 6, 5 ^ n, n >>> 0];
export const shifts = (n1, n2) => [n1 << n2, n1 >> n2, n1 >>> n2];
export const imul = (n1, n2) => Math.imul(n1, n2);
export const extremes = (n1, n2) => [Math.min(n1, n2), Math.max(n1, n2, 1), Math.min(Infinity, n1), Math.max(n1)];
export const extremesOf = (xs) => [Math.min(...xs), Math.max(...xs), Math.max(1, ...xs)];
export const tests = (n) => [Number.isInteger(n), Number.isSafeInteger(n), Number.isFinite(n), Number.isNaN(n), isNaN(n), isFinite(n)];
export const testsOfOthers = (s) => [Number.isInteger(s), Number.isFinite(null), Number.isNaN(undefined), Boolean(s)];
export const testOfQuotient = (n, i) => Number.isInteger(n / i);
export const booleans = (flag1, flag2) => [flag1 + flag2, flag1 * 3, +flag1, flag1 < flag2, flag1 & flag2, Number(flag1), `${flag1}`];
export const digits = (n) => [String(n), n.toString(), `<${n}>`, n + "", "" + null + undefined];
export const updates = (i) => { let a = i; return [a++, ++a, a--, --a, (a += 2), (a *= 3), (a -= 1), (a %= 5), (a <<= 1), a]; };
export const bigints = (big1, big2) => [big1 + big2, big1 - big2, big1 * big2, -big1, big1 < big2, big1 === big2, !big1];
export const bigDivision = (big1, big2) => [big1 / big2, big1 % big2];
export const bigBits = (big, i) => [big << BigInt(i), big >> BigInt(i), big & 12n, big | 5n, big ^ 9n, big ** 2n];
export const bigAndNumber = (big, n) => [big < n, big >= n, big === n, BigInt(n), String(big)];
export const bigToNumber = (big) => { let next = big; next++; return [Number(big), next]; };
export const stuckMixedSum = (big, n) => big + n;
export const stuckFraction = (n) => n * 0.5;
export const stuckLoose = (s, n) => s == n;
export const stuckTextAsNumber = (s) => s * 1;

// Strings
export const length = (s1, s2) => [s1.length, (s1 + s2).length, !s1, s1 === s2, s1 + s2];
export const textOrder = (s1, s2) => [s1 < s2, s1 <= s2, s1 > s2, s1 >= s2];
export const unit = (s, i) => [s[i], s.charAt(i)];
export const code = (s, i) => s.charCodeAt(i);
export const fromCode = (n) => String.fromCharCode(n);
export const sliceText = (s, i1, i2) => s.slice(i1, i2);
export const sliceTextFrom = (s, i) => [s.slice(i), s.slice(), s.substring(i)];
export const substring = (s, i1, i2) => s.substring(i1, i2);
export const ends = (s1, s2) => [s1.startsWith(s2), s1.endsWith(s2), s1.includes(s2)];
export const endsAt = (s1, s2, i) => [s1.startsWith(s2, i), s1.endsWith(s2, i)];
export const findText = (s1, s2) => s1.indexOf(s2);
export const findTextAt = (s1, s2, i) => [s1.indexOf(s2, i), s1.includes(s2, i)];
export const repeat = (s, i) => s.repeat(i);
export const trim = (s) => [s.trim(), s.trimStart(), s.trimEnd()];
export const lower = (s) => s.toLowerCase();
export const upper = (s) => s.toUpperCase();
export const latin = (i) => Array.from({ length: 128 }, (_, at) => String.fromCharCode(at)).slice(0, i + 124).join("").toLowerCase() + "ÀÖ×Þàö÷þ".toLowerCase() + "ÀÖ×Þàö÷þ`az{".toUpperCase();
export const characters = (s) => { const all = []; for (const c of s) all.push(c.length); return [all, [...s], Array.from(s)]; };
export const stuckPadding = (s) => s.padStart(3);
export const stuckPattern = (s) => /a/.test(s);

// Arrays
export const item = (xs, i) => [xs[i], xs.at(i), i in xs, xs.length];
export const slice = (xs, i1, i2) => [xs.slice(i1, i2), xs.slice(i1), xs.slice(undefined, i2), xs.slice()];
export const splice = (xs, i1, i2) => [xs.splice(i1, i2), xs];
export const spliceIn = (xs, i1, i2) => [xs.splice(i1, i2, 8, 9), xs];
export const pushes = (xs1, xs2) => [xs1.push(5), xs1.push(...xs2), xs1.unshift(6, 7), xs1.push(), xs1];
export const pops = (xs) => [xs.pop(), xs.shift(), xs];
export const concat = (xs1, xs2, s) => [xs1.concat(xs2, s, [[1]]), [0, ...xs1, ...xs2], [xs1, 3, [xs2]].flat()];
export const replaced = (xs, i) => [xs.with(i, 9), xs];
export const assigned = (xs, i) => { xs[i] = 9; return xs; };
export const includes = (xs, i1, i2) => [xs.includes(i1), xs.includes(i1, i2)];
export const indexOf = (xs, i1, i2) => [xs.indexOf(i1), xs.indexOf(i1, i2)];
export const includesWord = (words, s) => [words.includes(s), words.indexOf(s), [null, undefined].includes(s)];
export const filled = (i, xs) => [new Array(i % 5).fill(7), Array(2).fill(i), xs.fill(1), xs];
export const generated = (i) => Array.from({ length: i % 5 }, (nothing, at) => [nothing, at]);
export const reversed = (xs) => [xs.toReversed(), [...xs], xs.reverse() === xs, xs];
export const isArray = (xs, record, s) => [Array.isArray(xs), Array.isArray(record), Array.isArray(s), Array.isArray(null)];
export const join = (words, s) => [words.join(s), words.join(), [1, null, undefined, true].join(s), words.join(null)];
export const mapped = (xs) => [xs.map((x, at, all) => [x, at, all.length]), xs.filter((x, at) => x > at), xs.filter(Boolean)];
export const reduced = (xs) => xs.reduce((sofar, x, at) => [...sofar, x - at], []);
export const visited = (xs) => { let count = 0; return [xs.forEach((x) => { count += x > 0; }), count]; };
export const quantified = (xs, i) => [xs.some((x) => x === i), xs.every((x) => x), xs.every((x) => x > i)];
export const found = (xs, i) => [xs.find((x) => x > i), xs.findLast((x) => x > i), xs.findIndex((x) => x > i), xs.findLastIndex((x) => x > i)];
export const grownInLoop = (xs) => { for (const x of xs) if (xs.length < 4) xs.push(x); return xs; };
export const changedInCallback = (xs) => xs.map((x) => xs.pop() + x);
export const frozen = (xs, flag) => { const copy = Object.freeze([...xs]); return flag ? copy.pop() : copy; };
export const stuckSort = (xs) => xs.sort();
export const stuckHoles = () => [new Array(2)[0], [1, , 2]];
export const stuckLength = (xs) => { xs.length = 0; return xs; };
export const stuckThisArgument = (xs) => xs.map((x) => x, xs);
export const stuckSearchForNaN = () => [NaN].includes(NaN);

// Maps and sets
export const mapReads = (map, key) => [map.has(key), map.get(key), map.size];
export const mapWrites = (map, key1, key2) => [map.set(key1, 5) === map, map.delete(key2), map.size, map];
export const mapOrder = (map, key) => { map.delete(key); map.set(key, 5).set("b", 6); return [[...map.keys()], [...map.values()], [...map.entries()], [...map]]; };
export const mapCopies = (map, words) => [new Map(map).set("c", 1), map, new Map(words.map((word, at) => [word, at])), new Map(null)];
export const vagueMixedKeys = (i) => { const mixed = new Map([[1, "number"], ["1", "text"], [true, "flag"]]); return [mixed.size, mixed.get(i), mixed.get("1")]; };
export const cleared = (map, set) => [map.clear(), set.clear(), map, set];
export const setWrites = (set, i1, i2) => [set.has(i1), set.add(i1) === set, set.delete(i2), set.size, set];
export const setViews = (set, xs) => [[...set.keys()], [...set.values()], [...set.entries()], Array.from(new Set(xs)), new Set([...set, ...xs])];
export const deletedInLoop = (set) => { const seen = []; for (const x of set) { seen.push(x); set.delete(0); } return seen; };
export const stuckIteratorUsedTwice = (map) => { const keys = map.keys(); return [[...keys], [...keys]]; };
export const stuckObjectKeys = (xs) => new Set([xs]).has(xs);

// Objects
export const property = (record, key) => [key in record, Object.hasOwn(record, key), Object.prototype.hasOwnProperty.call(record, key), record[key] === undefined];
export const ownProperty = (record, key) => [record.hasOwnProperty(key), record[key] ?? 7];
export const written = (record, key1, key2) => { record[key1] = 5; delete record[key2]; return [record[key1], key2 in record, record.a]; };
export const vagueNumberKeys = (i, s) => { const o = { 1: "one", [i]: "given" }; return [o["1"], o[1], o["01"], o["-1"], s in o]; };
export const views = (record) => { const keys = []; for (const key in record) keys.push(key); return [keys, Object.keys(record), Object.values(record), Object.entries(record)]; };
export const keyOrder = (key) => Object.keys({ b: 1, [key]: 2, a: 3 });
export const valuesInLoop = (record) => { const all = []; for (const value of Object.values(record)) { all.push(value); record.a = 9; } return all; };
export const spread = (record, i) => { const o = { a: 5, z: 1, ...record, ...null, ...i, b: i }; return [o.a, o.b, o.z, o.c]; };
export const identity = (xs) => { const same = xs, copy = [...xs]; same.push(1); return [same === xs, copy === xs, {} === {}, xs, copy]; };
export const absence = (flag1, flag2) => { const v = flag1 ? null : flag2 ? undefined : 0; return [v == null, v === null, v === undefined, v ?? 1, v || 2, v && 3, typeof v, !v]; };
export const kinds = (s, big) => [typeof s, typeof big, typeof 1, typeof [], typeof true, typeof (() => 1), typeof class {}, void s];
export const chains = (flag) => { const o = flag ? { a: { f: () => 1 } } : null; return [o?.a.f(), o?.["a"].g?.(), o?.b?.c.d]; };
export const brokenChain = (flag) => { const o = flag ? { a: { b: 1 } } : null; return (o?.a).b; };
export const logicalAssignments = (i) => { const o = { a: i, b: i }; o.a ||= 5; o.b &&= 6; o.c ??= 7; o.c ??= 8; return o; };
export const patterns = (xs, record) => { const [first = 7, , ...rest] = xs, { a = first, b: other, ...more } = record; return [first, rest, a, other, "a" in more]; };
export const swap = (xs) => { const pair = [xs[0], null]; [pair[0], pair[1] = 3] = [pair[1], pair[0]]; return pair; };
export const stuckGetter = () => ({ get a() { return 1; } }).a;

// Statements and functions
export const cases = (i) => { const all = []; switch (i) { case 0: all.push(0); default: all.push("other"); case 1: all.push(1); break; case "2": case 3: return 3; } return all; };
export const labels = (i) => { const all = []; outer: for (let a = 0; a < 3; a++) { for (let b = 0; b < 3; b++) { if (b === i) continue outer; if (a === i) break outer; all.push(a * 3 + b); } } block: { if (i) break block; all.push(-1); } return all; };
export const loops = (i) => { let a = 0, b = 0; do { a++; if (a === 1) continue; b += a; } while (a < i % 5); while (true) { switch (b++) { case 0: continue; default: break; } break; } return [a, b]; };
export const closuresOfLet = () => { const all = []; for (let at = 0, first = () => at; at < 3; at++) all.push(() => [at++, first()]); return [...all, ...all].map((f) => f()); };
export const closuresOfVar = (xs) => { const all = []; for (var x of xs) all.push(() => x); return all.map((f) => f()); };
export const hoisting = (i) => { const before = [late, twice(i)]; var late = 1; var late; function twice(x) { return 2 * x; } return [before, late]; };
export const shadowing = (i) => { let a = 1; { let a = 2; i += a; } return ((Math) => Math + a)(i); };
export const defaults = (flag) => ((a = 1, b = a + 1, ...rest) => [a, b, rest])(flag ? undefined : null, undefined, 3, 4);
export const recursion = (i) => (function sum(k) { return k <= 0 ? 0 : k + sum(k - 1); })(i % 5);
export const evaluationOrder = (xs) => { let at = 0; const copy = [1, 2, 3]; copy[at++] = at++ + xs.length; copy[at] += (at = 0, 10); return [copy, at]; };
export const methods = (i) => { const o = { base: i, add(x) { return [x].map((y) => this.base + y); } }; return o.add(1); };
class Counter { count = 1; step; constructor(step) { this.step = step; } up() { this.count += this.step; return this; } }
export const classes = (i) => new Counter(i).up().up().count;
export const throwing = (i) => { if (i < 0) throw new RangeError("negative"); return [1][i].toString(); };
export const stuckBeforeDeclaration = () => { const read = () => late; const early = read(); let late = 1; return early; };
export const stuckConstant = () => { const a = 1; a = 2; return a; };
export const stuckCatch = (i) => { try { return i; } finally { return 0; } };
export function stuckArguments(i) { arguments[0] = 1; return i; }

// What is computed on load
const mixed = { 1: "number", a: "word" }, ofNumber = mixed[1], ofWord = mixed.a;
const most = 2 ** 53 - 1, rounded = 2 ** 53 + 1 - 2, half = 0.25 * 2, huge = 2 ** 2000, none = 0 * Infinity;
export const numbersOnLoad = () => [most, rounded, half, huge, none];
export const mixedOnLoad = () => [ofNumber, ofWord];
const described = Object.defineProperty({ plain: 1 }, "computed", { get: () => 2, enumerable: true });
const descriptions = [described.computed, Object.getOwnPropertyNames(described).join(), Object.getOwnPropertyDescriptor(described, "plain").enumerable];
const [computed, names, isEnumerable] = descriptions;
const hasText = new Set([1]).has("1");
export const stuckOnLoad = () => hasText;
export const descriptors = () => [computed, names, isEnumerable];
