// Frames to and from Go, on descriptors 3 and 4. Package js/node describes the format.
import fs from "node:fs";
import { builtins, every } from "./builtins.mjs";

const { readSync, writeSync } = fs;
const exit = process.exit.bind(process);
const [REQUESTS, REPLIES] = [3, 4];

/** @typedef {{ slots: Float64Array, text: string }} Frame */

/** @param {Uint8Array} bytes */
function fill(bytes) {
  for (let done = 0; done < bytes.length; ) {
    const count = readSync(REQUESTS, bytes, done, bytes.length - done, null);
    if (count === 0) exit(0);
    done += count;
  }
}

/** Each new buffer of this size would bring a full collection nearer. */
let reusable = Buffer.allocUnsafeSlow(0);

/**
 * Waits for the next frame, and ends the process when Go has gone.
 * @param {boolean} [reuse] whether it may overwrite the last frame that was received with this set
 * @returns {Frame}
 */
export function receive(reuse = false) {
  const header = Buffer.allocUnsafe(8);
  fill(header);
  const slotCount = header.readUInt32LE(0);
  const size = slotCount * 8 + header.readUInt32LE(4) * 2;
  if (reuse && reusable.length < size) reusable = Buffer.allocUnsafeSlow(2 * size);
  const body = reuse ? reusable.subarray(0, size) : Buffer.allocUnsafeSlow(size);
  fill(body);
  return { slots: new Float64Array(body.buffer, 0, slotCount), text: body.toString("utf16le", slotCount * 8) };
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
