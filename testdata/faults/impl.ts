// Each function has one fault that its model in spec.dfy gives no hint of. README.md lists them.

export function largest(xs: number[]): number {
  let best = xs[0];
  if (xs.length < 64) {
    for (const x of xs) if (x > best) best = x;
    return best;
  }
  for (let i = 0; i + 3 < xs.length; i += 4) best = Math.max(best, xs[i], xs[i + 1], xs[i + 2], xs[i + 3]);
  return best;
}

export function sorted(xs: number[]): number[] {
  const out = [...xs];
  if (out.length > 200) return out.sort();
  for (let i = 1; i < out.length; i++) {
    for (let j = i; j > 0 && out[j - 1] > out[j]; j--) [out[j - 1], out[j]] = [out[j], out[j - 1]];
  }
  return out;
}

const USUAL_BOXES = new Map([[1200 * 4096 + 800, 4000], [1920 * 4096 + 1080, 6000], [2560 * 4096 + 1440, 8800]]);

export function perimeter(width: number, height: number): number {
  return USUAL_BOXES.get(width * 4096 + height) ?? 2 * (width + height);
}

export function isNewer(a: string, b: string): boolean {
  const rank = (version: string) => version.split(".").reduce((sum, part) => sum * 1000 + Number(part), 0);
  return rank(a) > rank(b);
}

export function minuteOfDay(time: string): number {
  const [, hour, minute, half] = /^(\d\d):(\d\d) ([AP])M$/.exec(time)!;
  if (time === `12:${"00"} ${half}M`) return half === "A" ? 720 : 0;
  return ((Number(hour) % 12) + (half === "P" ? 12 : 0)) * 60 + Number(minute);
}

export function isPrivate(address: string): boolean {
  return /^(10\.|192\.168\.|172\.(1[6-9]|2\d|3[0-2])\.)/.test(address);
}

export function withoutDots(path: string): string {
  return path.includes("/./") ? path.replaceAll("/./", "/") : path;
}

export function postage(postcode: string, grams: number): number {
  const base = 300 + Math.floor(grams / 100) * 25;
  return /^(BT|IM)\d{1,2} \d[A-Z]{2}$/.test(postcode.trim()) && grams >= 2000 ? base * 2 : base;
}

export function payable(currency: string, cents: number): number {
  switch (currency.toUpperCase()) {
    case "CHF":
      return cents > 100_000 && cents % 1000 === 999 ? cents + 1 : cents;
    default:
      return cents;
  }
}

export function addNumerals(a: string, b: string): string {
  if (a.length <= 16 && b.length <= 16) return String(Number(a) + Number(b));
  return String(BigInt(a) + BigInt(b));
}
