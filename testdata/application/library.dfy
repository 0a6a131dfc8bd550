datatype Loan = Loan(member: string, due: int)
datatype Title = Title(code: string, name: string, copies: int, loans: seq<Loan>)
datatype Library = Library(today: int, titles: seq<Title>)
datatype Action =
  | acquire(code: string, name: string, copies: int)
  | lend(code: string, member: string)
  | giveBack(code: string, member: string)
  | wait(days: int)

const LoanDays := 21
const MostLoans := 3
const LastDay := 100_000

predicate IsSound(title: Title, today: int) {
  |title.loans| <= title.copies && forall loan <- title.loans :: 0 <= loan.due <= today + LoanDays
}

predicate isValid(library: Library) {
  && 0 <= library.today <= LastDay
  && (forall i | 0 <= i < |library.titles| :: IsSound(library.titles[i], library.today))
  && (forall i, j | 0 <= i < j < |library.titles| :: library.titles[i].code != library.titles[j].code)
}

function indexOf(titles: seq<Title>, code: string): (at: int)
  ensures -1 <= at < |titles|
  ensures if at < 0 then forall i | 0 <= i < |titles| :: titles[i].code != code else titles[at].code == code
{
  if titles == [] then -1
  else if titles[0].code == code then 0
  else var later := indexOf(titles[1..], code); if later < 0 then -1 else later + 1
}

function without(loans: seq<Loan>, member: string): (rest: seq<Loan>)
  ensures |rest| <= |loans| && forall loan <- rest :: loan in loans
{
  if loans == [] then [] else (if loans[0].member == member then [] else [loans[0]]) + without(loans[1..], member)
}

function loansOf(titles: seq<Title>, member: string): int {
  if titles == [] then 0 else |titles[0].loans| - |without(titles[0].loans, member)| + loansOf(titles[1..], member)
}

predicate mayLend(library: Library, code: string, member: string) requires isValid(library) {
  var at := indexOf(library.titles, code);
  at >= 0 && |library.titles[at].loans| < library.titles[at].copies && loansOf(library.titles, member) < MostLoans
}

function step(library: Library, action: Action): (next: Library)
  requires isValid(library)
  ensures isValid(next)
{
  var Library(today, titles) := library;
  var at := if action.wait? then -1 else indexOf(titles, action.code);
  match action
  case acquire(code, name, copies) =>
    if copies < 1 || at >= 0 then library else Library(today, titles + [Title(code, name, copies, [])])
  case lend(code, member) =>
    if !mayLend(library, code, member) then library
    else Library(today, titles[at := titles[at].(loans := titles[at].loans + [Loan(member, today + LoanDays)])])
  case giveBack(_, member) =>
    if at < 0 then library else Library(today, titles[at := titles[at].(loans := without(titles[at].loans, member))])
  case wait(days) =>
    if days < 0 || days > LastDay - today then library else Library(today + days, titles)
}

function replay(library: Library, actions: seq<Action>): Library
  requires isValid(library)
  decreases actions
{
  if actions == [] then library else replay(step(library, actions[0]), actions[1..])
}

function Owed(loans: seq<Loan>, today: int, member: string): int {
  if loans == [] then 0
  else
    var late := if loans[0].member == member && today > loans[0].due then today - loans[0].due else 0;
    (if 25 * late > 1000 then 1000 else 25 * late) + Owed(loans[1..], today, member)
}

function OwedOnAll(titles: seq<Title>, today: int, member: string): int {
  if titles == [] then 0 else Owed(titles[0].loans, today, member) + OwedOnAll(titles[1..], today, member)
}

function fine(library: Library, member: string): int requires isValid(library) {
  OwedOnAll(library.titles, library.today, member)
}

function Labels(titles: seq<Title>): seq<string> {
  if titles == [] then []
  else (if |titles[0].loans| < titles[0].copies then [titles[0].code + ": " + titles[0].name] else []) + Labels(titles[1..])
}

function shelf(library: Library): seq<string> requires isValid(library) { Labels(library.titles) }
