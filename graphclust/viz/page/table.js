// The sortable list of clusters.

const COLLATOR = new Intl.Collator(undefined, { numeric: true });

class ClusterList {
  constructor(report, choose) {
    this.table = byId("list");
    this.groups = report.groups;
    this.choose = choose;
    this.columns = listColumns(report);
    this.buttons = new Map();
    this.headings = this.columns.map((column, place) => {
      const button = element("button", { onclick: () => this.sort(place) }, column.title);
      return element("th", { scope: "col", class: column.kind, title: column.hint ?? null }, button);
    });
    this.table.tHead.append(element("tr", {}, this.headings));
    arrowKeys(this.table, "tbody button", (current, [, down]) => current + down);
    this.sort(0);
  }

  /** Sort by a column, or turn its order round if it is sorted already. */
  sort(place) {
    const { key, way = 1 } = this.columns[place];
    this.way = place === this.sortedBy ? -this.way : way;
    this.sortedBy = place;
    this.headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    this.headings[place].setAttribute("aria-sort", this.way > 0 ? "ascending" : "descending");
    const compare = (a, b) => (typeof a === "number" ? a - b : COLLATOR.compare(a, b));
    const unassignedLast = (a, b) => (a.number < 0) - (b.number < 0);
    const sorted = this.groups.toSorted((a, b) => unassignedLast(a, b) || this.way * compare(key(a), key(b)));
    this.buttons.clear();
    this.more?.remove();
    this.table.tBodies[0].replaceChildren();
    this.more = paged(this.table.tBodies[0], sorted, (cluster) => this.row(cluster), SHOWN.rows);
    this.more.addEventListener("click", () => this.showCluster(this.chosen));
    this.table.after(this.more);
    this.showCluster(this.chosen);
  }

  row(cluster) {
    const cells = this.columns.map(({ kind, show }) => element("td", { class: kind, dir: "auto" }, show(cluster)));
    const row = element("tr", { class: colorClass(cluster), onclick: () => this.choose(cluster) }, cells);
    this.buttons.set(cluster, row.querySelector("button"));
    return row;
  }

  showCluster(chosen) {
    this.chosen = chosen;
    markChosen([...this.buttons.values()], this.buttons.get(chosen));
    this.buttons.forEach((button, cluster) => button.closest("tr").classList.toggle("chosen", cluster === chosen));
  }
}

/** Each column's title, class, sort key, first direction and content. */
function listColumns(report) {
  const largest = Math.max(report.clusters[0]?.size ?? 0, report.unassigned);
  const notes = report.noteNames.map((name, i) => ({
    title: capitalized(name),
    kind: "note",
    key: (cluster) => cluster.notes[i] ?? "",
    show: (cluster) => element("div", { title: cluster.notes[i] ?? null }, cluster.notes[i] ?? ""),
  }));
  return [
    {
      title: capitalized(report.cluster),
      kind: "label",
      key: (cluster) => cluster.number,
      show: (cluster) => element("button", { "aria-label": `${cluster.number}: ${nameOf(cluster)}` }, badge(cluster)),
    },
    {
      title: capitalized(plural(report.item)),
      kind: "figure",
      key: (cluster) => cluster.size,
      way: -1,
      show: ({ size }) => element("div", { class: "bar", style: barStyle(size / largest) }, figure(size)),
    },
    { title: "Terms", kind: "terms", key: (cluster) => nameOf(cluster), show: (cluster) => nameOf(cluster, 10) },
    ...notes,
    {
      title: "Strength",
      hint: "How firmly the members belong, on average",
      kind: "figure strength",
      key: (cluster) => cluster.strength,
      way: -1,
      show: (cluster) => (cluster.number < 0 ? "" : strengthText(cluster.strength)),
    },
  ];
}
