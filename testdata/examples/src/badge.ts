//@ backend dafny

// The model counts characters, and JavaScript counts UTF-16 units.
export function fits(name: string): boolean {
  return name.length <= 8;
}

export function greeting(name: string): string {
  //@ ensures \result.length > name.length
  return "Hello, " + name;
}
