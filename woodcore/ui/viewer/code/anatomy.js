// The vessels and rays that were found, as a layer that an anatomist corrects.

import { newId } from "./ids.js";
import { button, el } from "./dom.js";

const CORNERS = 24;
const SMALLEST_DRAG_PX = 3;
const TOOLS = {
  Vessels: "Click a false outline to remove it. Drag across a vessel, from wall to wall, to outline it.",
  "Ray direction": "Drag along a ray.",
  "Ray spacing": "Drag across the rays, then type how many the line crosses.",
};

export class Anatomy {
  // It is drawn on all the stages, and corrected on the first.
  constructor(viewer, stages) {
    Object.assign(this, { viewer, stages, stage: stages[0], shown: false, tool: null });
    for (const stage of stages) stage.painters.push((context) => this.#paint(context, stage));
    this.cover = el("div", { className: "cover", hidden: true, onpointerdown: (event) => this.#down(event) });
    this.stage.element.append(this.cover);
    this.#layOut();
  }

  toggle() {
    this.shown = !this.shown;
    this.use(null);
    this.load();
    this.viewer.draw();
  }

  use(tool) {
    Object.assign(this, { tool, line: null });
    this.#draw();
  }

  // The server works out the figures, so what is unsent goes first.
  async load() {
    const { item, outbox, server } = this.viewer;
    const turn = (this.turn = {});
    if (item !== this.item) Object.assign(this, { item, layer: null, line: null, failure: null });
    this.#draw();
    if (!this.shown || !item) return;
    await outbox.flush();
    const outcome = await server.ask("layer", { image: item.hash }).then(
      (layer) => ({ layer, failure: null }),
      (error) => ({ layer: null, failure: error.message }),
    );
    if (turn !== this.turn) return;
    Object.assign(this, outcome);
    this.#draw();
  }

  #correct(key, value) {
    this.viewer.edits.layer(this.item, key, value, this.layer.seen, this.viewer.index);
    this.line = null;
    this.load();
  }

  #down(event) {
    if (event.button || !this.layer) return;
    const at = (pointer) => this.stage.toImage(this.stage.pointOf(pointer));
    this.line = [at(event), at(event)];
    this.cover.setPointerCapture(event.pointerId);
    this.cover.onpointermove = (moved) => {
      this.line &&= [this.line[0], at(moved)];
      this.stage.draw();
    };
    this.cover.onpointerup = () => {
      this.cover.onpointermove = this.cover.onpointerup = null;
      if (this.line) this.#finishLine();
    };
  }

  #finishLine() {
    const { length, angle } = measured(this.line);
    if (length * this.stage.zoom < SMALLEST_DRAG_PX) {
      if (this.tool === "Vessels") this.#removeAt(this.line[0]);
      this.line = null;
    } else if (this.tool === "Vessels") this.#correct(newId(), { outline: circleAcross(this.line) });
    else if (this.tool === "Ray direction") this.#correct("ray angle", angle);
    this.#draw();
    if (this.line) this.count.focus();
  }

  #removeAt(point) {
    const context = document.createElement("canvas").getContext("2d");
    const holds = (outline) => context.isPointInPath(pathOf([outline]), ...point);
    const [key] = Object.entries(this.layer.drawn).find(([, outline]) => holds(outline)) ?? [];
    if (key) this.#correct(key, null);
    else if (this.layer.found.some(holds)) this.#correct(newId(), { not_at: point });
  }

  // The line need not be square to the rays. Without their direction, it is taken to be.
  #countRays(count) {
    const { length, angle } = measured(this.line);
    const rays = this.layer.ray_angle ?? (angle > 0 ? angle - 90 : angle + 90);
    if (this.layer.ray_angle === null) this.#correct("ray angle", rays);
    this.#correct("ray spacing", (length * Math.abs(Math.sin(((angle - rays) * Math.PI) / 180))) / count);
  }

  #paint(context, stage) {
    if (!this.shown || !this.layer || stage.item !== this.item) return;
    stage.stroke(context, pathOf(this.layer.found), "#7FF0FF");
    stage.stroke(context, pathOf(Object.values(this.layer.drawn)), "#FFFFFF");
    if (stage !== this.stage) return;
    if (this.layer.ray_angle !== null) stage.stroke(context, pathOf(this.#comb()), "#FFE14D");
    if (this.line) stage.stroke(context, pathOf([this.tool === "Vessels" ? circleAcross(this.line) : this.line]), "#FFFFFF");
  }

  // A few strokes in the middle, with the rays' direction and mean spacing.
  #comb() {
    const { width, height } = this.item;
    const { ray_angle: angle, ray_spacing: spacing } = this.layer;
    const [sin, cos, reach] = [Math.sin((angle * Math.PI) / 180), Math.cos((angle * Math.PI) / 180), Math.min(width, height) / 8];
    const at = (across, along) => [width / 2 + across * cos + along * sin, height / 2 + across * sin - along * cos];
    return (spacing ? [-2, -1, 0, 1, 2] : [0]).map((step) => [at(step * spacing, -reach), at(step * spacing, reach)]);
  }

  #draw() {
    const { layer, tool } = this;
    const wasHidden = this.element.hidden;
    this.element.hidden = !this.shown || !this.item;
    this.cover.hidden = this.element.hidden || !tool;
    if (wasHidden && this.element.hidden) return;
    const lines = layer?.lines.flatMap(([label, words]) => [el("dt", {}, label), el("dd", {}, words)]);
    this.figures.replaceChildren(...(lines ?? [el("dd", {}, this.failure ?? "Measuring")]));
    for (const [name, own] of Object.entries(this.tools)) own.ariaPressed = name === tool;
    this.hint.textContent = TOOLS[tool] ?? "";
    this.counting.hidden = tool !== "Ray spacing" || !this.line;
    [this.all.hidden, this.none.hidden] = [tool !== "Vessels", !tool];
    this.all.ariaPressed = layer?.verdict === true;
    this.none.ariaPressed = Boolean(layer) && (tool === "Vessels" ? layer.verdict === false : layer.rays_ruled_out);
    for (const stage of this.stages) stage.draw();
  }

  #layOut() {
    const choose = (name) => [name, button(name, () => this.use(this.tool === name ? null : name))];
    this.tools = Object.fromEntries(Object.keys(TOOLS).map(choose));
    const verdict = (text, key, value) => {
      const own = button(text, () => this.layer && this.#correct(key(), own.ariaPressed === "true" ? null : value));
      return own;
    };
    this.all = verdict("All are outlined", () => "vessels", true);
    this.none = verdict("Cannot be measured", () => (this.tool === "Vessels" ? "vessels" : "ray angle"), false);
    this.count = el("input", { type: "number", min: 1, step: 1, required: true, label: "Rays crossed", placeholder: "Rays crossed" });
    this.counting = el("form", {}, this.count, el("button", {}, "Set the spacing"));
    this.counting.onsubmit = (event) => {
      event.preventDefault();
      this.#countRays(this.count.valueAsNumber);
      this.viewer.focus();
    };
    [this.figures, this.hint] = [el("dl"), el("p")];
    const rows = [el("div", { className: "row" }, "Correct", Object.values(this.tools)), this.hint, this.counting, el("div", { className: "row" }, this.all, this.none)];
    this.element = el("section", { className: "anatomy", hidden: true }, el("h3", {}, "Vessels and rays"), this.figures, rows);
  }
}

export function pathOf(outlines) {
  return new Path2D(outlines.map((points) => `M${points.join("L")}Z`).join(""));
}

// The angle is clockwise from the vertical, from -90 to 90 degrees.
function measured([[x1, y1], [x2, y2]]) {
  return { length: Math.hypot(x2 - x1, y2 - y1), angle: (Math.atan((x2 - x1) / (y1 - y2)) * 180) / Math.PI };
}

function circleAcross([[x1, y1], [x2, y2]]) {
  const radius = Math.hypot(x2 - x1, y2 - y1) / 2;
  const turns = Array.from({ length: CORNERS }, (_, corner) => (2 * Math.PI * corner) / CORNERS);
  return turns.map((turn) => [(x1 + x2) / 2 + radius * Math.cos(turn), (y1 + y2) / 2 + radius * Math.sin(turn)]);
}
