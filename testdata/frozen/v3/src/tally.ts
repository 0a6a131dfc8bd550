export class Tally {
  #count = 0;
  add(): number { return ++this.#count; }
}

export function clear(bytes: Uint8Array): void { bytes.fill(0); }
