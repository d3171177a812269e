// The drawing of a network of terms, with its zoom. Its lengths are the points of the printed figure.

const MARGIN = 18; // pixels around the whole network
const LARGEST_GLYPH = 2; // pixels to a point. Past that, zooming only spreads the terms apart.
const DEEPEST = 10; // pixels to a point
const ZOOM_STEP = 1.6;
const LINE_WIDTHS = [0.4, 3];
const DRAG = 5; // pixels. A pointer that moves less has clicked.

class NetworkMap {
  constructor({ terms, links, clusters, regions, lineHeight, overlay, measure }, choose) {
    Object.assign(this, { terms, links, svg: byId("map"), zoom: 1 });
    const heaviest = Math.max(...links.map(({ weight }) => weight));
    this.edges = links.map(({ ends: [a, b], weight }) => {
      const line = { x1: a.x, y1: a.y, x2: b.x, y2: b.y };
      const width = LINE_WIDTHS[0] + ((LINE_WIDTHS[1] - LINE_WIDTHS[0]) * weight) / heaviest;
      const style = `--width: ${width}px` + (a.cluster === b.cluster && !overlay ? `; --color: ${a.color}` : "");
      const title = element("title", {}, `${a.term} – ${b.term}: ${measure} ${weight}`);
      const lines = [element("line", line), element("line", { ...line, class: "reach" })];
      return element("g", { class: "edge", style, onclick: () => choose(a, b) }, title, lines);
    });
    this.nodes = terms.map((term) => this.node(term, lineHeight, () => choose(term)));
    const shades = regions.map(([number, d]) => element("path", { class: "region", d, style: overlay ? null : `--color: ${clusters[number][0].color}` }));
    this.sheet = element("g", {}, shades, this.edges, this.nodes);
    this.svg.append(this.sheet);

    const reach = ({ radius, width, size }) => Math.max(radius, (width * size) / 2);
    const least = (value) => Math.min(...terms.map(value));
    const [left, right] = [least((t) => t.x - reach(t)), -least((t) => -t.x - reach(t))];
    const [top, bottom] = [least((t) => t.y - t.radius), -least((t) => -t.y - t.radius - t.lines.length * lineHeight * t.size)];
    this.whole = { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
    this.centre = { ...this.whole };
    this.listen(choose);
    new ResizeObserver(() => this.draw()).observe(this.svg);
    this.draw();
  }

  node({ term, x, y, radius, color, size, lines, frequency }, lineHeight, onclick) {
    const label = lines.map((text, row) => element("text", { y: radius + (row + 0.5) * lineHeight * size, "font-size": size }, text));
    const attributes = { class: "node", role: "button", transform: `translate(${x} ${y})`, style: `--color: ${color}` };
    const glyph = element("g", { "aria-hidden": true }, element("circle", { r: radius }), label);
    const title = element("title", {}, `${term}: ${counted(frequency, "use")}`);
    return element("g", { ...attributes, onclick, onkeydown: onEnterOrSpace(onclick) }, title, glyph);
  }

  /** Keep the zoom and the centre within the network, and apply them. */
  draw() {
    const { width, height } = (this.frame = this.svg.getBoundingClientRect());
    const fitting = Math.min((width - 2 * MARGIN) / this.whole.width, (height - 2 * MARGIN) / this.whole.height, DEEPEST / 3);
    this.zoom = clamp(this.zoom, 1, DEEPEST / fitting);
    this.scale = fitting * this.zoom;
    for (const [axis, side] of [["x", "width"], ["y", "height"]]) {
      const slack = (this.whole[side] / 2) * (1 - 1 / this.zoom);
      this.centre[axis] = clamp(this.centre[axis], this.whole[axis] - slack, this.whole[axis] + slack);
    }
    const [x, y] = [width / 2 - this.scale * this.centre.x, height / 2 - this.scale * this.centre.y];
    this.sheet.setAttribute("transform", `translate(${x} ${y}) scale(${this.scale})`);
    this.sheet.style.setProperty("--glyph", Math.min(1, LARGEST_GLYPH / this.scale));
    this.sheet.style.setProperty("--chosen-glyph", LARGEST_GLYPH / this.scale);
    this.svg.classList.toggle("zoomed", this.zoom > 1);
  }

  /** Zoom by a factor. What lies under a pointer, or else in the middle, stays there. */
  zoomBy(factor, pointer = null) {
    const { left, top, width, height } = this.svg.getBoundingClientRect();
    const [dx, dy] = pointer ? [pointer.clientX - left - width / 2, pointer.clientY - top - height / 2] : [0, 0];
    const [before, { x, y }] = [this.scale, this.centre];
    this.zoom *= factor;
    this.draw();
    const moved = 1 / before - 1 / this.scale;
    this.centre = { x: x + dx * moved, y: y + dy * moved };
    this.draw();
  }

  /** Bring terms into view, if one is out of it. */
  reveal(terms) {
    const { width, height } = this.frame;
    const isSeen = ({ x, y }) => Math.abs(x - this.centre.x) * this.scale < width / 2 - MARGIN && Math.abs(y - this.centre.y) * this.scale < height / 2 - MARGIN;
    if (terms.every(isSeen)) return;
    const [x, y] = ["x", "y"].map((axis) => terms.map((term) => term[axis])).map((all) => [Math.min(...all), Math.max(...all)]);
    this.zoom *= Math.min(1, (0.8 * width) / this.scale / (x[1] - x[0]), (0.8 * height) / this.scale / (y[1] - y[0]));
    this.centre = { x: sum(x) / 2, y: sum(y) / 2 };
    this.draw();
  }

  listen(choose) {
    const zooms = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, 0: 0 };
    for (const [id, key] of [["zoom-in", "+"], ["zoom-out", "-"], ["zoom-all", 0]]) byId(id).addEventListener("click", () => this.zoomBy(zooms[key]));
    byId("map-card").addEventListener("keydown", (event) => {
      if (event.key in zooms && !event.ctrlKey && !event.metaKey) this.zoomBy(zooms[event.key]);
    });
    arrowKeys(this.svg, ".node", (current, way) => {
      const next = nearestAhead(this.terms, current, way);
      this.reveal([this.terms[next]]);
      return next;
    });
    const onWheel = (event) => {
      if (this.zoom === 1 && event.deltaY >= 0 && !event.ctrlKey) return; // The page scrolls instead.
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1); // A touchpad's pinch holds Ctrl.
      this.zoomBy(Math.exp(-clamp(pixels, -200, 200) / 400), event);
    };
    this.svg.addEventListener("wheel", onWheel, { passive: false });
    this.listenToPointers();
    this.svg.addEventListener("click", ({ target }) => target === this.svg && choose());
  }

  /** One pointer drags the sheet, and two pinch it. */
  listenToPointers() {
    const pointers = new Map();
    const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    let isDragging = false;
    this.svg.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      isDragging = pointers.size > 0;
      pointers.set(event.pointerId, event);
    });
    addEventListener("pointermove", (event) => {
      const last = pointers.get(event.pointerId);
      if (!last || !(isDragging ||= distance(last, event) > DRAG)) return;
      const other = [...pointers.values()].find((pointer) => pointer !== last);
      pointers.set(event.pointerId, event);
      if (other) return this.zoomBy(distance(other, event) / distance(other, last) || 1, other);
      this.centre.x -= (event.clientX - last.clientX) / this.scale;
      this.centre.y -= (event.clientY - last.clientY) / this.scale;
      this.draw();
    });
    for (const name of ["pointerup", "pointercancel"]) addEventListener(name, (event) => pointers.delete(event.pointerId));
    this.svg.addEventListener("click", (event) => isDragging && event.stopImmediatePropagation(), { capture: true });
  }

  /** Ring the `chosen` terms, and fade all but the `lit` terms and links. With none lit, nothing fades. */
  mark(chosen, lit) {
    const shining = new Set(lit);
    markChosen(this.nodes, (_, place) => chosen.includes(this.terms[place]));
    this.nodes.forEach((node, place) => node.classList.toggle("lit", shining.has(this.terms[place])));
    this.edges.forEach((edge, place) => {
      edge.classList.toggle("lit", shining.has(this.links[place]));
      edge.classList.toggle("chosen", this.links[place].ends.every((end) => chosen.includes(end)));
    });
    this.svg.classList.toggle("focused", shining.size > 0);
  }
}
