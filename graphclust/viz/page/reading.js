// A text to read: a short excerpt that unfolds, with its matches marked and its languages coloured.

const EXCERPT = 240; // characters
const LEAD_IN = 40; // of those, before the first match

/** The text's element, and the button that unfolds it. `spans` hold a start, a stop and a cluster. */
function readable(text, needles, { spans = [], fromMatch = false } = {}) {
  const marks = matchesIn(text, needles);
  const [start, stop] = excerptOf(text, fromMatch ? (marks[0]?.[0] ?? 0) : 0);
  const body = element("div", { class: "text", dir: "auto" });
  const button = link(() => show(!body.classList.contains("whole")));
  function show(whole) {
    const [from, to] = whole ? [0, text.length] : [start, stop];
    const flowing = whole ? text : text.replace(/\n\n?/g, (breaks) => (breaks.length > 1 ? " \n" : " "));
    const pieces = [from ? "…" : "", decorated(flowing, from, to, marks, spans), to < text.length ? "…" : ""];
    body.replaceChildren(element("span", {}, text ? pieces : "(empty)"));
    body.classList.toggle("whole", whole);
    button.setAttribute("aria-expanded", whole);
    button.textContent = whole ? "Fold" : "Read all";
    if (button.isConnected) (whole && fromMatch ? body.querySelector("mark") : button)?.scrollIntoView({ block: "nearest" });
  }
  const isShort = stop - start === text.length;
  show(isShort);
  return [body, isShort ? null : button];
}

/** Where an excerpt that shows the place `at` starts and stops: at spaces if there are any near. */
function excerptOf(text, at) {
  if (text.length <= 1.25 * EXCERPT) return [0, text.length];
  const boundary = (place) => {
    const space = text.slice(place, place + LEAD_IN / 2).search(/\s/);
    return place + (space >= 0 ? space : /[\udc00-\udfff]/.test(text[place] ?? ""));
  };
  const start = at < EXCERPT / 2 ? 0 : boundary(at - LEAD_IN);
  return [start, Math.min(boundary(start + EXCERPT), text.length)];
}

/** The part of a text from `start` to `stop`, as strings and elements. */
function decorated(text, start, stop, marks, spans = []) {
  const marked = (from, to) =>
    wrapped(from, to, marks, (a, b) => text.slice(a, b), (a, b) => element("mark", {}, text.slice(a, b)));
  const colored = (from, to, cluster) =>
    element("span", { class: `span ${colorClass(cluster)}`, title: cluster.number < 0 ? "no known language" : `${cluster.label}: ${nameOf(cluster)}` }, marked(from, to));
  return wrapped(start, stop, spans, marked, colored);
}

/** Go from `start` to `stop`, with `inside` for the parts that `ranges` cover, and `outside` for the rest. */
function wrapped(start, stop, ranges, outside, inside) {
  const pieces = [];
  for (const [first, last, value] of ranges) {
    const [from, to] = [Math.max(first, start), Math.min(last, stop)];
    if (from >= to) continue;
    pieces.push(outside(start, from), inside(from, to, value));
    start = to;
  }
  return [...pieces, outside(start, stop)];
}
