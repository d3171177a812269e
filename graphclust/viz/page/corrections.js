// Renaming and merging clusters, and taking the result away as a table or a command.

class Corrections {
  /** `changed` is called after each step. The browser keeps the steps, under a hash of the page's data. */
  constructor(report, changed) {
    Object.assign(this, { report, changed, key: `graphclust:${document.body.dataset.hash}`, steps: [] });
    try {
      this.steps = JSON.parse(localStorage.getItem(this.key)) ?? [];
    } catch {
      // A browser may deny storage to a file. The steps then last until the page is closed.
    }
    byId("undo").addEventListener("click", () => this.set(this.steps.slice(0, -1)));
    byId("download").addEventListener("click", () => this.download());
    this.apply();
  }

  set(steps) {
    this.steps = steps;
    try {
      localStorage.setItem(this.key, JSON.stringify(steps));
    } catch {
      // as above
    }
    this.apply();
    this.changed();
  }

  apply() {
    const { report, steps } = this;
    report.correct(steps);
    const hint = `To rename or merge ${plural(report.cluster)}, choose one.`;
    byId("correction-count").textContent = steps.length ? `${counted(steps.length, "correction")}.` : hint;
    if (!steps.length && document.activeElement === byId("undo")) byId("download").focus();
    byId("undo").hidden = !steps.length;
    if (byId("model")) this.showCommand(byId("model"));
  }

  showCommand(line) {
    const [flags, path] = [this.flags(), line.dataset.path.replace(/^-/, "./-")];
    const words = ["graphclust", "topics", path, ...flags, "--save-model", path.replace(/(\.[^./\\]*)?$/, "-corrected$&")];
    byId("command").textContent = words.map(shellWord).join(" ");
    line.hidden = !flags.length;
  }

  /** For `graphclust topics`, which merges first, and gives a merged topic the first of its names. */
  flags() {
    const merged = this.report.clusters.filter(({ parts }) => parts.length > 1);
    const inherited = ({ parts }) => parts.toSorted((a, b) => a.number - b.number).find((part) => part.name)?.name ?? "";
    const renamed = this.report.clusters.filter((cluster) => cluster.name !== inherited(cluster));
    return [
      ...merged.flatMap(({ parts }) => ["--merge", parts.map((part) => part.number).join(",")]),
      ...renamed.flatMap(({ number, name }) => ["--rename", `${number}=${name}`]),
    ];
  }

  /** The two forms for one cluster. The list of other clusters may be long, so it is made on opening. */
  controls(cluster) {
    const details = element("details", { id: "correct" }, element("summary", { class: "link" }, "Rename or merge"));
    details.addEventListener("toggle", () => details.append(this.renaming(cluster), this.merging(cluster)), { once: true });
    return details;
  }

  renaming(cluster) {
    const box = element("input", { value: cluster.name, dir: "auto", maxlength: 200, "aria-label": "Name" });
    const name = () => box.value.replace(/\s+/g, " ").trim();
    box.addEventListener("input", () => {
      const isTaken = name() && this.report.peers(cluster).some((other) => other.name === name());
      const objection = isTaken ? `Another ${this.report.cluster} has this name. Merge the two instead.` : "";
      box.setCustomValidity(/^-?\p{Nd}+$/u.test(name()) ? "A name cannot be a number." : objection);
    });
    return this.form(box, "Rename", () => name() !== cluster.name && { rename: cluster.number, name: name() });
  }

  merging(cluster) {
    const others = new Set([...this.report.nearest(cluster).map(([other]) => other), ...this.report.peers(cluster)]);
    const option = (other) => element("option", { value: other.number }, `${other.label}: ${nameOf(other)}`);
    const choice = element("select", { "aria-label": "Merge with" }, [...others].map(option));
    return others.size ? this.form(choice, "Merge", () => ({ merge: [cluster.number, +choice.value] })) : "";
  }

  form(field, action, makeStep) {
    const onsubmit = (event) => {
      event.preventDefault();
      const step = makeStep();
      if (step) this.set([...this.steps, step]);
    };
    return element("form", { onsubmit }, field, element("button", { class: "action" }, action));
  }

  /** A row for every item, in the input's order. Where the ids did not fit the page, a row for each cluster. */
  async download() {
    const { report } = this;
    const table = await unpack("table");
    const cells = (place) => {
      const cluster = report.clusterAt(place);
      const [now, found] = [cluster?.place ?? place, place].map((at) => table.numbers[at] ?? -1);
      return [now, cluster?.name ?? "", found, ...(table.words ? [table.words[place]] : [])];
    };
    const header = ["cluster", "name", "found_in", ...(table.words ? ["word"] : [])];
    const rows = table.ids
      ? [["id", ...header], ...table.ids.map((id, i) => [id, ...cells(table.labels[i])])]
      : [header, ...table.numbers.map((_, place) => cells(place))];
    const text = rows.map((row) => `${row.map(csvCell).join(",")}\n`).join("");
    const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" })); // Excel needs the mark.
    element("a", { href, download: `${plural(report.cluster)}.csv` }).click();
  }
}

function shellWord(word) {
  return /^[\w.,=/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** As in graphclust's own CSV files, an apostrophe keeps a spreadsheet from running a text. */
function csvCell(value) {
  const isFormula = /^'*(\s*[=+\-@]|[\t\r])/.test(value) && !/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(value);
  const text = `${isFormula ? "'" : ""}${value}`;
  return /[,;\t"\r\n]|^[#%] |^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
