// Drawing, moving and reshaping regions, and the ruler, on a layer over the stage.

import { newId } from "./ids.js";
import { length, svg } from "./dom.js";

const SMALLEST_DRAG_PX = 4;
const CLOSING_PX = 10;

export function corners({ shape, points }) {
  if (shape !== "box") return points;
  const [[x1, y1], [x2, y2]] = points;
  return [[x1, y1], [x2, y1], [x2, y2], [x1, y2]];
}

export class Regions {
  // `save(key, region)` stores a change. `onchange` tells of a new tool, selection or measure.
  constructor(stage, artifacts, save, onchange) {
    Object.assign(this, { stage, artifacts, save, onchange, tool: "move", label: artifacts[0] });
    this.layer = svg("svg");
    stage.element.append(this.layer);
    stage.onmove = () => this.draw();
    this.layer.onpointerdown = (event) => this.#down(event);
    this.layer.onpointermove = (event) => this.#move(event);
    this.layer.onpointerup = () => this.#up();
    this.layer.ondblclick = () => this.finishPolygon();
  }

  get all() {
    return Object.entries(this.stage.item?.regions ?? {}).filter(([, region]) => region);
  }

  get measured() {
    if (!this.ruler) return 0;
    const [[x1, y1], [x2, y2]] = this.ruler;
    return Math.hypot(x2 - x1, y2 - y1);
  }

  use(tool) {
    this.tool = tool;
    this.clear();
    this.onchange();
  }

  clear() {
    this.selected = this.draft = this.drag = this.ruler = null;
    this.draw();
  }

  select(key) {
    this.selected = key;
    this.label = this.stage.item.regions[key]?.label ?? this.label;
    this.draw();
    this.onchange();
  }

  relabel(label) {
    this.label = label;
    const region = this.stage.item?.regions[this.selected];
    if (region) this.save(this.selected, { ...region, label });
  }

  remove() {
    if (this.stage.item?.regions[this.selected]) this.save(this.selected, null);
  }

  finishPolygon() {
    if (this.draft?.shape === "polygon" && this.draft.points.length > 2) this.#keep();
  }

  draw() {
    this.layer.dataset.tool = this.tool;
    const shown = new Map(this.all);
    if (this.draft) shown.set(this.draft.key, this.draft);
    this.layer.replaceChildren(...[...shown].map(([key, region]) => this.#outline(key, region)));
    if (this.ruler) {
      const [[x1, y1], [x2, y2]] = this.ruler.map((point) => this.stage.toScreen(point));
      const { micrometres } = this.stage;
      const words = micrometres ? length(this.measured * micrometres) : `${Math.round(this.measured)} pixels`;
      this.layer.append(svg("g", { class: "ruler" }, svg("line", { x1, y1, x2, y2 }), svg("text", { x: x2 + 8, y: y2 - 8 }, words)));
    }
  }

  #outline(key, region) {
    const points = corners(region).map((point) => this.stage.toScreen(point));
    const kind = this.artifacts.includes(region.label) ? "artifact" : "feature";
    const [x, y] = points.reduce((a, b) => (b[1] < a[1] || (b[1] === a[1] && b[0] < a[0]) ? b : a));
    const handles = key === this.selected ? points : [];
    return svg(
      "g",
      { class: `region ${kind}`, "data-key": key },
      svg("polygon", { points: points.join(" ") }),
      svg("text", { x: x + 8, y: y - 6 }, region.label),
      ...handles.map(([cx, cy], corner) => svg("circle", { cx, cy, r: 6, "data-corner": corner })),
    );
  }

  #down(event) {
    if (event.button || !this.stage.picture) return;
    const screen = this.stage.pointOf(event);
    const point = this.stage.toImage(screen);
    const key = event.target.closest(".region")?.dataset.key;
    const { corner } = event.target.dataset;
    const region = this.stage.item.regions[key];
    this.layer.setPointerCapture(event.pointerId);
    this.drag = { screen, last: screen, point };
    if (region && corner !== undefined) this.drag.follow = this.#reshaping(key, region, Number(corner));
    else if (this.tool === "polygon") this.#addCorner(screen, point);
    else if (this.tool === "ruler") this.drag.follow = (to) => (this.ruler = [point, to]);
    else if (this.tool === "box") this.drag.follow = (to) => (this.draft = { ...(this.draft ?? this.#fresh("box")), points: [point, to] });
    else if (region) this.drag.follow = this.#shifting(key, region, point);
    if (this.tool === "move") this.select(key);
  }

  #move(event) {
    if (!this.drag) return;
    const { drag } = this;
    const screen = this.stage.pointOf(event);
    drag.begun ||= Math.hypot(screen[0] - drag.screen[0], screen[1] - drag.screen[1]) >= SMALLEST_DRAG_PX;
    if (!drag.begun) return;
    if (drag.follow) drag.follow(this.stage.toImage(screen));
    else if (this.tool === "move") this.stage.pan(screen[0] - drag.last[0], screen[1] - drag.last[1]);
    drag.last = screen;
    this.draw();
  }

  #up() {
    if (this.drag?.follow && this.drag.begun && this.draft) this.#keep();
    this.drag = null;
    this.onchange();
  }

  #fresh(shape) {
    this.selected = newId();
    return { key: this.selected, label: this.label, shape, points: [] };
  }

  #addCorner(screen, point) {
    this.draft ??= this.#fresh("polygon");
    const { points } = this.draft;
    const near = (corner) => corner && Math.hypot(...this.stage.toScreen(corner).map((value, axis) => value - screen[axis])) < CLOSING_PX;
    if (points.length > 2 && near(points[0])) this.finishPolygon();
    else if (!near(points.at(-1))) points.push(point);
    this.draw();
  }

  #reshaping(key, region, corner) {
    const opposite = corners(region)[(corner + 2) % 4];
    const moved = (to) => (region.shape === "box" ? [opposite, to] : region.points.with(corner, to));
    return (to) => (this.draft = { ...region, key, points: moved(to) });
  }

  #shifting(key, region, from) {
    const sides = [this.stage.item.width, this.stage.item.height];
    const step = (to, axis) => {
      const values = region.points.map((point) => point[axis]);
      return Math.min(Math.max(to[axis] - from[axis], -Math.min(...values)), sides[axis] - Math.max(...values));
    };
    return (to) => (this.draft = { ...region, key, points: region.points.map(([x, y]) => [x + step(to, 0), y + step(to, 1)]) });
  }

  #keep() {
    const { key, ...region } = this.draft;
    this.draft = null;
    this.save(key, region);
  }
}
