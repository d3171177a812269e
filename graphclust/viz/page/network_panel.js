// Beside a network of terms: its clusters, what a search found, or the sentences behind a term or a link.

const SENTENCES_SHOWN = 20; // before "Show more"

class NetworkPanel {
  constructor(network, go, choose) {
    Object.assign(this, { network, go, choose, root: byId("panel") });
  }

  fill(heading, ...content) {
    const hadFocus = this.root.contains(document.activeElement);
    this.root.replaceChildren(...element("div", {}, element("h2", {}, heading), content).childNodes);
    this.root.scrollTop = 0;
    if (hadFocus) this.root.focus({ preventScroll: true });
    byId("status").textContent = this.root.firstChild.textContent;
  }

  showOverview() {
    const rows = this.network.clusters.map((terms, number) => element("li", {}, this.badge(number), this.chips(terms)));
    const hint = quiet("Choose a term or a link to read the sentences behind it. Scroll or pinch to zoom, and drag to move.");
    this.fill("Terms", hint, section("clusters", "Clusters", element("ol", {}, rows)));
  }

  showCluster(number) {
    const terms = this.network.clusters[number];
    this.fill(`Cluster ${number}`, this.home(), section("terms", counted(terms.length, "term"), this.chips(terms, true)));
  }

  showTerm(term) {
    const { overlay, measure } = this.network;
    const facts = [counted(term.frequency, "use"), `betweenness ${briefly(term.betweenness)}`];
    if (term.mean != null) facts.push(`mean ${overlay.name} ${plainly(term.mean)}`);
    if (term.group != null) facts.push(`typical of ${term.group}`);
    const links = term.links.map((link) => {
      const other = link.ends.find((end) => end !== term);
      return this.chip(other, link.weight, () => this.choose(term, other));
    });
    this.fill(
      [this.badge(term.cluster), isolated(term.term)],
      quiet(facts.join(" · ")),
      this.home(),
      section("links", `Links, by ${measure}`, element("div", { class: "chips" }, links)),
      this.examples(term, [term], "use"),
    );
  }

  showLink(link, ends) {
    const { unit, reach, measure } = this.network;
    const [first, second] = ends.map((end) => element("button", { dir: "auto", onclick: () => this.choose(end) }, end.term));
    const together = `${reach ? `Within ${counted(reach, "term")}` : "Together"} in ${counted(link.total, unit)}`;
    this.fill([first, " – ", second], quiet(`${together} · ${measure} ${link.weight}`), this.home(), this.examples(link, ends, unit));
  }

  showResults(query, { terms, sentences, needles }) {
    const found = sentences.map((sentence) => [sentence]);
    const { excerpt } = this.network;
    const where = `The search covers the ${counted(this.network.sentences.length, excerpt)} on this page, all of which hold a term.`;
    this.fill(
      isolated(`“${query}”`),
      quiet(`${counted(terms.length, "term")} and ${counted(found.length, excerpt)}. ${where}`),
      this.home(),
      section("terms", "Terms", terms.length ? this.chips(terms, true) : null),
      section("sentences", plural(excerpt), this.sentenceList(found, [], needles)),
    );
  }

  /** The sentences of a term or a link. If the page holds only some of its `noun`s, it says so. */
  examples(subject, marked, noun) {
    const { most, excerpt } = this.network;
    const examples = this.network.examplesOf(subject);
    const sample = `To stay small, this page holds ${figure(most)} of the ${counted(subject.total, noun)}, spread evenly over the corpus.`;
    const title = counted(examples.length, noun === "use" ? excerpt : noun);
    return section("sentences", title, [subject.total > most ? quiet(sample) : null, this.sentenceList(examples, marked, [])]);
  }

  /** Each example is one sentence, or two from the same unit. */
  sentenceList(examples, marked, needles) {
    const render = (sentences) => {
      const texts = sentences.map((sentence, i) => [i ? " […] " : null, this.sentence(sentence, marked, needles)]);
      return [element("p", { class: "text sentence", dir: "auto" }, texts), quiet(isolated(sentences[0].source))];
    };
    return listOf(examples, render, SENTENCES_SHOWN, { class: "members" });
  }

  /** The `marked` terms and the search's matches are highlighted. Any other term leads to its own sentences. */
  sentence({ pieces, text }, marked, needles) {
    const matches = matchesIn(text, needles);
    let end = 0;
    return pieces.map(({ text: piece, term }) => {
      const start = end;
      const parts = [];
      let at = start;
      end += piece.length;
      for (const match of matches) {
        const [from, to] = [Math.max(match[0], at), Math.min(match[1], end)];
        if (from < to) parts.push(text.slice(at, from), element("mark", {}, text.slice(from, (at = to))));
      }
      parts.push(text.slice(at, end));
      if (!term) return parts;
      const onclick = () => getSelection().isCollapsed && this.choose(term);
      return marked.includes(term) ? element("mark", {}, parts) : element("span", { class: "term", onclick }, parts);
    });
  }

  chips(terms, withFrequency = false) {
    const chip = (term) => this.chip(term, withFrequency ? figure(term.frequency) : null, () => this.choose(term));
    return element("div", { class: "chips" }, terms.map(chip));
  }

  chip({ term, color }, note, onclick) {
    const content = [isolated(term), note === null ? null : element("span", { class: "quiet" }, note)];
    return element("button", { class: "chip dot", style: `--color: ${color}`, onclick }, content);
  }

  /** Under an overlay the colours are not the clusters'. */
  badge(number) {
    const color = colorClass({ number: this.network.overlay ? -1 : number, hue: number });
    const attributes = { class: `badge ${color}`, "aria-label": `Cluster ${number}`, onclick: () => this.go({ cluster: number }) };
    return element("button", attributes, number);
  }

  home() {
    return element("p", { id: "home" }, link(() => this.go({}), "All terms"));
  }
}
