// The core of a lending library: nested records, strings, and an invariant that every step keeps.
export type Loan = { member: string; due: number };
export type Title = { code: string; name: string; copies: number; loans: Loan[] };
export type Library = { today: number; titles: Title[] };
export type Action =
  | { kind: "acquire"; code: string; name: string; copies: number }
  | { kind: "lend"; code: string; member: string }
  | { kind: "giveBack"; code: string; member: string }
  | { kind: "wait"; days: number };

const LOAN_DAYS = 21;
const MOST_LOANS = 3;
const LAST_DAY = 100_000;

export function isValid(library: Library): boolean {
  const { today, titles } = library;
  const isSound = (title: Title) =>
    title.loans.length <= title.copies && title.loans.every((loan) => loan.due >= 0 && loan.due <= today + LOAN_DAYS);
  return today >= 0 && today <= LAST_DAY && titles.every(isSound) && new Set(titles.map((title) => title.code)).size === titles.length;
}

export function indexOf(titles: Title[], code: string): number {
  return titles.findIndex((title) => title.code === code);
}

export function without(loans: Loan[], member: string): Loan[] {
  return loans.filter((loan) => loan.member !== member);
}

export function loansOf(titles: Title[], member: string): number {
  return titles.reduce((count, title) => count + title.loans.length - without(title.loans, member).length, 0);
}

export function mayLend(library: Library, code: string, member: string): boolean {
  const title = library.titles[indexOf(library.titles, code)];
  return title !== undefined && title.loans.length < title.copies && loansOf(library.titles, member) < MOST_LOANS;
}

export function step(library: Library, action: Action): Library {
  const { today, titles } = library;
  const withLoans = (code: string, change: (loans: Loan[]) => Loan[]) =>
    ({ today, titles: titles.map((title) => (title.code === code ? { ...title, loans: change(title.loans) } : title)) });
  switch (action.kind) {
    case "acquire":
      if (action.copies < 1 || indexOf(titles, action.code) >= 0) return library;
      return { today, titles: [...titles, { code: action.code, name: action.name, copies: action.copies, loans: [] }] };
    case "lend":
      if (!mayLend(library, action.code, action.member)) return library;
      return withLoans(action.code, (loans) => [...loans, { member: action.member, due: today + LOAN_DAYS }]);
    case "giveBack":
      return withLoans(action.code, (loans) => without(loans, action.member));
    case "wait":
      return action.days < 0 || action.days > LAST_DAY - today ? library : { today: today + action.days, titles };
  }
}

export function replay(library: Library, actions: Action[]): Library {
  return actions.reduce(step, library);
}

export function fine(library: Library, member: string): number {
  const loans = library.titles.flatMap((title) => title.loans).filter((loan) => loan.member === member);
  return loans.reduce((cents, loan) => cents + Math.min(25 * Math.max(library.today - loan.due, 0), 1000), 0);
}

export function shelf(library: Library): string[] {
  return library.titles.filter((title) => title.loans.length < title.copies).map((title) => `${title.code}: ${title.name}`);
}
