// What a tester would write without a model: for each function, its valid inputs and its right answer.
// `from` offers the same few generators in terms of fast-check or of Jazzer.js.

const pad = (n) => String(n).padStart(2, "0");
const numbers = (dotted) => dotted.split(".").map(Number);

module.exports = (from) => {
  const dotted = (count, most) => from.joined(Array(count).fill(from.integer(0, most)), (parts) => parts.join("."));
  const numeral = from.joined([from.list(from.integer(0, 9), 1, 30)], ([digits]) => String(BigInt(digits.join(""))));
  const time = from.joined([from.integer(1, 12), from.integer(0, 59), from.integer(0, 1)], ([h, m, half]) => `${pad(h)}:${pad(m)} ${"AP"[half]}M`);
  return {
    largest: { inputs: [from.list(from.integer(-1e6, 1e6), 1, 1000)], oracle: (xs) => Math.max(...xs) },
    sorted: { inputs: [from.list(from.integer(0, 1e6), 0, 1000)], oracle: (xs) => [...xs].sort((a, b) => a - b) },
    perimeter: { inputs: [from.integer(0, 4095), from.integer(0, 4095)], oracle: (width, height) => 2 * (width + height) },
    isNewer: {
      inputs: [dotted(3, 9999), dotted(3, 9999)],
      oracle: (a, b) => (numbers(a).map((part, i) => part - numbers(b)[i]).find((difference) => difference !== 0) ?? 0) > 0,
    },
    minuteOfDay: { inputs: [time], oracle: (t) => ((Number(t.slice(0, 2)) % 12) + (t[6] === "P" ? 12 : 0)) * 60 + Number(t.slice(3, 5)) },
    isPrivate: {
      inputs: [dotted(4, 255)],
      oracle: (address) => {
        const [a, b] = numbers(address);
        return a === 10 || (a === 192 && b === 168) || (a === 172 && b >> 4 === 1);
      },
    },
    withoutDots: { inputs: [from.text], oracle: (path) => path.split("/").filter((part, i, all) => part !== "." || i === 0 || i === all.length - 1).join("/") },
    postage: { inputs: [from.text, from.integer(0, 30_000)], oracle: (_, grams) => 300 + Math.floor(grams / 100) * 25 },
    payable: { inputs: [from.text, from.integer(0, 1e9)], oracle: (_, cents) => cents },
    addNumerals: { inputs: [numeral, numeral], oracle: (a, b) => String(BigInt(a) + BigInt(b)) },
  };
};
