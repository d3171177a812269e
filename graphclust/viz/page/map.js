// The map: a disc for each cluster, with as many of its terms as fit at the present width.

const DISC_WORDS = 6;
const TEXT_SIZES = [9, 17]; // pixels

class ClusterMap {
  constructor(report, choose) {
    this.svg = byId("map");
    this.pen = document.createElement("canvas").getContext("2d");
    this.report = report;
    this.places = report.map;
    this.parts = report.parts.slice(0, report.map.length);
    this.discs = this.parts.map((part) => this.disc(() => choose(part.cluster)));
    this.svg.append(...this.discs);
    const shown = this.discs.length < report.clusterCount ? `The ${this.discs.length} largest are shown. ` : "";
    byId("map-caption").textContent =
      `${shown}Larger ${plural(report.cluster)} have larger discs, and related ones lie close. ` +
      "A thick rim marks those nearest to the chosen one.";
    byId("map-card").hidden = !this.discs.length;
    arrowKeys(this.svg, ".disc", (current, way) => nearestAhead(this.circles, current, way));
    addEventListener("resize", () => this.draw());
  }

  disc(onclick) {
    const content = [element("title"), element("circle"), element("g", { "aria-hidden": true })];
    return element("g", { class: "disc", role: "button", onclick, onkeydown: onEnterOrSpace(onclick) }, content);
  }

  /** Work in pixels, so that text keeps a readable size on any screen. */
  draw() {
    if (!this.discs.length) return;
    const edge = (pick, axis, side) => pick(...this.places.map((place) => place[axis] + side * place[2]));
    const [left, top] = [edge(Math.min, 0, -1), edge(Math.min, 1, -1)];
    const [width, height] = [edge(Math.max, 0, 1) - left, edge(Math.max, 1, 1) - top];
    const room = this.svg.getBoundingClientRect().width;
    const scale = Math.min(room / width, Math.max(0.62 * innerHeight, 300) / height, 130);
    const margin = (room - scale * width) / 2;
    this.svg.style.height = `${scale * height}px`;
    this.circles = this.places.map(([x, y, r]) => ({ x: margin + scale * (x - left), y: scale * (y - top), r: scale * r }));
    this.circles.forEach(({ x, y, r }, i) => {
      const [disc, { cluster }] = [this.discs[i], this.parts[i]];
      const [title, circle, words] = disc.children;
      disc.setAttribute("transform", `translate(${x} ${y})`);
      disc.setAttribute("class", `disc ${colorClass(cluster)}`);
      title.textContent = `${cluster.number}: ${nameOf(cluster, 5)} (${counted(cluster.size, this.report.item)})`;
      circle.setAttribute("r", r);
      words.replaceChildren(...this.lines(this.parts[i], r));
    });
  }

  /** Merged clusters keep their discs and terms, under one number, name and colour. */
  lines({ cluster, terms }, radius) {
    const size = Math.min(Math.max(radius / 4.3, TEXT_SIZES[0]), TEXT_SIZES[1]);
    const step = 1.22 * size;
    const rows = Math.floor((1.62 * radius) / step);
    const texts = [cluster.name, ...terms.map(([word]) => word)].filter(Boolean).slice(0, DISC_WORDS);
    const words = texts.map((text, i) => ({ text, kind: i ? null : "lead" }));
    const number = { text: `${cluster.number}`, kind: "number" };
    const lines = (rows > 3 || !words.length ? [number, ...words] : words).slice(0, rows);
    return lines.map(({ text, kind }, row) => {
      const y = (row - (lines.length - 1) / 2) * step;
      const chord = 2 * Math.sqrt(radius ** 2 - (Math.abs(y) + size / 3) ** 2) - 3;
      const fitting = Math.max(Math.min(size, (size * chord) / this.width(text, size, kind)), TEXT_SIZES[0] - 1);
      return element("text", { y, class: kind, "font-size": fitting }, this.fit(text, fitting, kind, chord + 1));
    });
  }

  width(text, size, kind) {
    this.family ??= getComputedStyle(this.svg).fontFamily;
    this.pen.font = `${kind === "lead" ? 600 : 400} ${size}px ${this.family}`;
    return this.pen.measureText(text).width;
  }

  /** A word, cut short where it is too wide. A stump of under three letters would tell nothing. */
  fit(text, size, kind, room) {
    if (this.width(text, size, kind) <= room) return text;
    const letters = [...text].slice(0, 40);
    while (letters.length > 2 && this.width(`${letters.join("")}…`, size, kind) > room) letters.pop();
    return letters.length > 2 ? `${letters.join("")}…` : "";
  }

  /** Pick out a cluster and ring its nearest. `hits` shade each by the share of its members that were found. */
  mark(chosen, hits) {
    const share = ({ cluster }) => (hits ? (hits.get(cluster) ?? 0) / cluster.members.length : 1);
    const most = Math.max(...this.parts.map(share));
    const near = new Map(chosen && !hits ? this.report.nearest(chosen) : []);
    markChosen(this.discs, (_, place) => this.parts[place].cluster === chosen);
    this.parts.forEach((part, place) => {
      this.discs[place].style.opacity = share(part) ? 0.35 + (0.65 * share(part)) / most : 0.15;
      this.discs[place].toggleAttribute("data-near", near.has(part.cluster));
    });
  }
}
