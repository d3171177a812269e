// The sortable list of clusters.

const COLLATOR = new Intl.Collator(undefined, { numeric: true });

class ClusterList {
  constructor(report, choose) {
    this.table = byId("list");
    this.report = report;
    this.choose = choose;
    this.columns = listColumns(report, () => this.largest);
    this.buttons = new Map();
    this.headings = this.columns.map((column, place) => {
      const button = element("button", { onclick: () => this.sort(place) }, column.title);
      return element("th", { scope: "col", class: column.kind, title: column.hint ?? null }, button);
    });
    this.table.tHead.append(element("tr", {}, this.headings));
    arrowKeys(this.table, "tbody button", (current, [, down]) => current + down);
    [this.sortedBy, this.way] = [0, 1];
  }

  /** Sort by a column, or turn its order round if it is sorted already. */
  sort(place) {
    this.way = place === this.sortedBy ? -this.way : (this.columns[place].way ?? 1);
    this.sortedBy = place;
    this.fill();
  }

  fill() {
    const { key } = this.columns[this.sortedBy];
    this.headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    this.headings[this.sortedBy].setAttribute("aria-sort", this.way > 0 ? "ascending" : "descending");
    const compare = (a, b) => (typeof a === "number" ? a - b : COLLATOR.compare(a, b));
    const unassignedLast = (a, b) => (a.number < 0) - (b.number < 0);
    const sorted = this.report.groups.toSorted((a, b) => unassignedLast(a, b) || this.way * compare(key(a), key(b)));
    this.largest = sorted.reduce((most, { size }) => Math.max(most, size), 0);
    this.buttons.clear();
    this.more?.remove();
    this.table.tBodies[0].replaceChildren();
    this.more = paged(this.table.tBodies[0], sorted, (cluster) => this.row(cluster), SHOWN.rows);
    this.more.addEventListener("click", () => this.mark(this.chosen));
    this.table.after(this.more);
    this.mark(this.chosen);
  }

  row(cluster) {
    const cells = this.columns.map(({ kind, show }) => element("td", { class: kind, dir: "auto" }, show(cluster)));
    const row = element("tr", { class: colorClass(cluster), onclick: () => this.choose(cluster) }, cells);
    this.buttons.set(cluster, row.querySelector("button"));
    return row;
  }

  mark(chosen) {
    this.chosen = chosen;
    markChosen([...this.buttons.values()], (button) => button === this.buttons.get(chosen));
    this.buttons.forEach((button, cluster) => button.closest("tr").classList.toggle("chosen", cluster === chosen));
  }
}

/** Each column's title, class, sort key, first direction and content. */
function listColumns(report, largest) {
  const named = (cluster) => [cluster.name ? element("b", {}, isolated(cluster.name), " ") : null, firstTerms(cluster, 10)];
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
      show: (cluster) => element("button", { "aria-label": `${cluster.label}: ${nameOf(cluster)}` }, badge(cluster)),
    },
    {
      title: capitalized(plural(report.item)),
      kind: "figure",
      key: (cluster) => cluster.size,
      way: -1,
      show: ({ size }) => element("div", { class: "bar", style: barStyle(size / largest()) }, figure(size)),
    },
    {
      title: "Terms",
      kind: "terms",
      key: (cluster) => nameOf(cluster),
      show: (cluster) => (cluster.number < 0 ? nameOf(cluster) : named(cluster)),
    },
    ...notes,
    {
      title: capitalized(report.measure.name),
      hint: `The mean of the ${plural(report.item)}. ${report.measure.meaning}`,
      kind: "figure strength",
      key: (cluster) => cluster.strength,
      way: -1,
      show: (cluster) => (cluster.number < 0 ? "" : briefly(cluster.strength)),
    },
  ];
}
