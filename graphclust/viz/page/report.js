// Unpacks the data, and ties the map, the list, the panel and the search box together.

/** The JSON value that a block of the page holds, gzipped and in base 64. */
function unpack(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** Link members and clusters. The members come cluster by cluster, firmest first, and the unassigned last. */
function linked(report) {
  const unassigned = { number: -1, size: report.unassigned, strength: 0, terms: [], nearest: [], notes: [] };
  report.clusters.forEach((cluster, number) =>
    Object.assign(cluster, { number, hue: report.map[number]?.[3], name: report.names[number] }),
  );
  report.groups = unassigned.size ? [...report.clusters, unassigned] : report.clusters;
  report.members = report.ids.map((id, i) => {
    return { id, text: report.texts?.[i], strength: report.strengths[i], spans: report.spans?.[i] };
  });
  let start = 0;
  report.groups.forEach((cluster, i) => {
    cluster.members = report.members.slice(start, (start += report.kept[i]));
    for (const member of cluster.members) member.cluster = cluster;
  });
  return report;
}

function noteOmissions({ members, total, item, clusters, clusterCount, cluster }) {
  const which = clusters.length < clusterCount ? `the ${counted(clusters.length, cluster)} that are largest` : `each ${cluster}`;
  byId("omitted").hidden = members.length === total;
  byId("omitted").textContent =
    `To stay small, this page holds ${figure(members.length)} of the ${counted(total, item)}: the most typical ` +
    `and the most borderline of ${which}. The search covers only those.`;
}

class Page {
  constructor(report) {
    const choose = (cluster) => this.choose(cluster);
    this.report = report;
    this.main = document.querySelector("main");
    this.main.hidden = false;
    this.box = byId("search");
    this.map = new ClusterMap(report, choose);
    this.list = new ClusterList(report, choose);
    this.panel = new Panel(report, choose, (query) => this.searchFor(query));
    this.listen();
    this.showAddressed();
    this.map.draw(); // last, when it is known whether a scroll bar takes some of the width
  }

  listen() {
    this.box.disabled = false;
    this.box.addEventListener("focus", () => this.loadSearch());
    this.box.addEventListener("input", () => this.showSearch());
    byId("search-form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.panel.root.focus();
    });
    addEventListener("hashchange", () => this.showAddressed());
    addEventListener("keydown", (event) => {
      if (event.key === "Escape" && this.box.value) this.showAddressed();
      if (event.key !== "/" || event.target === this.box) return;
      event.preventDefault();
      this.box.select();
    });
  }

  /** The address names the chosen cluster, so that the back button and bookmarks work. */
  choose(cluster) {
    history.pushState(null, "", `#${cluster.number}`);
    this.showAddressed();
    if (getComputedStyle(this.panel.root).position !== "sticky") this.panel.root.scrollIntoView();
  }

  showAddressed() {
    const { groups } = this.report;
    const cluster = groups.find(({ number }) => `#${number}` === location.hash) ?? groups[0];
    this.box.value = "";
    this.main.classList.remove("searching");
    if (!cluster) return;
    this.map.showCluster(cluster);
    this.list.showCluster(cluster);
    this.panel.showCluster(cluster);
  }

  searchFor(query) {
    this.box.value = query;
    this.showSearch();
    this.box.scrollIntoView({ block: "nearest" });
  }

  /** The index is the bulk of the page, so it is unpacked only for a reader who turns to the search. */
  loadSearch() {
    return (this.search ??= unpack("index").then((index) => new Search(this.report, index)));
  }

  async showSearch() {
    const query = this.box.value;
    if (!query) return this.showAddressed();
    if (!queryWords(query).length) return;
    const search = await this.loadSearch();
    if (query !== this.box.value) return; // The reader typed on while the index was unpacked.
    const found = search.find(query);
    this.main.classList.add("searching");
    this.map.showHits(found.hits);
    this.list.showCluster(null);
    this.panel.showResults(query, found);
  }
}

const report = linked(await unpack("data"));
noteOmissions(report);
new Page(report);
