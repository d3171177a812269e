// Small builders that the map, the list and the panel share. Users' text only ever becomes text nodes.

const SHOWN = { texts: 3, names: 30, hits: 15, clusters: 5, rows: 50 }; // before "Show more"

/** An element with attributes and children. An "on..." attribute is a listener, and null is left out. */
function element(tag, attributes = {}, ...children) {
  const isDrawing = ["g", "circle", "text", "title"].includes(tag);
  const node = isDrawing
    ? document.createElementNS(document.getElementById("map").namespaceURI, tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child !== null));
  return node;
}

const byId = (id) => document.getElementById(id);
const figure = (number) => number.toLocaleString("en");
const percent = (share) => (share > 0 && share < 0.001 ? "under 0.1%" : `${+(100 * share).toFixed(1)}%`);
const plural = (noun) => noun + (noun.endsWith("s") ? "es" : "s");
const counted = (count, noun) => `${figure(count)} ${count === 1 ? noun : plural(noun)}`;
const capitalized = (text) => text[0].toUpperCase() + text.slice(1);
const strengthText = (strength) =>
  strength.toLocaleString("en", { minimumSignificantDigits: 2, maximumSignificantDigits: 2 });
const barStyle = (share) => `--share: ${100 * share}%`;

function colorClass(cluster) {
  return `color-${cluster.number < 0 ? "none" : (cluster.hue ?? cluster.number) % document.body.dataset.colors}`;
}

/** A cluster's first terms. */
function nameOf(cluster, count = 3) {
  if (cluster.number < 0) return "unassigned";
  if (cluster.name) return cluster.name;
  return cluster.terms.slice(0, count).map(([word]) => word).join(" · ") || "no terms";
}

function badge(cluster) {
  return element("span", { class: `badge ${colorClass(cluster)}` }, cluster.number < 0 ? "–" : cluster.number);
}

/** Fill `list` with `step` of `items` at a time. Returns the button that adds more, hidden once all are in. */
function paged(list, items, render, step) {
  let shown = 0;
  const button = element("button", { class: "more", onclick: () => add(4 * step) });
  function add(count) {
    list.append(...items.slice(shown, shown + count).map(render));
    shown += count;
    button.hidden = shown >= items.length;
    button.textContent = `Show more (${figure(items.length - shown)} left)`;
  }
  add(step);
  return button;
}

/** Let the arrow keys move among a group's controls. `neighbor` gives the next one from a place and a way. */
function arrowKeys(group, selector, neighbor) {
  group.addEventListener("keydown", (event) => {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    const controls = [...group.querySelectorAll(selector)];
    const current = controls.indexOf(event.target);
    if (!way || current < 0 || event.altKey || event.metaKey) return;
    event.preventDefault();
    controls[neighbor(current, way)]?.focus();
  });
}

/** Mark the chosen control of a group. It becomes the group's tab stop, or else the first one does. */
function markChosen(controls, chosen) {
  const stop = controls.includes(chosen) ? chosen : controls[0];
  for (const control of controls) {
    control.setAttribute("aria-pressed", control === chosen);
    control.tabIndex = control === stop ? 0 : -1;
  }
}
