// The panel beside the map: the overview, one cluster, one word, or the members that pass the filters.

const MARKED_TERMS = 10;
const SHORTEST_STEM = 4; // The term "orbit" marks "orbits" too, but "de" must not mark "dentro".

class Panel {
  constructor(report, go, corrections) {
    Object.assign(this, { report, go, corrections, root: byId("panel"), members: new MemberViews(report, go) });
  }

  showOverview() {
    const { item, cluster: noun, clusters, members, groups, hasTexts, hasWords } = this.report;
    const counts = Object.entries(KINDS).map(([only, { title, has }]) => [members.filter(has).length, title, { only }]);
    if (groups.at(-1)?.number < 0) counts.unshift([groups.at(-1).size, "unassigned", { cluster: -1 }]);
    const toCheck = ([count, title, view]) => link(() => this.go(view), `${figure(count)} ${title}`);
    const glance = (cluster) => [
      this.members.linkTo(cluster, cluster.size / largest[0].size, figure(cluster.size)),
      hasTexts ? readable(cluster.members[0].text, termNeedles(cluster)) : null,
    ];
    const largest = clusters.toSorted((a, b) => b.size - a.size);
    const [title, first] = hasWords ? [`The first ${plural(noun)}`, clusters] : [`The largest ${plural(noun)}`, largest];
    this.show(
      null,
      element("h2", {}, "Overview"),
      quiet(`Choose a ${noun} ${hasWords ? "in the chart" : "on the map"} or in the list, or search the ${plural(item)}.`),
      section("to-check", `${plural(item)} to check`, listOf(counts.filter(([count]) => count), toCheck, Infinity)),
      section("largest", title, listOf(first, glance, SHOWN.clusters, { class: "glances" })),
    );
  }

  showCluster(cluster) {
    const { item, total, noteNames } = this.report;
    const left = cluster.size - cluster.members.length;
    const omitted = left ? `; ${figure(left)} of them are left out of this page` : "";
    const near = ([other, closeness]) => this.members.linkTo(other, closeness);
    const merged = cluster.parts.length > 1 ? `, merged from ${cluster.parts.map((part) => part.label).join(", ")}` : "";
    this.show(
      cluster,
      element("h2", {}, badge(cluster), element("span", { dir: "auto" }, nameOf(cluster))),
      quiet(`${counted(cluster.size, item)}, ${percent(cluster.size / total)} of all${merged}${omitted}`),
      cluster.notes.map((note, i) => (note ? quiet(`${capitalized(noteNames[i])}: `, isolated(note)) : null)),
      element("div", { class: "tools" }, this.home(), cluster.number < 0 ? null : this.corrections.controls(cluster)),
      section("terms", "Terms", cluster.terms.length && this.termBars(cluster)),
      section("subtopics", "Subtopics", cluster.subtopics.length > 1 && this.subtopics(cluster)),
      this.ends(cluster),
      section("guests", "Also here, but mainly elsewhere", this.members.list(this.guests(cluster), [])),
      section("nearest", `Nearest ${plural(this.report.cluster)}`, listOf(this.report.nearest(cluster), near, SHOWN.clusters)),
    );
  }

  showMember(member) {
    const [heading, ...details] = this.members.details(member);
    this.show(member.cluster, heading, details, element("div", { class: "tools" }, this.home()));
  }

  /** `found` comes from `Search.find` and has passed the filters, and `hits` counts it in every cluster. */
  showResults({ query, only }, cluster, subtopic, found, hits) {
    const { item, cluster: noun, members, total, hasTexts } = this.report;
    const ranked = [...hits].sort((a, b) => b[1] - a[1]);
    const hit = ([other, count]) => this.members.linkTo(other, count / ranked[0][1], figure(count));
    const where = cluster ? `, and ${figure(sum([...hits.values()]) - found.members.length)} elsewhere` : ` in ${counted(hits.size, noun)}`;
    const scope = members.length < total ? `, among the ${figure(members.length)} in this page` : "";
    const filter = (label, change) => element("button", { class: "chip filter", title: "Remove this filter", onclick: () => this.go(change) }, label, " ×");
    const named = cluster || (!hasTexts && found.members.length) ? [] : found.clusters;
    const byId = section("by-id", `${counted(found.byId.length, "id")}`, this.members.list(found.byId, [], found));
    const isId = found.byId[0]?.id === this.report.shortId(query);
    this.show(
      null,
      element("h2", {}, element("span", {}, query ? ["“", isolated(query), "”"] : capitalized(plural(item)))),
      quiet(`${counted(found.members.length, item)}${where}${scope}`),
      element(
        "div",
        { class: "tools", id: "filters" },
        query ? filter(isolated(query), { query: "" }) : null,
        only ? filter(KINDS[only].title, { only: "" }) : null,
        cluster ? filter([badge(cluster), " ", isolated(nameOf(cluster))], { cluster: null }) : null,
        subtopic ? filter(isolated(subtopic.terms.slice(0, 3).join(" · ")), { subtopic: null }) : null,
      ),
      only === "doubtful" ? quiet(this.report.measure.doubt) : null,
      isId ? byId : null,
      section("hits", `By ${noun}`, hasTexts && !cluster && listOf(ranked, hit, SHOWN.clusters)),
      section("named", `${plural(noun)} with such a name or term`, listOf(named, (other) => this.members.linkTo(other), SHOWN.clusters)),
      section("found", plural(item), this.members.list(found.members, found.needles, found)),
      isId ? null : byId,
    );
  }

  show(cluster, ...parts) {
    const hadFocus = this.root.contains(document.activeElement);
    const content = element("div", { class: cluster && colorClass(cluster) }, parts);
    this.root.replaceChildren(content);
    this.root.scrollTop = 0;
    if (hadFocus) this.root.focus({ preventScroll: true });
    byId("status").textContent = [...content.children].slice(0, 2).map((line) => line.textContent).join(". ");
  }

  home() {
    return link(() => this.go({}, true), "Overview");
  }

  termBars({ terms }) {
    const bar = ([query, share]) => {
      const attributes = { class: "bar terms", style: barStyle(share), title: "Search for this term" };
      return element("li", {}, element("button", { ...attributes, onclick: () => this.go({ query }, true) }, query));
    };
    const style = `--rows: ${Math.ceil(terms.length / 3)}`;
    return element("ol", { class: "term-bars", dir: "auto", style }, terms.map(bar));
  }

  subtopics(cluster) {
    const row = ({ number, size, terms }) => {
      const name = element("span", { class: "bar terms", dir: "auto", style: barStyle(size / cluster.size) }, terms.join(" · "));
      return element("button", { class: "cluster-link", onclick: () => this.go({ subtopic: number }) }, name, figure(size));
    };
    return listOf(cluster.subtopics.toSorted((a, b) => b.size - a.size), row, SHOWN.clusters);
  }

  guests(cluster) {
    const isHere = ([place]) => this.report.clusterAt(place) === cluster;
    return this.report.members.filter((member) => member.cluster !== cluster && member.also?.some(isHere));
  }

  /** The firmer half of the members from the top, and the rest from the bottom. */
  ends(cluster) {
    const list = (members) => this.members.list(members, termNeedles(cluster));
    if (cluster.number < 0) return section("typical", plural(this.report.item), list(cluster.members));
    const { name, meaning, high, low } = this.report.measure;
    const half = Math.ceil(cluster.members.length / 2);
    return [
      section("typical", high, list(cluster.members.slice(0, half))),
      section("borderline", low, list(cluster.members.slice(half).reverse())),
      element("p", { id: "measure", class: "quiet" }, `The order is by ${name}. ${meaning}`),
    ];
  }
}

function termNeedles({ terms }) {
  const phrases = terms.slice(0, MARKED_TERMS).map(([term]) => fold(term).split(" ").filter(Boolean));
  return phrases.filter((words) => words.length).map((words) => new Needle(words, words.join("").length < SHORTEST_STEM));
}
