export function mayEnter(open: boolean, invited: boolean): boolean {
  //@ verify
  //@ ensures \result ==> open
  return open && invited;
}
