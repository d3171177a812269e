// Members, each with the reasons why it is where it is.

class MemberViews {
  /** `go` changes the view. */
  constructor(report, go) {
    Object.assign(this, { report, go });
  }

  /** Texts as rows, or words as chips. With `found` from the search, each row also names its cluster. */
  list(members, needles, found = null) {
    if (this.report.hasTexts || found) {
      const row = (member) => (this.report.hasTexts ? this.text(member, needles, found) : this.word(member, needles));
      return listOf(members, row, found ? SHOWN.hits : SHOWN.texts, { class: "members" });
    }
    const isLeftward = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;
    const dir = 2 * members.filter((member) => isLeftward.test(member.id)).length > members.length ? "rtl" : "ltr";
    return listOf(members, (member) => this.chip(member), SHOWN.names, { class: "chips", dir });
  }

  chip(member, content = member.id) {
    const kinds = ["doubtful", "shared"].filter((kind) => KINDS[kind].has(member));
    const attributes = { class: ["chip", ...kinds].join(" "), title: kinds.map((kind) => KINDS[kind].title).join(", ") };
    return element("button", { ...attributes, dir: "auto", onclick: () => this.go({ item: member.place }) }, content);
  }

  word(member, needles, note = "") {
    const name = decorated(member.id, 0, member.id.length, matchesIn(member.id, needles));
    return [this.chip(member, name), this.linkTo(member.cluster, 0, note)];
  }

  text(member, needles, found) {
    const letters = member.spans?.length ? [...member.text] : []; // Spans count code points.
    const unit = (place) => letters.slice(0, place).join("").length;
    const spans = (member.spans ?? []).map(([start, stop, place]) => [unit(start), unit(stop), this.report.clusterAt(place)]);
    const languages = [...new Set(spans.map(([, , cluster]) => cluster))].filter((cluster) => cluster.number >= 0);
    return [
      element("p", { class: "about quiet" }, isolated(member.id), element("span", {}, this.sureness(member))),
      readable(member.text, needles, { spans, fromMatch: Boolean(found) }),
      found?.hidden.has(member) ? quiet("The match lies in the end of this text, which did not fit the page.") : null,
      element(
        "dl",
        { class: "why quiet" },
        found ? this.fact(capitalized(this.report.cluster), this.linkTo(member.cluster)) : null,
        languages.length ? this.fact("Spans", languages.map((cluster) => this.linkTo(cluster))) : null,
        this.facts(member),
      ),
    ];
  }

  /** A word or a node on its own. */
  details(member) {
    const { members, total, measure } = this.report;
    const neighbor = ([place, weight]) => this.word(members[place], [], briefly(weight));
    const title = `Strongest neighbours${members.length < total ? " in this page" : ""}, with their weights`;
    return [
      element("h2", {}, isolated(member.id)),
      element("p", { id: "home" }, this.linkTo(member.cluster)),
      quiet(this.sureness(member), member.cluster.number < 0 || member.confidence >= 0 ? "" : `. ${measure.meaning}`),
      element("dl", { class: "why" }, this.facts(member)),
      section("neighbors", title, listOf(member.neighbors ?? [], neighbor, SHOWN.hits, { class: "members" })),
    ];
  }

  sureness(member) {
    const doubt = KINDS.doubtful.has(member) ? [element("span", { class: "doubt" }, "doubtful"), " "] : null;
    if (member.confidence >= 0) return [doubt, `confidence ${member.confidence.toFixed(2)}`];
    return [doubt, member.cluster.number < 0 ? "" : `${this.report.measure.name} ${briefly(member.strength)}`];
  }

  facts(member) {
    const { report } = this;
    const words = (list) => element("span", { dir: "auto" }, list.map((word, i) => [i ? " · " : "", isolated(word)]));
    const second = report.clusterAt(member.second);
    const chance = member.secondShare === 0 ? "under 1%" : member.secondShare && percent(member.secondShare);
    const also = (member.also ?? []).filter(([place]) => ![undefined, member.cluster].includes(report.clusterAt(place)));
    const subtopic = member.cluster.subtopics.find(({ number }) => number === member.subtopic);
    return [
      ...(member.facts ?? []).map(([title, ...list]) => this.fact(title, words(list))),
      subtopic && member.cluster.subtopics.length > 1 && this.fact("Subtopic", words(subtopic.terms.slice(0, 3))),
      second &&
        second !== member.cluster &&
        this.fact(member.cluster.number < 0 ? "Closest" : "Second choice", this.linkTo(second, 0, chance)),
      also.length && this.fact("Also in", also.map(([place, share]) => this.linkTo(report.clusterAt(place), share, percent(share)))),
      member.copyOf && this.fact("Near-copy of", link(() => this.go({ query: member.copyOf }, true), isolated(member.copyOf))),
    ].filter(Boolean);
  }

  fact(title, content) {
    return [element("dt", {}, title), element("dd", {}, content)];
  }

  linkTo(cluster, share, note) {
    return clusterLink(cluster, () => this.go({ cluster: cluster.number }), share, note);
  }
}
