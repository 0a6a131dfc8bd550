// Changes to a text, given by their positions in it.

/** @typedef {{ start: number, end: number, text: string }} Edit */

/**
 * @param {string} text
 * @param {Edit[]} edits that do not overlap; those at one position apply in their order
 * @returns {string}
 */
export function applyEdits(text, edits) {
  let edited = "";
  let position = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    edited += text.slice(position, edit.start) + edit.text;
    position = edit.end;
  }
  return edited + text.slice(position);
}
