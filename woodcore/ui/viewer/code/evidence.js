// Beneath the Review page's pictures: the two profiles, the map's test and the image's cues.

import { el } from "./dom.js";

export class Evidence {
  constructor(viewer) {
    this.viewer = viewer;
    [this.profiles, this.tests, this.cues] = ["profiles", "tests", "cues"].map((className) => el("div", { className }));
    const section = (title, ...parts) => el("section", {}, el("h3", {}, title), parts);
    const checks = el(
      "div",
      {},
      section("Can these maps be trusted?", viewer.keyButton("d", "Test them by deletion"), this.tests),
      section("Does it look at hand-lens features?", viewer.keyButton("w", "Weigh the cues"), this.cues),
    );
    this.element = el("div", { className: "evidence" }, section("Hand-lens profiles", this.profiles), checks);
  }

  clear() {
    this.tests.replaceChildren();
    this.cues.replaceChildren();
  }

  showProfiles(comparison) {
    if (!comparison) return this.profiles.replaceChildren();
    const { profiles, rival, label } = comparison;
    if (!profiles.length) return this.profiles.replaceChildren(el("p", {}, "Neither wood has a profile yet. Assess their features on the Annotate page."));
    const row = ({ feature, iawa, help, states, separates, differs }) => {
      const name = el("td", { title: help }, feature, iawa && el("small", {}, ` IAWA ${iawa}`));
      const verdict = separates ? "tells them apart" : differs ? "may help" : "";
      return el("tr", { className: separates ? "separates" : differs ? "differs" : "" }, name, states.map((state) => el("td", {}, state)), el("td", {}, verdict));
    };
    const names = [rival, label].map(({ name }) => el("th", {}, el("i", {}, name ?? "No name")));
    this.profiles.replaceChildren(el("table", {}, el("tr", {}, el("th", {}, "Feature"), names, el("th")), profiles.map(row)));
  }

  async test(questions) {
    const lines = questions.map(() => el("p"));
    this.tests.replaceChildren(...lines);
    for (const [at, question] of questions.entries()) {
      await this.#fill(lines[at], "test", question, ({ better, sentence }) => {
        lines[at].className = better ? "" : "failing";
        return [el("i", {}, question.taxon), `: ${sentence}`];
      });
    }
  }

  async weigh(question) {
    const place = el("div");
    this.cues.replaceChildren(place);
    await this.viewer.outbox.flush();
    await this.#fill(place, "cues", question, ({ answer, lines }) =>
      lines.length
        ? [el("p", {}, "For the model’s answer, ", el("i", {}, answer), "."), ...lines.map((line) => el("p", {}, line))]
        : ["No vessels were found, and no region is drawn. Draw some on the Annotate page."],
    );
  }

  async #fill(place, name, question, content) {
    if (!place.isConnected) return;
    place.textContent = "Working";
    try {
      const answer = await this.viewer.server.awaitAnswer(name, question, (words) => (place.textContent = words), () => place.isConnected);
      if (answer) place.replaceChildren(...content(answer));
    } catch (error) {
      place.textContent = error.message;
    }
  }
}
