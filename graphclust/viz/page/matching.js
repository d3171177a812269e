// When a word of a query matches a text. Case, accents, punctuation and Persian spacing make no difference.

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const LETTER = `(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])`; // of a script that puts spaces between words
const IS_LETTER = new RegExp(LETTER, "u");
const IS_ARABIC = /^\p{sc=Arabic}+$/u;
const IGNORED = /[\u0300-\u036f\u064b-\u065f\u0640\u00ad\u200c-\u200f]/g; // accents, vowel marks, tatweel, joiners
const SEPARATORS = /(?![# ])[\p{P}\s`\u02bc]/gu;
const ALIKE = { "ı": "i", "ς": "σ", "ß": "ss", "ي": "ی", "ى": "ی", "ك": "ک" }; // what keyboards mix up
const FOLDED = new Map();

/** A text in lower case and without marks, with a space for each sign of punctuation. */
function fold(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(IGNORED, "").replace(SEPARATORS, " ");
  return plain.replace(/[ıςßيىك]/g, (letter) => ALIKE[letter]);
}

/** What a query seeks, such as "river", or "e mail" from "e-mail". It must start a word, or be `whole`. */
class Needle {
  constructor(pieces, whole) {
    Object.assign(this, { pieces, whole });
    const letters = [...pieces.join("")];
    const escaped = (text) => text.replace(/[$^+|]/g, "\\$&");
    const [first, end] = [escaped(letters[0]), IS_LETTER.test(letters.at(-1)) ? `(?!${LETTER})` : ""];
    // The first letter comes before the look back, so that the engine can skip ahead to it.
    const start = IS_LETTER.test(letters[0]) ? `${first}(?<!${LETTER}${first})` : first;
    const rest = pieces.map(escaped).join(" *").slice(first.length) + (whole || !end ? end : `${LETTER}*`);
    // Persian parts a word by a space at will. Such a match must end with a word, bar the ending "-ye".
    const spaced = `| *${letters.slice(1).join(" *")}${whole ? "" : "ی{0,2}"}${end}`;
    const mayBeSpaced = letters.length > 1 && IS_ARABIC.test(letters.join(""));
    this.pattern = new RegExp(`${start}(?:${rest}${mayBeSpaced ? spaced : ""})`, "gu");
  }

  isIn(folded) {
    return folded.search(this.pattern) >= 0;
  }
}

/** The needles of a query. With `joined`, words in the Arabic script that follow each other make one. */
function needlesOf(query, whole, joined) {
  const words = [];
  for (const word of query.split(/\s+/).map(fold)) {
    if (joined && IS_ARABIC.test(words.at(-1)?.trimStart() + word.trimEnd())) words.push(words.pop() + word);
    else words.push(word);
  }
  const pieces = words.map((word) => word.split(" ").filter(Boolean)).filter((parts) => parts.length);
  return pieces.map((parts) => new Needle(IS_ARABIC.test(parts.join("")) ? [parts.join("")] : parts, whole));
}

/** The start and stop of each match in a text, in order. */
function matchesIn(text, needles) {
  if (!needles.length) return [];
  const origins = []; // the place in `text` of each unit of `folded`
  let [folded, place] = ["", 0];
  for (const character of text) {
    if (!FOLDED.has(character)) FOLDED.set(character, fold(character));
    folded += FOLDED.get(character);
    while (origins.length < folded.length) origins.push(place);
    place += character.length;
  }
  const found = needles.flatMap(({ pattern }) => [...folded.matchAll(pattern)]);
  const spans = found.map(({ 0: match, index }) => [origins[index], origins[index + match.length] ?? text.length]);
  return spans.sort((a, b) => a[0] - b[0]);
}
