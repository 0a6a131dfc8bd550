// Strings as a model reads them whose characters are code points.

const HALF_OF_PAIR = /[\ud800-\udfff]/;

/** A quantifier over the places of a string asks about that string again and again. */
let lastSplit = { text: "", characters: /** @type {ArrayLike<string>} */ ("") };

/** @type {(text: string) => ArrayLike<string>} the string itself, where each code unit is a character */
export function charactersOf(text) {
  if (text !== lastSplit.text) lastSplit = { text, characters: HALF_OF_PAIR.test(text) ? [...text] : text };
  return lastSplit.characters;
}

/**
 * Moves the halves of pairs above all other code units, so that JavaScript orders strings by code points.
 * @type {(text: string) => string}
 */
export const sortable = (text) =>
  text.replace(/[\ud800-\uffff]/g, (unit) => String.fromCharCode(unit.charCodeAt(0) + (unit < "\ue000" ? 0x2000 : -0x800)));

/** @type {(text: string, index: any) => number} */
function unitsBefore(text, index) {
  const characters = charactersOf(text);
  return Array.isArray(characters) ? characters.slice(0, Number(index)).join("").length : Number(index);
}

/** @type {(text: string, args: any[]) => string} */
const between = (text, [from = 0, to]) => text.slice(unitsBefore(text, from), to === undefined ? to : unitsBefore(text, to));

/**
 * The methods that take or give a place in the string.
 * @type {Record<string, (text: string, args: any[]) => unknown>}
 */
export const byCharacters = {
  slice: between,
  substring: between,
  charAt: (text, [index]) => charactersOf(text)[index] ?? "",
  charCodeAt: (text, [index]) => charactersOf(text)[index]?.codePointAt(0) ?? NaN,
  indexOf(text, [part, from = 0]) {
    const units = text.indexOf(part, unitsBefore(text, from < 0 ? 0 : from));
    return units < 0 ? units : [...text.slice(0, units)].length;
  },
};
