// The clustering in memory. Its `parts` are the clusters as they were found, and a corrected cluster has one or more.

/** The kinds of member that can be listed alone. */
const KINDS = {
  doubtful: { title: "doubtful", has: (member) => Boolean(member.doubtful) },
  mixed: { title: "with several languages", has: (member) => member.spans?.length > 0 },
  shared: { title: "in several clusters", has: (member) => member.also?.length > 0 },
  copies: { title: "near-copies", has: (member) => Boolean(member.copyOf) },
};

class Member {
  get cluster() {
    return this.part.cluster;
  }
}

class Result {
  /** The members of `data` come in columns, part by part, firmest first, and the unassigned last. */
  constructor({ clusters, columns, ...data }) {
    Object.assign(this, data, { hasTexts: "text" in columns, hasWords: Boolean(clusters[0]?.word) });
    const none = { number: -1, label: "–", name: "", strength: 0, terms: [], nearest: [], notes: [], subtopics: [] };
    this.parts = [...clusters, { ...none, size: data.unassigned }];
    this.members = columns.id.map((_, place) => Object.assign(new Member(), { place }));
    for (const [name, values] of Object.entries(columns)) values.forEach((value, i) => (this.members[i][name] = value ?? undefined));
    let start = 0;
    this.parts.forEach((part, place) => {
      part.place = place < clusters.length ? place : -1;
      part.hue = data.map[place]?.[3] ?? place;
      part.members = this.members.slice(start, (start += data.kept[place]));
      for (const member of part.members) member.part = part;
    });
  }

  /** The cluster that holds a part now. -1 is the place of the unassigned, and a part may be left out. */
  clusterAt(place) {
    return place < this.parts.length - 1 ? this.parts.at(place).cluster : undefined;
  }

  /** An id as the page shows it, without the folder that all ids share. */
  shortId(typed) {
    return typed.trim().slice(typed.trim().startsWith(this.folder) ? this.folder.length : 0);
  }

  numbered(number) {
    return this.parts.find((part) => part.number === number && part.size)?.cluster;
  }

  /** Make the clusters anew, after `steps` such as { merge: [3, 7] } and { rename: 3, name: "Billing" }. */
  correct(steps) {
    const sets = new Map(this.parts.map((part) => [part.number, { name: part.name, parts: [part] }]));
    for (const { merge, rename, name } of steps) {
      if (!merge) sets.get(rename).name = name;
      else {
        const [kept, gone] = merge.toSorted((a, b) => a - b).map((number) => sets.get(number));
        sets.delete(Math.max(...merge));
        Object.assign(kept, { name: kept.name || gone.name, parts: [...kept.parts, ...gone.parts] });
      }
    }
    const all = [...sets.values()].map(({ name, parts }) => {
      const cluster = { ...parts[0], ...(parts.length > 1 && united(parts)), name, parts };
      for (const part of parts) part.cluster = cluster;
      return cluster;
    });
    this.clusters = all.slice(0, -1);
    this.groups = all.filter((cluster) => cluster.size);
  }

  /** The clusters that one can be merged with. A sense has only the others of its word. */
  peers(cluster) {
    return this.clusters.filter((other) => other !== cluster && other.word === cluster.word);
  }

  /** The clusters that are closest to one, each with a closeness of up to 1. */
  nearest(cluster) {
    const near = new Map();
    for (const [place, closeness] of cluster.parts.flatMap((part) => part.nearest)) {
      const other = this.clusterAt(place);
      if (other && other !== cluster) near.set(other, Math.max(closeness, near.get(other) ?? 0));
    }
    return [...near].sort((a, b) => b[1] - a[1]);
  }
}

/** What merged parts have together. A term weighs by the size of its part. */
function united(parts) {
  const size = sum(parts.map((part) => part.size));
  const scores = new Map();
  for (const part of parts) {
    for (const [word, score] of part.terms) scores.set(word, (scores.get(word) ?? 0) + score * part.size);
  }
  const terms = [...scores].sort((a, b) => b[1] - a[1]).slice(0, Math.max(...parts.map((part) => part.terms.length)));
  return {
    size,
    strength: sum(parts.map((part) => part.strength * part.size)) / size,
    terms: terms.map(([word, score]) => [word, score / terms[0][1]]),
    notes: parts[0].notes.map((_, i) => [...new Set(parts.map((part) => part.notes[i]))].join(", ")),
    subtopics: parts.flatMap((part) => part.subtopics),
    members: parts.flatMap((part) => part.members).sort((a, b) => b.strength - a.strength),
  };
}
