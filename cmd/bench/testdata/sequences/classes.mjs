/** A ring buffer that doubles when it is full. */
export class Queue {
  #slots = [0, 0, 0, 0];
  #head = 0;
  #count = 0;

  /** @param {number} x */
  push(x) {
    if (this.#count === this.#slots.length) this.#slots = [...this.#slots, ...this.#slots];
    this.#slots[(this.#head + this.#count++) % this.#slots.length] = x;
  }

  /** @returns {number} */
  shift() {
    const x = this.#slots[this.#head];
    this.#head = (this.#head + 1) % this.#slots.length;
    this.#count--;
    return x;
  }

  /** @returns {number | undefined} */
  peek() {
    return this.#count === 0 ? undefined : this.#slots[this.#head];
  }

  /** @returns {number} */
  get size() {
    return this.#count;
  }
}

/** Forgets the least recently used entry when it is full. */
export class Cache {
  /** @type {Map<number, number>} */
  #entries = new Map();
  #room;

  /** @param {number} room */
  constructor(room) {
    this.#room = room;
  }

  /** @type {(key: number) => boolean} */
  delete(key) {
    return this.#entries.delete(key);
  }

  /** @type {(key: number) => number | undefined} */
  get(key) {
    const content = this.#entries.get(key);
    if (content !== undefined) this.set(key, content);
    return content;
  }

  /** @type {(key: number, content: number) => void} */
  set(key, content) {
    this.#entries.delete(key);
    this.#entries.set(key, content);
    if (this.#entries.size > this.#room) this.#entries.delete(this.#entries.keys().next().value);
  }

  /** @returns {number} */
  get size() {
    return this.#entries.size;
  }
}
