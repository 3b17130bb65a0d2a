// The viewer of the Review page: its layout, and what each key does.

import { Anatomy, pathOf } from "./anatomy.js";
import { el, fileName } from "./dom.js";
import { Evidence } from "./evidence.js";
import { Heat } from "./heat.js";
import { CAUSE_KEYS, keyList, REVIEWING } from "./keys.js";
import { link, Pane, ReferencePane } from "./panes.js";
import { corners } from "./regions.js";
import { Workbench } from "./workbench.js";

export default class Reviewer extends Workbench {
  constructor(data) {
    super(data);
    this.look = { palette: data.palette, opacity: data.opacity, threshold: data.threshold };
    [this.method, this.contrast] = [data.methods[0], false];
    this.image = new Pane(this.server, "image");
    this.maps = ["rival-map", "label-map"].map((name) => new Pane(this.server, name));
    this.nearest = new ReferencePane(this.server, "reference");
    this.references = [0, 1].map(() => new ReferencePane(this.server, "reference"));
    this.own = [this.image, ...this.maps];
    this.panes = [...this.own, this.nearest, ...this.references];
    this.stages = this.panes.map((pane) => pane.stage);
    link(this.stages);
    for (const pane of this.maps) pane.stage.painters.push((context) => pane.heat?.paint(context, pane.stage, this.look));
    for (const { stage } of this.own) stage.painters.push((context) => this.#paintRegions(context, stage));
    this.anatomy = new Anatomy(this, this.stages.slice(0, 3));
    this.evidence = new Evidence(this);
    this.keys = keyList(CAUSE_KEYS, data.causes, REVIEWING);
    this.actions = this.#actions();
    this.#layOut();
  }

  go(wanted) {
    const index = Math.max(0, Math.min(wanted, this.queue.length));
    this.reach(index, (item, picture, instead) => {
      const fresh = item !== this.item;
      Object.assign(this, { index, item });
      if (fresh) this.#forgetMaps();
      for (const { stage } of this.own) stage.setScale(item?.um_per_px);
      for (const { stage } of this.own) stage.show(item, picture, instead);
      this.ended.textContent = item ? "" : `${instead} “Why it fails” adds up the findings.`;
      this.anatomy.load();
      if (fresh) this.#compare(picture);
      this.draw();
    });
  }

  draw() {
    const { item, anatomy } = this;
    if (!this.queue) return;
    for (const [key, cause] of Object.entries(CAUSE_KEYS)) this.buttons[key].ariaPressed = item?.finding === cause;
    Object.assign(this.buttons.x, { ariaPressed: this.#contrasts, disabled: !this.method.cam });
    this.buttons.h.ariaPressed = anatomy.shown;
    this.board.classList.toggle("measuring", anatomy.shown);
    this.board.hidden = this.evidence.element.hidden = !item;
    if (item) {
      const renamed = item.taxon !== item.reviewed && `now ${item.taxon}`;
      const standing = (item.excluded && "excluded") || (item.flagged && "flagged");
      const about = [item.accession, fileName(item.file), renamed, standing, this.comparison?.learnt && "the model learnt from it"];
      this.image.name("Labelled ", item.reviewed ?? "with no name", about.filter(Boolean).join(" · "));
    }
    this.drawStatus(`reviewed · ${this.data.title}`);
  }

  get #contrasts() {
    return this.contrast && Boolean(this.method.cam);
  }

  #actions() {
    const { stage } = this.image;
    const onImage = (action) => () => this.item && action();
    const zoom = (factor) => onImage(() => stage.zoomTo(stage.zoom * factor));
    const causes = Object.entries(CAUSE_KEYS).map(([key, cause]) => [key, onImage(() => this.#record(cause))]);
    return {
      ...Object.fromEntries(causes),
      c: onImage(() => this.#record(null)),
      ArrowRight: () => this.go(this.index + 1),
      ArrowLeft: () => this.go(this.index - 1),
      u: () => {
        this.recorded.textContent = "";
        this.go(this.edits.undo() ?? this.index);
      },
      x: () => {
        this.contrast = !this.contrast;
        this.#changeMaps();
      },
      h: onImage(() => this.anatomy.toggle()),
      d: onImage(() => this.comparison && this.evidence.test(this.#questions(this.item, this.comparison).filter(Boolean))),
      w: onImage(() => this.evidence.weigh({ image: this.item.hash, method: this.method.name })),
      Escape: () => this.anatomy.use(null),
      "+": zoom(1.5),
      "=": zoom(1.5),
      "-": zoom(1 / 1.5),
      0: onImage(() => stage.fit()),
      "?": () => this.keys.showModal(),
    };
  }

  #record(cause) {
    const { item, data } = this;
    this.edits.review(item, data.run, cause, this.index);
    const flag = cause !== "label" ? "" : item.taxon === item.reviewed ? " Its specimen is flagged for a curator." : " Its specimen already has another name.";
    this.recorded.textContent = cause ? `${fileName(item.file)}: ${data.causes[cause]}.${flag}` : "";
    if (cause) this.go(this.index + 1);
  }

  // Null for a wood that the model has not learnt.
  #questions(item, { rival, label }) {
    const ask = (own, other) => {
      const against = this.#contrasts && other.chance ? other.name : null;
      return own.chance && { image: item.hash, method: this.method.name, taxon: own.name, against };
    };
    return [ask(rival, label), ask(label, rival)];
  }

  #forgetMaps() {
    this.turn = {};
    for (const pane of this.maps) {
      pane.heat = null;
      delete pane.element.dataset.map;
      pane.stage.draw();
    }
    this.evidence.clear();
  }

  #changeMaps() {
    this.draw();
    if (!this.comparison) return;
    this.#forgetMaps();
    this.#fetchMaps();
  }

  // Undefined once the person has moved on, or where it fails.
  async #ask(name, question, say) {
    const { turn } = this;
    const wanted = () => turn === this.turn && !this.listening.signal.aborted;
    return this.server.awaitAnswer(name, question, say, wanted).catch((error) => void (wanted() && say(error.message)));
  }

  async #comparisonOf(item, say) {
    return (item.comparison ??= await this.#ask("comparison", { image: item.hash }, say));
  }

  async #compare(picture) {
    this.comparison = null;
    this.evidence.showProfiles(null);
    for (const pane of this.maps) pane.name("Heat map");
    for (const pane of [this.nearest, ...this.references]) pane.offer("References");
    if (!picture) return;
    const { item } = this;
    const comparison = await this.#comparisonOf(item, (words) => this.maps.forEach((pane) => pane.say(words)));
    if (!comparison || item !== this.item) return;
    this.comparison = comparison;
    this.nearest.offer("Nearest training images", "", comparison.nearest);
    [comparison.rival, comparison.label].forEach(({ name, archetypes, references }, side) => {
      const role = archetypes ? "Archetypes of " : "Nearest ";
      this.references[side].offer(name ? role : "References", name, references, "There is no image to compare it with.");
    });
    this.evidence.showProfiles(comparison);
    this.draw();
    this.#fetchMaps();
  }

  async #fetchMaps() {
    const { turn, comparison, method } = this;
    const [sides, questions] = [[comparison.rival, comparison.label], this.#questions(this.item, comparison)];
    const roles = [comparison.rival.leads ? "Predicted: " : "Look-alike: ", "Label: "];
    sides.forEach(({ name, chance }, side) => this.maps[side].name(roles[side], name ?? "none", chance ? "Working" : "The model has not learnt this wood."));
    for (const [side, question] of questions.entries()) {
      const pane = this.maps[side];
      const map = question && (await this.#ask("map", question, (words) => pane.say(words)));
      if (turn !== this.turn) return;
      if (!map) continue;
      pane.heat = new Heat(map);
      const meaning = !method.cam ? "Attention is the same for every wood." : question.against ? `Why not ${question.against}.` : "";
      pane.say([`Probability ${sides[side].chance}.`, meaning, ...map.remarks].join(" "));
      pane.element.dataset.map = `${method.name}${question.against ? " contrast" : ""}`;
      pane.stage.draw();
    }
    this.#prepareNext();
  }

  // The server keeps what it has worked out, so the next image's maps are then there at once.
  async #prepareNext() {
    const [{ turn }, next, quietly] = [this, this.queue.items.get(this.index + 1), () => {}];
    const comparison = next && (await this.#comparisonOf(next, quietly));
    for (const question of comparison ? this.#questions(next, comparison) : []) {
      if (question && turn === this.turn) await this.#ask("map", question, quietly);
    }
  }

  #paintRegions(context, stage) {
    for (const region of Object.values(stage.item.regions)) {
      const isArtifact = this.data.labels.Artifacts.includes(region.label);
      stage.stroke(context, pathOf([corners(region)]), isArtifact ? "#FFB000" : "#56B4E9", isArtifact);
      if (stage === this.image.stage) stage.write(context, region.label, corners(region)[0]);
    }
  }

  #layOut() {
    const press = this.keyButton.bind(this);
    const methods = el("select", { label: "Kind of map" }, this.data.methods.map(({ title }) => el("option", {}, title)));
    methods.onchange = () => {
      this.method = this.data.methods[methods.selectedIndex];
      this.focus();
      this.#changeMaps();
    };
    const slider = (label, name) => {
      const input = el("input", { type: "range", min: 0, max: 1, step: 0.02, value: this.look[name], label, onpointerup: () => this.focus() });
      input.oninput = () => {
        this.look[name] = input.valueAsNumber;
        for (const { stage } of this.maps) stage.draw();
      };
      return el("label", {}, label, input);
    };
    const legend = el("span", { className: "legend", title: "Yellow speaks most for the wood" }, "less heat", el("span", {}, "more"));
    legend.style.background = `linear-gradient(to right, ${[0, 64, 128, 192, 255].map((at) => `rgb(${this.data.palette[at]})`)})`;
    const mapping = [methods, press("x", "Contrast"), slider("Opacity", "opacity"), slider("Threshold", "threshold")];
    const causes = Object.entries(CAUSE_KEYS).map(([key, cause]) => press(key, this.data.causes[cause]));
    this.board = el("div", { className: "board" }, this.panes.map((pane) => pane.element), this.anatomy.element);
    [this.recorded, this.ended] = [el("p", { className: "recorded", role: "status" }), el("p", { className: "ended" })];
    this.element = el(
      "div",
      { className: "viewer", tabIndex: -1 },
      el("div", { className: "row" }, this.moveButtons(), el("i"), mapping, el("i"), press("h", "Vessels")),
      this.problems,
      this.trouble,
      this.board,
      this.ended,
      el("div", { className: "row marks causes" }, causes),
      this.status,
      el("div", { className: "row footing" }, this.recorded, el("i"), legend, press("0", "Fit"), press("?", "Keys")),
      this.evidence.element,
      this.keys,
    );
  }
}
