// Finding members by their texts, by their ids, and clusters by their terms.

const IS_UNSPACED = new RegExp(`[${UNSPACED}]`, "u");
const RUNS = new RegExp(`[${UNSPACED}]+|${LETTER}+`, "gu");

class Search {
  /** `index` lists the words in the ends of the texts that are cut short. */
  constructor(report, index) {
    this.report = report;
    this.ids = report.members.map((member) => fold(member.id));
    this.texts = report.hasTexts ? report.members.map((member) => fold(member.text)) : this.ids;
    this.words = index.words.map(fold);
    this.steps = index.steps;
  }

  /**
   * The `members` that hold all `needles` of the query, and those of them whose match is `hidden` past the
   * cut. Apart from those, the members that match `byId`, and the `clusters` that match by name or terms.
   */
  find(query, whole) {
    const [joined, apart] = [true, false].map((together) => needlesOf(query, whole, together));
    const found = this.match(query, joined);
    return found.members.length || apart.length === joined.length ? found : this.match(query, apart);
  }

  match(query, needles) {
    const { members, clusters, hasTexts } = this.report;
    const holdsAll = (folded) => needles.length > 0 && needles.every((needle) => needle.isIn(folded));
    const [typed, exact] = [this.report.shortId(query), fold(query).trim()];
    const isNamed = (member) => member.id === typed || (exact && this.ids[member.place] === exact);
    const inIds = members.filter((member) => isNamed(member) || holdsAll(this.ids[member.place]));
    const byId = inIds.sort((a, b) => !isNamed(a) - !isNamed(b));
    const described = (cluster) => fold([cluster.word ?? "", cluster.name, ...cluster.notes, firstTerms(cluster, Infinity)].join(" ¦ "));
    const named = clusters.filter((cluster) => holdsAll(described(cluster)));
    if (!hasTexts) return { needles, members: byId, hidden: new Set(), byId: [], clusters: named };

    const [visible, hidden, indexed] = [[], [], needles.map((needle) => this.indexed(needle))];
    this.texts.forEach((text, i) => {
      if (holdsAll(text)) visible.push(members[i]);
      else if (indexed.some((holders) => holders.has(i))) {
        if (needles.every((needle, n) => indexed[n].has(i) || needle.isIn(text))) hidden.push(members[i]);
      }
    });
    return { needles, members: [...visible, ...hidden], hidden: new Set(hidden), byId, clusters: named };
  }

  /** The members whose cut end has a needle's words. The index holds unspaced scripts as pairs of characters. */
  indexed({ pieces, whole }) {
    const pairs = (run) => run.slice(1).map((second, i) => run[i] + second);
    const runs = pieces.join(" ").match(RUNS) ?? [];
    const words = runs.flatMap((run) => (IS_UNSPACED.test(run) && [...run].length > 2 ? pairs([...run]) : run));
    const needles = words.map((word, w) => new Needle([word], whole || w < words.length - 1));
    const [first = new Set(), ...rest] = needles.map((needle) => this.holders(needle));
    return new Set([...first].filter((member) => rest.every((holders) => holders.has(member))));
  }

  holders(needle) {
    const found = new Set();
    this.words.forEach((word, w) => {
      let member = 0;
      if (needle.isIn(word)) for (const step of this.steps[w]) found.add((member += step));
    });
    return found;
  }
}
