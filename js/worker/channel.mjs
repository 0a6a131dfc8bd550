// Frames to and from Go, on descriptors 3 and 4. Package js/node describes the format.
import fs from "node:fs";
import { builtins, every } from "./builtins.mjs";
import { SLOT } from "./wire.mjs";

const { readSync, writeSync } = fs;
const exit = process.exit.bind(process);
const [REQUESTS, REPLIES] = [3, 4];

const { slice } = builtins;

/** @typedef {any[]} Slots the numbers and strings of a request */

/** @param {Uint8Array} bytes */
function fill(bytes) {
  for (let done = 0; done < bytes.length; ) {
    const count = readSync(REQUESTS, bytes, done, bytes.length - done, null);
    if (count === 0) exit(0);
    done += count;
  }
}

/** Each new buffer or array of this size would bring a full collection nearer. */
let body = Buffer.allocUnsafeSlow(0);
/** @type {Slots} */
const reusable = [""];

/**
 * Code that V8 has not optimised allocates each number that it reads from a typed array, and indexes
 * slowly with it. This one loop is soon optimised, and leaves values that cost nothing to read.
 * @param {Slots} slots
 * @param {Float64Array} numbers
 * @param {Int32Array} halves of the same memory
 * @param {string} text
 */
function unpack(slots, numbers, halves, text) {
  for (let at = 0, unit = 0; at < numbers.length; at++) {
    const number = numbers[at];
    if (halves[2 * at + 1] === SLOT.string) slots[at] = slice(text, unit, (unit += halves[2 * at]));
    else if (builtins.is(number | 0, number)) slots[at] = number | 0;
    else slots[at] = number;
  }
}

/**
 * Waits for the next request, and ends the process when Go has gone.
 * @param {boolean} [reuse] whether it may overwrite the last one that was received with this set
 * @returns {Slots} which may go on past the request's end
 */
export function receive(reuse = false) {
  const header = Buffer.allocUnsafe(8);
  fill(header);
  const count = header.readUInt32LE(0);
  const size = count * 8 + header.readUInt32LE(4) * 2;
  if (body.length < size) body = Buffer.allocUnsafeSlow(2 * size);
  fill(body.subarray(0, size));
  const slots = reuse ? reusable : [""];
  unpack(slots, new Float64Array(body.buffer, 0, count), new Int32Array(body.buffer, 0, 2 * count), body.toString("utf16le", count * 8, size));
  return slots;
}

/** A frame being written. */
export class Reply {
  /** @type {number[]} */
  slots = [];
  text = "";

  /** @param {number} number */
  number(number) {
    this.slots[this.slots.length] = number;
  }

  /** @param {string} text */
  string(text) {
    this.number(text.length);
    this.text += text;
  }

  /** @param {Reply} other */
  append(other) {
    for (let i = 0; i < other.slots.length; i++) this.number(other.slots[i]);
    this.text += other.text;
  }

  /** @param {Reply} other */
  equals(other) {
    const { slots } = other;
    return this.text === other.text && this.slots.length === slots.length && every(this.slots, (slot, i) => builtins.is(slot, slots[i]));
  }

  send() {
    const { slots, text } = this;
    const bytes = Buffer.allocUnsafeSlow(8 + slots.length * 8 + text.length * 2);
    bytes.writeUInt32LE(slots.length, 0);
    bytes.writeUInt32LE(text.length, 4);
    const view = new Float64Array(bytes.buffer, 8, slots.length);
    for (let i = 0; i < slots.length; i++) view[i] = slots[i];
    bytes.write(text, 8 + slots.length * 8, "utf16le");
    try {
      for (let done = 0; done < bytes.length; ) done += writeSync(REPLIES, bytes, done);
    } catch {
      exit(0); // Go has gone
    }
  }
}
