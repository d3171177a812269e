// Each cluster's share of each group or span of time, or each sense's share of its word.

class ShareChart {
  constructor(report, go) {
    Object.assign(this, { report, go, root: byId("shares") });
    this.root.hidden = !report.shares.length;
  }

  /**
   * A stacked bar for each group, or only the part of the `chosen` cluster, so that its changes show.
   * Words keep all their senses, and a search keeps the words that have `hits`.
   */
  draw(chosen, hits) {
    const { shares, cluster: noun, hasWords } = this.report;
    const alone = hasWords ? undefined : chosen;
    const isWanted = ({ sizes }) => !hasWords || !hits || [...sizes.keys()].some((cluster) => hits.has(cluster));
    const rows = shares.map(([name, parts]) => this.group(name, parts)).filter(isWanted);
    const fullest = alone ? rows.reduce((most, row) => Math.max(most, (row.sizes.get(alone) ?? 0) / row.total), 0) : 1;
    const title = alone ? [`Share of ${noun} ${alone.label}, `, isolated(nameOf(alone))] : `Shares of the ${plural(noun)}`;
    const list = listOf(rows, (row) => this.row(row, alone, fullest), SHOWN.groups);
    this.root.replaceChildren(element("h3", {}, title), ...(list ?? []));
  }

  group(name, parts) {
    const sizes = new Map();
    for (const [place, size] of parts) {
      const cluster = this.report.clusterAt(place);
      if (cluster) sizes.set(cluster, (sizes.get(cluster) ?? 0) + size);
    }
    return { name, sizes, total: sum(parts.map(([, size]) => size)) };
  }

  row({ name, sizes, total }, alone, fullest) {
    const caption = (cluster) => (this.report.hasWords ? nameOf(cluster) : cluster.label);
    const piece = ([cluster, size]) => {
      const attributes = {
        class: `terms ${colorClass(cluster)}`,
        style: `width: ${(100 * size) / total / fullest}%`,
        title: `${cluster.label}: ${nameOf(cluster)}, ${percent(size / total)}`,
        dir: "auto",
        onclick: () => this.go({ cluster: cluster.number }),
      };
      return element("span", attributes, !alone && size > 0.05 * total ? caption(cluster) : null);
    };
    const pieces = [...sizes].filter(([cluster]) => !alone || cluster === alone).map(piece);
    return [
      element("span", { class: "terms", dir: "auto", title: name }, name || "no value"),
      element("span", { class: "stack" }, pieces),
      element("span", { class: "quiet" }, alone ? `${percent((sizes.get(alone) ?? 0) / total)} of ${figure(total)}` : figure(total)),
    ];
  }
}
