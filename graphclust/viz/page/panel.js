// The panel beside the map: one cluster in detail, or the results of a search.

const MARKED_TERMS = 10;
const SHORTEST_STEM = 4; // The term "orbit" marks "orbits" too, but "de" must not mark "dentro".

class Panel {
  constructor(report, choose, search) {
    Object.assign(this, { report, choose, search, root: byId("panel") });
  }

  showCluster(cluster) {
    const { item, total, noteNames } = this.report;
    const left = cluster.size - cluster.members.length;
    const omitted = left ? `; ${figure(left)} of them are left out of this page` : "";
    this.show(
      cluster,
      element("h2", {}, badge(cluster), element("span", { dir: "auto" }, nameOf(cluster))),
      this.quiet(`${counted(cluster.size, item)}, ${percent(cluster.size / total)} of all${omitted}`),
      cluster.notes.map((note, i) => this.quiet(`${capitalized(noteNames[i])}: `, element("bdi", {}, note))),
      this.section("terms", "Terms", cluster.terms.length && [this.termBars(cluster)]),
      this.section("nearest", `Nearest ${plural(this.report.cluster)}`, this.nearest(cluster)),
      this.memberSections(cluster),
    );
  }

  /** `found` comes from `Search.find`. */
  showResults(query, found) {
    const { hits } = found;
    const { item, cluster: noun, members, total } = this.report;
    const ranked = [...hits].sort((a, b) => b[1] - a[1]);
    const hit = ([cluster, count]) => this.clusterLink(cluster, count / ranked[0][1], figure(count));
    const scope = members.length < total ? `, among the ${figure(members.length)} in this page` : "";
    const termLink = (cluster) => this.clusterLink(cluster);
    const named = this.report.texts || !found.members.length ? found.clusters : [];
    this.show(
      null,
      element("h2", {}, element("span", {}, "“", element("bdi", {}, query), "”")),
      this.quiet(`${counted(found.members.length, item)} in ${counted(hits.size, noun)}${scope}`),
      this.section("hits", `By ${noun}`, this.report.texts && this.list(ranked, hit, SHOWN.clusters)),
      this.section("named", "A top term of", this.list(named, termLink, SHOWN.clusters)),
      this.section("found", plural(item), this.list(found.members, (member) => this.hit(member, found), SHOWN.hits)),
    );
  }

  show(cluster, ...parts) {
    const hadFocus = this.root.contains(document.activeElement);
    const content = element("div", { class: cluster && colorClass(cluster) }, ...parts);
    this.root.replaceChildren(content);
    this.root.scrollTop = 0;
    if (hadFocus) this.root.focus({ preventScroll: true });
    byId("status").textContent = [...content.children].slice(0, 2).map((line) => line.textContent).join(". ");
  }

  quiet(...content) {
    return element("p", { class: "quiet" }, ...content);
  }

  /** A titled part of the panel, or nothing where it has no content. */
  section(id, title, content) {
    return content ? element("section", { id }, element("h3", {}, title), content) : null;
  }

  list(items, render, step, attributes = {}) {
    const list = element("ol", attributes);
    return items.length && [list, paged(list, items, render, step)];
  }

  termBars({ terms }) {
    const bar = ([word, share]) => {
      const attributes = { class: "bar terms", style: barStyle(share), title: "Search for this term" };
      return element("li", {}, element("button", { ...attributes, onclick: () => this.search(word) }, word));
    };
    const style = `--rows: ${Math.ceil(terms.length / 3)}`;
    return element("ol", { class: "term-bars", dir: "auto", style }, terms.map(bar));
  }

  /** The firmer half of the members from the top, and the rest from the bottom. */
  memberSections(cluster) {
    const words = cluster.terms.slice(0, MARKED_TERMS).map(([word]) => fold(word));
    const marked = (text) => highlighted(text, words, SHORTEST_STEM);
    const chip = (member) => element("li", { dir: "auto", title: `strength ${member.strength}` }, member.id);
    const list = (members) =>
      this.report.texts
        ? this.list(members, (member) => this.member(member, this.spanned(member, marked)), SHOWN.texts)
        : this.list(members, chip, SHOWN.names, { class: "chips", style: directionOf(members) });
    if (cluster.number < 0) return this.section("typical", "Members", list(cluster.members));
    const half = Math.ceil(cluster.members.length / 2);
    return [
      this.section("typical", "Typical members", list(cluster.members.slice(0, half))),
      this.section("borderline", "Borderline members", list(cluster.members.slice(half).reverse())),
    ];
  }

  /** A member's text, with each span of a mixed line in the colour of its language. */
  spanned({ text, spans }, marked) {
    const characters = [...text];
    const span = ([start, stop, number]) => {
      const cluster = this.report.clusters[number] ?? { number: -1 };
      const title = number < 0 ? "no known language" : `${number}: ${nameOf(cluster)}`;
      const pieces = marked(characters.slice(start, stop).join(""));
      return element("span", { class: `span ${colorClass(cluster)}`, title }, pieces);
    };
    return spans ? spans.map(span) : marked(text);
  }

  member(member, pieces) {
    const expand = ({ currentTarget: text }) => text.setAttribute("aria-expanded", text.ariaExpanded !== "true");
    const text = member.text ? pieces : "(empty)";
    const strength = member.cluster.number < 0 ? "" : `strength ${strengthText(member.strength)}`;
    return element(
      "li",
      { class: "member" },
      element("p", { class: "about quiet" }, element("bdi", {}, member.id), element("span", {}, strength)),
      element("button", { class: "text", dir: "auto", "aria-expanded": false, onclick: expand }, text),
    );
  }

  hit(member, found) {
    const row = this.report.texts
      ? this.member(member, highlighted(fromFirstMatch(member.text, found.words), found.words))
      : element("li", { class: "member" }, element("p", { dir: "auto" }, highlighted(member.id, found.words)));
    if (found.hidden.has(member)) row.append(this.quiet("The match lies beyond this excerpt."));
    row.append(this.clusterLink(member.cluster).firstChild);
    return row;
  }

  nearest(cluster) {
    const link = ([number, closeness]) => this.clusterLink(this.report.clusters[number], closeness);
    return this.list(cluster.nearest, link, SHOWN.clusters);
  }

  clusterLink(cluster, share = 0, count = "") {
    const button = element(
      "button",
      { class: `cluster-link ${colorClass(cluster)}`, onclick: () => this.choose(cluster) },
      badge(cluster),
      element("span", { class: "bar terms", dir: "auto", style: barStyle(share) }, nameOf(cluster, 5)),
      count,
    );
    return element("li", {}, button);
  }
}

/** Chips flow from the right where their words do. */
function directionOf(members) {
  const isLeftward = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;
  const leftward = members.filter((member) => isLeftward.test(member.id)).length;
  return `direction: ${2 * leftward > members.length ? "rtl" : "ltr"}`;
}
