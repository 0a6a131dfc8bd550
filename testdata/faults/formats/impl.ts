const num = (s: string) => /^[0-9]{1,6}$/.test(s);

function parse(s: string) { const p = s.split("."); return p.length === 3 && p.every(num) ? p.map(Number) : undefined; }
const isLower = (a: number[], b: number[]) => (a[0] - b[0] || a[1] - b[1] || a[2] - b[2]) < 0;

function satisfies(v: number[], r: string, ignoresPatch: boolean): boolean {
  const op = ["^", "~", ">=", "<"].find((o) => r.startsWith(o)) ?? "";
  const b = parse(r.slice(op.length));
  if (!b) return false;
  if (op === "^") return !isLower(v, b) && v[0] === b[0] && (b[0] > 0 || (v[1] === b[1] && (ignoresPatch || b[1] > 0 || v[2] === b[2])));
  if (op === "~") return !isLower(v, b) && v[0] === b[0] && v[1] === b[1];
  return op === ">=" ? !isLower(v, b) : op === "<" ? isLower(v, b) : !isLower(v, b) && !isLower(b, v);
}

export function caret(version: string, range: string): boolean { const v = parse(version); return !!v && satisfies(v, range, true); }

export function both(version: string, range: string): boolean {
  const v = parse(version), parts = range.split(" ");
  return !!v && satisfies(v, parts[0], false) && parts.slice(1).every((p) => !!parse(p.replace(/^(\^|~|>=|<)/, "")));
}

export function duration(s: string): number {
  const m = /^P(?=.)(?:(\d{1,4})D)?(?:T(?=.)(?:(\d{1,4})H)?(?:(\d{1,4})M)?(?:(\d{1,4})S)?)?$/s.exec(s);
  if (!m) return -1;
  const [d, h, n, x] = m.slice(1).map((t) => Number(t ?? 0));
  return (n * x ? 0 : d * 86400) + h * 3600 + n * 60 + x;
}

export function uuidVersion(s: string): number {
  return /^[0-9a-f]{8}-[0-9a-f]{4}-[1-5][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/.test(s) ? Number(s[14]) : 0;
}

export function port(url: string): number {
  const n = url.startsWith("https://") ? 8 : url.startsWith("http://") ? 7 : 0;
  if (!n) return -1;
  const h = url.slice(n).split("/")[0].split(":"), usual = n === 8 ? 443 : 80;
  if (!h[0] || h.length > 2) return -1;
  return h.length === 1 ? usual : num(h[1]) && +h[1] <= 65535 ? +h[1] || usual : -1;
}

export function cidrSize(s: string): number {
  const p = s.split("/"), q = p[0].split(".");
  return p.length === 2 && num(p[1]) && +p[1] <= 32 && q.length === 4 && q.every((x) => num(x) && +x < 256) ? (32 - +p[1]) & 31 : -1;
}
