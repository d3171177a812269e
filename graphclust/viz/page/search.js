// Finding words in ids, texts and terms. A word of the query matches any word that starts with it.

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const IS_UNSPACED = new RegExp(`[${UNSPACED}]`, "u");
const IS_WORD_PART = new RegExp(`(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}\\u200c]`, "u");
const RUNS = new RegExp(`[${UNSPACED}]+|(?:${IS_WORD_PART.source})+`, "gu");
const IGNORED = /[\u0300-\u036f\u064b-\u065f\u0640\u200c\u200d]/g; // accents, vowel marks, tatweel, joiners
const ALIKE = { "ı": "i", "ς": "σ", "ß": "ss", "ي": "ی", "ى": "ی", "ك": "ک" }; // what keyboards mix up
const LEAD_IN = 30; // characters shown before a match

function fold(text) {
  return text.normalize("NFKD").toLowerCase().replace(IGNORED, "").replace(/[ıςßيىك]/g, (letter) => ALIKE[letter]);
}

function queryWords(query) {
  return fold(query).split(/\s+/).filter(Boolean);
}

/** The first place at or after `from` where a word of a folded text starts with `word`, or -1. */
function findWord(text, word, from = 0) {
  let at = text.indexOf(word, from);
  while (at > 0 && IS_WORD_PART.test(text[at - 1]) && IS_WORD_PART.test(word[0])) at = text.indexOf(word, at + 1);
  return at;
}

/**
 * A text as pieces, with a mark around each word that starts with one of the folded `words`.
 * One with fewer letters than `shortest` must be the whole word.
 */
function highlighted(text, words, shortest = 0) {
  const origins = []; // the place in `text` of each character of `folded`
  let folded = "";
  for (const { 0: character, index } of text.matchAll(/./gsu)) {
    folded += fold(character);
    while (origins.length < folded.length) origins.push(index);
  }
  const spans = [];
  for (const word of words.filter(Boolean)) {
    for (let at = findWord(folded, word); at >= 0; at = findWord(folded, word, at + word.length)) {
      let stop = at + word.length;
      while (IS_WORD_PART.test(folded[stop - 1]) && IS_WORD_PART.test(folded[stop] ?? " ")) stop += 1;
      if (word.length >= shortest || stop === at + word.length) {
        spans.push([origins[at], origins[stop] ?? text.length]);
      }
    }
  }
  const pieces = [];
  let done = 0;
  for (const [start, stop] of spans.sort((a, b) => a[0] - b[0])) {
    if (start < done) continue;
    pieces.push(text.slice(done, start), element("mark", {}, text.slice(start, stop)));
    done = stop;
  }
  return [...pieces, text.slice(done)];
}

/** A text from a few words before its first match, so that the match shows in the first lines. */
function fromFirstMatch(text, words) {
  const pieces = highlighted(text, words);
  if (pieces.length === 1 || pieces[0].length <= 2 * LEAD_IN || text.length <= 4 * LEAD_IN) return text;
  const leadIn = [...pieces[0]].slice(-LEAD_IN).join("").replace(/^\S*\s/, "");
  return `…${leadIn}${text.slice(pieces[0].length)}`;
}

class Search {
  /** `index` lists the words of the texts that are shown only as excerpts. */
  constructor(report, index) {
    this.members = report.members;
    this.ids = report.members.map((member) => fold(member.id));
    this.texts = report.members.map((member) => fold(member.text ?? ""));
    this.terms = report.clusters.map((cluster) => fold(nameOf(cluster, Infinity)));
    this.clusters = report.clusters;
    this.words = index.words.map(fold);
    this.steps = index.steps;
  }

  /**
   * The `members` that hold every word of the query, best first, and those of them whose match is `hidden`
   * beyond their excerpt. Also their `hits` by cluster, and the `clusters` that have the words as terms.
   */
  find(query) {
    const words = queryWords(query);
    const indexed = words.map((word) => this.indexed(word));
    const has = (text) => (word) => findWord(text, word) >= 0;
    const whole = words.join(" ");
    const [named, visible, hidden] = [[], [], []];
    this.members.forEach((member, i) => {
      const shows = (word) => has(this.texts[i])(word) || has(this.ids[i])(word);
      if (this.ids[i] === whole) named.push(member);
      else if (words.every(shows)) visible.push(member);
      else if (words.every((word, w) => indexed[w].has(i) || shows(word))) hidden.push(member);
    });
    const clusters = this.clusters.filter((cluster, i) => words.every(has(this.terms[i])));
    const hits = new Map();
    for (const { cluster } of [...named, ...visible, ...hidden]) hits.set(cluster, (hits.get(cluster) ?? 0) + 1);
    const byHits = (a, b) => hits.get(b.cluster) - hits.get(a.cluster);
    const members = [...named, ...visible.sort(byHits), ...hidden.sort(byHits)];
    return { words, members, hidden: new Set(hidden), hits, clusters };
  }

  /** The members whose whole text has a word. The index cuts unspaced scripts into pairs of characters. */
  indexed(word) {
    const pairs = (run) => [...run].slice(0, -1).map((first, i) => first + [...run][i + 1]);
    const runs = word.match(RUNS) ?? [];
    const pieces = runs.flatMap((run) => (IS_UNSPACED.test(run) && [...run].length > 2 ? pairs(run) : run));
    const [first = new Set(), ...rest] = pieces.map((piece) => this.holders(piece));
    return new Set([...first].filter((member) => rest.every((holders) => holders.has(member))));
  }

  holders(piece) {
    const found = new Set();
    this.words.forEach((word, w) => {
      let member = 0;
      if (findWord(word, piece) >= 0) for (const step of this.steps[w]) found.add((member += step));
    });
    return found;
  }
}
