// The Review page's pictures, whose zoom and pan are linked.

import { button, el, fileName } from "./dom.js";
import { Stage } from "./stage.js";

export class Pane {
  constructor(server, name) {
    this.stage = new Stage(server);
    [this.heading, this.caption, this.choices] = [el("h3"), el("p"), el("span", { className: "choices" })];
    const header = el("header", {}, el("div", {}, this.heading, this.caption), this.choices);
    this.element = el("figure", { className: `pane ${name}` }, header, this.stage.element);
    const { canvas } = this.stage;
    canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
    canvas.onpointermove = (event) => {
      if (canvas.hasPointerCapture(event.pointerId) && this.stage.picture) this.stage.pan(event.movementX, event.movementY);
    };
  }

  name(role, taxon, caption = "") {
    this.heading.replaceChildren(role, el("i", {}, taxon ?? ""));
    this.heading.title = this.heading.textContent;
    this.say(caption);
  }

  say(caption) {
    this.caption.textContent = this.caption.title = caption;
  }
}

// One of a few reference images at a time.
export class ReferencePane extends Pane {
  offer(role, taxon, images = [], instead = "") {
    this.name(role, taxon);
    this.images = images;
    const choices = images.length > 1 ? images : [];
    this.choices.replaceChildren(...choices.map((image, at) => button(String(at + 1), () => this.#choose(at))));
    this.chosen = null;
    this.stage.show(undefined, undefined, images.length ? "" : instead);
    if (images.length) this.#choose(0);
  }

  async #choose(at) {
    const image = (this.chosen = this.images[at]);
    [...this.choices.children].forEach((choice, place) => (choice.ariaPressed = place === at));
    const picture = await this.stage.server.bitmap(image, "screen").catch(() => null);
    if (image !== this.chosen) return;
    this.say(`${image.taxon} · ${image.accession ?? fileName(image.file)}`);
    this.stage.setScale(image.um_per_px);
    this.stage.show(image, picture, picture ? "" : "This image is missing or damaged.");
  }
}

// The first stage leads whenever another is given a new picture or size.
export function link(stages) {
  const [first] = stages;
  const lead = (leader) => stages.forEach((stage) => stage !== leader && stage.follow(leader));
  for (const stage of stages) {
    stage.onview = () => lead(stage);
    stage.onfit = () => (stage === first ? lead(first) : stage.follow(first));
  }
}
