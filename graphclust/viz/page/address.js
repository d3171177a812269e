// What the page shows stands in its address, so that the back button and bookmarks work.

const OVERVIEW = { cluster: null, subtopic: null, item: null, query: "", only: "", whole: false };

/** The view that "#3" or "#cluster=3&query=river" names. What is not understood is ignored. */
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1).replace(/^-?\d+$/, "cluster=$&"));
  const number = (name) => (/^-?\d+$/.test(given.get(name)) ? +given.get(name) : null);
  return {
    cluster: number("cluster"),
    subtopic: number("subtopic"),
    item: number("item"),
    query: given.get("query") ?? "",
    only: Object.hasOwn(KINDS, given.get("only")) ? given.get("only") : "",
    whole: given.has("whole"),
  };
}

/** Go to a view. */
function writeAddress(view, typed) {
  const given = Object.entries(view).filter(([name, value]) => value !== OVERVIEW[name]);
  const hash = `#${new URLSearchParams(given)}`.replace(/^#cluster=(-?\d+)$/, "#$1");
  pushAddress(hash, typed);
}
