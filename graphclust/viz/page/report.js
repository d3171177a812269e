// Unpacks the data, and ties the parts of the page together.

function noteOmissions({ members, total, item, parts, clusterCount, cluster, cutAt, hasIds }) {
  const which = parts.length <= clusterCount ? `the ${counted(parts.length - 1, cluster)} that are largest` : `each ${cluster}`;
  const notes = [
    members.length < total &&
      `To stay small, this page holds ${figure(members.length)} of the ${counted(total, item)}: the firmest and ` +
        `the least firm of ${which}. The search covers only those.`,
    cutAt && `Texts are cut at ${figure(cutAt)} characters, but the search finds the words of their ends too.`,
    !hasIds && `The table has a row for each ${cluster}, since the ids did not fit.`,
  ].filter(Boolean);
  byId("omitted").hidden = !notes.length;
  byId("omitted").textContent = notes.join(" ");
}

class Page {
  constructor(report) {
    const go = (change, afresh) => this.go(change, afresh);
    const choose = (cluster) => go({ cluster: cluster.number });
    Object.assign(this, { report, main: document.querySelector("main"), box: byId("search") });
    this.main.hidden = byId("corrections").hidden = false;
    const corrections = new Corrections(report, () => this.redraw());
    this.map = new ClusterMap(report, choose);
    this.list = new ClusterList(report, choose);
    this.shares = new ShareChart(report, go);
    this.panel = new Panel(report, go, corrections);
    this.listen();
    this.redraw();
  }

  listen() {
    const kinds = Object.entries(KINDS).filter(([, { has }]) => this.report.members.some(has));
    byId("only").append(...kinds.map(([value, { title }]) => element("option", { value }, `Only ${title}`)));
    byId("only").hidden = !kinds.length;
    byId("only").addEventListener("change", ({ target }) => this.change({ only: target.value }));
    byId("whole").addEventListener("change", ({ target }) => this.change({ whole: target.checked }));
    this.box.disabled = byId("whole").disabled = false;
    this.box.addEventListener("focus", () => this.loadSearch());
    this.box.addEventListener("input", () => this.change({ query: this.box.value }, true));
    byId("search-form").addEventListener("submit", (event) => {
      event.preventDefault();
      history.replaceState(null, "");
      this.panel.root.focus();
    });
    addEventListener("hashchange", () => this.show());
    addEventListener("keydown", (event) => {
      if (event.key === "Escape" && this.box.value) this.change({ query: "" });
      if (event.key !== "/" || event.target.matches("input:not([type=checkbox])")) return;
      event.preventDefault();
      this.box.select();
    });
  }

  /** Follow a link. The filters that it does not change hold, unless it starts `afresh`. */
  go(change, afresh = false) {
    this.change(afresh ? { ...OVERVIEW, whole: readAddress().whole, ...change } : change);
    if (getComputedStyle(this.panel.root).position !== "sticky") this.panel.root.scrollIntoView();
  }

  change(change, typed = false) {
    const view = readAddress();
    const leaving = "cluster" in change ? { subtopic: null, ...(view.item !== null && { query: "", only: "" }) } : {};
    writeAddress({ ...view, item: null, ...leaving, ...change }, typed);
    this.show();
  }

  /** After a correction too. The map comes last, when it is known whether a scroll bar takes some width. */
  redraw() {
    this.list.fill();
    this.show();
    this.map.draw();
  }

  /** The index is unpacked, and the texts are folded, only for a reader who turns to the search. */
  loadSearch() {
    return (this.search ??= unpack("index").then((index) => new Search(this.report, index)));
  }

  async show() {
    const [view, address] = [readAddress(), location.hash];
    if (this.box.value !== view.query) this.box.value = view.query;
    [byId("only").value, byId("whole").checked] = [view.only, view.whole];
    const member = this.report.hasTexts ? undefined : this.report.members[view.item];
    const cluster = member?.cluster ?? this.report.numbered(view.cluster);
    const subtopic = cluster?.subtopics.find(({ number }) => number === view.subtopic);
    const search = view.query.trim() && !member ? await this.loadSearch() : null;
    if (address !== location.hash) return; // The reader went on while the index was unpacked.
    const isFiltered = !member && Boolean(search || view.only || subtopic);
    const hits = isFiltered ? this.showResults(view, cluster, subtopic, search) : null;
    if (member) this.panel.showMember(member);
    else if (!isFiltered) cluster ? this.panel.showCluster(cluster) : this.panel.showOverview();
    this.main.classList.toggle("searching", isFiltered);
    this.map.mark(cluster, hits);
    this.list.mark(cluster);
    this.shares.draw(cluster, search && hits);
  }

  /** Show the members that pass all filters. Returns how many of each cluster do, whichever is chosen. */
  showResults(view, cluster, subtopic, search) {
    const everyone = { needles: [], members: this.report.members, hidden: new Set(), byId: [], clusters: [] };
    const found = search?.find(view.query, view.whole) ?? everyone;
    const isOfKind = (member) => (!view.only || KINDS[view.only].has(member)) && (!subtopic || member.subtopic === subtopic.number);
    const isChosen = (member) => isOfKind(member) && (!cluster || member.cluster === cluster);
    const hits = new Map();
    for (const member of found.members.filter(isOfKind)) hits.set(member.cluster, (hits.get(member.cluster) ?? 0) + 1);
    const [members, byId] = [found.members.filter(isChosen), found.byId.filter(isChosen)];
    const byHits = (a, b) => found.hidden.has(a) - found.hidden.has(b) || hits.get(b.cluster) - hits.get(a.cluster);
    if (view.only === "doubtful") members.sort((a, b) => (a.confidence ?? a.strength) - (b.confidence ?? b.strength));
    else if (this.report.hasTexts) members.sort(byHits);
    this.panel.showResults(view, cluster, subtopic, { ...found, members, byId }, hits);
    return hits;
  }
}

const report = new Result(await unpack("data"));
noteOmissions(report);
new Page(report);
