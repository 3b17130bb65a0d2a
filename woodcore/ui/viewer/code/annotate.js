// The viewer of the Annotate page: its layout, and what each key does.

import { Anatomy } from "./anatomy.js";
import { el } from "./dom.js";
import { Grid } from "./grid.js";
import { ANNOTATING, keyList, MARK_KEYS, TOOL_KEYS } from "./keys.js";
import { Panel } from "./panel.js";
import { BLOCK } from "./queue.js";
import { Regions } from "./regions.js";
import { Stage } from "./stage.js";
import { Workbench } from "./workbench.js";

export default class Annotator extends Workbench {
  constructor(data) {
    super(data);
    this.stage = new Stage(this.server);
    this.stages = [this.stage];
    const saveRegion = (key, region) => this.edits.region(this.item, key, region, this.index);
    this.regions = new Regions(this.stage, data.labels.Artifacts, saveRegion, () => this.draw());
    this.anatomy = new Anatomy(this, this.stages);
    this.panel = new Panel(this);
    this.grid = new Grid(this);
    this.keys = keyList(MARK_KEYS, data.marks, ANNOTATING);
    this.actions = this.#actions();
    this.#layOut();
  }

  leave() {
    this.panel.saveNote();
  }

  get whenNothingIsUnsent() {
    return this.panel.noteIsUnsaved ? "Enter saves the note" : super.whenNothingIsUnsent;
  }

  open(index) {
    this.inGrid = false;
    this.go(index);
  }

  go(wanted) {
    const index = Math.max(0, Math.min(wanted, this.queue.length - Number(Boolean(this.inGrid))));
    if (this.panel.note.matches(":focus")) this.focus();
    this.reach(index, (item, picture, instead) => {
      if (item !== this.item) this.regions.clear();
      Object.assign(this, { index, item });
      this.stage.show(item, picture, instead);
      this.anatomy.load();
      if (this.inGrid) this.grid.show(index);
      this.draw();
      this.#timeKey();
      if (item) this.outbox.bookmark(item.hash);
    });
  }

  draw() {
    const { item, queue } = this;
    if (!queue) return;
    [this.single.hidden, this.grid.element.hidden] = [this.inGrid, !this.inGrid];
    for (const [key, mark] of Object.entries(MARK_KEYS)) this.buttons[key].ariaPressed = !this.inGrid && item?.mark === mark;
    for (const [key, tool] of Object.entries(TOOL_KEYS)) this.buttons[key].ariaPressed = !this.inGrid && this.regions.tool === tool;
    this.buttons.o.ariaPressed = Boolean(this.inGrid);
    this.buttons.h.ariaPressed = this.anatomy.shown;
    this.stage.setScale(item && queue.scaleOf(item));
    this.regions.draw();
    this.panel.draw();
    this.grid.draw();
    this.drawStatus("marked");
  }

  #actions() {
    const { stage, regions, panel, anatomy } = this;
    const onImage = (action) => () => this.item && !this.inGrid && action();
    const step = (direction) => () => this.go(this.index + direction * (this.inGrid ? BLOCK : 1));
    const each = (keys, action) => Object.fromEntries(Object.entries(keys).map(([key, value]) => [key, () => action(value)]));
    const zoom = (factor) => onImage(() => stage.zoomTo(stage.zoom * factor));
    const use = (tool) => {
      anatomy.use(null);
      regions.use(tool);
    };
    return {
      ...each(MARK_KEYS, (mark) => this.#mark(mark)),
      ...each(TOOL_KEYS, use),
      c: () => this.#mark(null),
      ArrowRight: step(1),
      ArrowLeft: step(-1),
      u: () => this.go(this.edits.undo() ?? this.index),
      n: onImage(() => panel.note.focus()),
      y: onImage(() => this.#acceptName()),
      s: onImage(() => this.insistOn(() => panel.findSimilar())),
      h: onImage(() => anatomy.toggle()),
      o: () => {
        this.inGrid = !this.inGrid;
        this.go(this.index);
      },
      Delete: onImage(() => regions.remove()),
      Backspace: onImage(() => regions.remove()),
      Enter: () => regions.finishPolygon(),
      Escape: () => use("move"),
      "+": zoom(1.5),
      "=": zoom(1.5),
      "-": zoom(1 / 1.5),
      0: onImage(() => stage.fit()),
      1: onImage(() => stage.zoomTo(1)),
      "?": () => this.keys.showModal(),
    };
  }

  #mark(mark) {
    const items = this.inGrid ? this.grid.items : [this.item].filter(Boolean);
    if (!items.length) return;
    this.grid.selected.clear();
    this.edits.mark(items, mark, this.index);
    if (mark && !this.inGrid) this.go(this.index + 1);
  }

  #acceptName() {
    const name = this.panel.name.value.trim();
    if (this.item.record.taxon || !name) return;
    this.edits.name(this.item, name, this.index);
    this.go(this.index + 1);
  }

  // For benchmarks/annotating.py: from the key to the frame that shows the next image.
  #timeKey() {
    const start = this.pressed;
    if (start) requestAnimationFrame(() => setTimeout(() => performance.measure("key to image", { start })));
    this.pressed = null;
  }

  #layOut() {
    const press = this.keyButton.bind(this);
    const tools = Object.entries(TOOL_KEYS).map(([key, tool]) => press(key, tool[0].toUpperCase() + tool.slice(1)));
    const marks = Object.entries(MARK_KEYS).map(([key, mark]) => press(key, this.data.marks[mark]));
    this.single = el("div", { className: "single" }, this.stage.element, this.panel.element);
    const views = [press("0", "Fit"), press("1", "Full size"), press("s", "Similar"), press("o", "Grid"), press("?", "Keys")];
    this.element = el(
      "div",
      { className: "viewer", tabIndex: -1 },
      el("div", { className: "row" }, this.moveButtons(), el("i"), tools, press("h", "Vessels"), el("i"), views),
      this.problems,
      this.trouble,
      this.single,
      this.grid.element,
      el("div", { className: "row marks" }, marks),
      this.status,
      this.keys,
    );
    this.panel.element.hidden = true;
  }
}
