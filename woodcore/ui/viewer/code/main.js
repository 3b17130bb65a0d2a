// The viewer: its layout, and what each key does.

import { button, el } from "./dom.js";
import { Edits } from "./edits.js";
import { Grid } from "./grid.js";
import { keyList, keyOf, MARK_KEYS, TOOL_KEYS } from "./keys.js";
import { outboxOf } from "./outbox.js";
import { Panel } from "./panel.js";
import { BLOCK, Queue } from "./queue.js";
import { Regions } from "./regions.js";
import { Server } from "./server.js";
import { Stage } from "./stage.js";

const viewers = new WeakMap();

export async function mount(parent, data) {
  viewers.get(parent)?.close();
  const viewer = new Viewer(data);
  viewers.set(parent, viewer);
  parent.append(viewer.element);
  viewer.start();
  return () => viewer.close();
}

class Viewer {
  constructor(data) {
    this.data = data;
    this.server = new Server(data.address);
    this.outbox = outboxOf(data.workspace);
    this.stage = new Stage(this.server);
    const saveRegion = (key, region) => this.edits.region(this.item, key, region, this.index);
    this.regions = new Regions(this.stage, data.labels.Artifacts, saveRegion, () => this.draw());
    this.panel = new Panel(this);
    this.grid = new Grid(this);
    this.keys = keyList(data.marks);
    this.actions = this.#actions();
    this.waiting = [];
    this.listening = new AbortController();
    this.#layOut();
  }

  async start() {
    Object.assign(this.outbox, { at: null, server: this.server, onchange: () => this.drawSaving() });
    await this.outbox.flush(); // what an earlier page left unsent belongs in the queue
    await this.#insistOn(async () => (this.queue = new Queue(this.server, await this.server.ask("open"))));
    if (this.listening.signal.aborted) return;
    this.edits = new Edits(this.queue, this.outbox, this.data.page, () => this.draw());
    addEventListener("keydown", (event) => this.#press(event), { capture: true, signal: this.listening.signal });
    addEventListener("pagehide", () => this.panel.saveNote(), { signal: this.listening.signal });
    this.focus();
    this.#go(this.queue.start);
  }

  close() {
    if (this.listening.signal.aborted) return;
    this.panel.saveNote();
    this.outbox.flush();
    this.listening.abort();
    this.stage.resizing.disconnect();
    this.element.remove();
  }

  focus() {
    this.element.focus({ preventScroll: true });
  }

  // While a picture is on its way, keys wait their turn: each acts on the image that then shows.
  act(key, pressed = performance.now()) {
    if (!this.queue) return;
    this.waiting.push({ key, pressed });
    this.#takeWaitingKeys();
  }

  open(index) {
    this.inGrid = false;
    this.#go(index);
  }

  draw() {
    const { item, queue } = this;
    if (!queue) return;
    [this.single.hidden, this.grid.element.hidden] = [this.inGrid, !this.inGrid];
    const place = item ? `Image ${(this.index + 1).toLocaleString()} of ${queue.length.toLocaleString()} · ` : "";
    this.place.textContent = `${place}${queue.marked.toLocaleString()} of ${queue.total.toLocaleString()} marked`;
    Object.assign(this.progress, { max: queue.total || 1, value: queue.marked });
    this.element.dataset.image = item?.hash ?? "";
    for (const [key, mark] of Object.entries(MARK_KEYS)) this.buttons[key].ariaPressed = !this.inGrid && item?.mark === mark;
    for (const [key, tool] of Object.entries(TOOL_KEYS)) this.buttons[key].ariaPressed = !this.inGrid && this.regions.tool === tool;
    this.buttons.o.ariaPressed = Boolean(this.inGrid);
    this.stage.setScale(item && queue.scaleOf(item));
    this.regions.draw();
    this.panel.draw();
    this.grid.draw();
    this.drawSaving();
  }

  #actions() {
    const { stage, regions, panel } = this;
    const onImage = (action) => () => this.item && !this.inGrid && action();
    const step = (direction) => () => this.#go(this.index + direction * (this.inGrid ? BLOCK : 1));
    const each = (keys, action) => Object.fromEntries(Object.entries(keys).map(([key, value]) => [key, () => action(value)]));
    const zoom = (factor) => onImage(() => stage.zoomTo(stage.zoom * factor));
    return {
      ...each(MARK_KEYS, (mark) => this.#mark(mark)),
      ...each(TOOL_KEYS, (tool) => regions.use(tool)),
      c: () => this.#mark(null),
      ArrowRight: step(1),
      ArrowLeft: step(-1),
      u: () => this.#go(this.edits.undo() ?? this.index),
      n: onImage(() => panel.note.focus()),
      y: onImage(() => this.#acceptName()),
      s: onImage(() => this.#insistOn(() => panel.findSimilar())),
      o: () => {
        this.inGrid = !this.inGrid;
        this.#go(this.index);
      },
      Delete: onImage(() => regions.remove()),
      Backspace: onImage(() => regions.remove()),
      Enter: () => regions.finishPolygon(),
      Escape: () => regions.use("move"),
      "+": zoom(1.5),
      "=": zoom(1.5),
      "-": zoom(1 / 1.5),
      0: onImage(() => stage.fit()),
      1: onImage(() => stage.zoomTo(1)),
      "?": () => this.keys.showModal(),
    };
  }

  #press(event) {
    const key = keyOf(event);
    if (!(key in this.actions) || this.keys.open) return;
    event.preventDefault();
    event.stopPropagation();
    // A key held down must not mark a run of images that nobody has looked at.
    if (!event.repeat || (key.startsWith("Arrow") && !this.moving)) this.act(key, event.timeStamp);
  }

  #takeWaitingKeys() {
    while (this.waiting.length && !this.moving) {
      const { key, pressed } = this.waiting.shift();
      this.pressed = pressed;
      this.actions[key]();
    }
  }

  #mark(mark) {
    const items = this.inGrid ? this.grid.items : [this.item].filter(Boolean);
    if (!items.length) return;
    this.grid.selected.clear();
    this.edits.mark(items, mark, this.index);
    if (mark && !this.inGrid) this.#go(this.index + 1);
  }

  #acceptName() {
    const name = this.panel.name.value.trim();
    if (this.item.record.taxon || !name) return;
    this.edits.name(this.item, name, this.index);
    this.#go(this.index + 1);
  }

  // One past the last image is the end of the queue, where no key can mark anything.
  async #go(wanted) {
    const { queue } = this;
    const index = Math.max(0, Math.min(wanted, queue.length - Number(Boolean(this.inGrid))));
    if (this.panel.note.matches(":focus")) this.focus();
    if (index < queue.length && !queue.ready(index)) {
      this.moving = true;
      await this.#insistOn(() => queue.fetch(index));
      this.moving = false;
      queueMicrotask(() => this.#takeWaitingKeys());
    }
    const { item, picture } = queue.ready(index) ?? {};
    if (item !== this.item) this.regions.clear();
    Object.assign(this, { index, item });
    const ended = queue.length ? "That was the last image of this queue." : "This queue is empty.";
    this.stage.show(item, picture, item ? (picture ? "" : "This image is missing or damaged. Import it again to restore it.") : ended);
    if (this.inGrid) this.grid.show(index);
    this.draw();
    this.#timeKey();
    queue.lookAhead(index);
    if (item) this.outbox.bookmark(item.hash);
  }

  // For benchmarks/annotating.py: from the key to the frame that shows the next image.
  #timeKey() {
    const start = this.pressed;
    if (start) requestAnimationFrame(() => setTimeout(() => performance.measure("key to image", { start })));
    this.pressed = null;
  }

  async #insistOn(attempt) {
    while (!this.listening.signal.aborted) {
      try {
        await attempt();
        break;
      } catch (error) {
        this.trouble.textContent = `${error.message} Trying again.`;
        await new Promise((resolve) => setTimeout(resolve, 1000));
      }
    }
    this.trouble.textContent = "";
  }

  drawSaving() {
    const { events, failure, problems } = this.outbox;
    const unsaved = `${events.length} not yet saved${failure ? `, and kept in this browser. ${failure}` : ""}`;
    this.saving.textContent = events.length ? unsaved : this.panel.noteIsUnsaved ? "Enter saves the note" : "All saved";
    this.saving.className = failure && events.length ? "failing" : "";
    if (this.problems.childElementCount === problems.length) return;
    this.problems.replaceChildren(...problems.map((problem) => this.#problem(problem)));
  }

  #problem(problem) {
    const answer = (type) => async () => {
      this.outbox.problems.splice(this.outbox.problems.indexOf(problem), 1);
      if (type) this.edits.settle(type, problem.id);
      this.moving = true;
      await this.outbox.flush();
      this.edits.done = [];
      this.queue.forget();
      this.moving = false;
      this.#go(this.index);
    };
    const choices = problem.held ? [button("Use mine", answer("insist")), button("Keep theirs", answer("undo"))] : [button("Close", answer())];
    return el("div", { className: "problem row", role: "alert" }, el("p", {}, problem.message), choices);
  }

  #layOut() {
    this.buttons = {};
    const press = (key, text, shown = key.toUpperCase()) => {
      const act = () => {
        this.focus();
        this.act(key);
      };
      return (this.buttons[key] = button(text, act, shown));
    };
    const tools = Object.entries(TOOL_KEYS).map(([key, tool]) => press(key, tool[0].toUpperCase() + tool.slice(1)));
    const marks = Object.entries(MARK_KEYS).map(([key, mark]) => press(key, this.data.marks[mark]));
    [this.place, this.saving, this.progress] = [el("span"), el("span", { role: "status" }), el("progress", { value: 0, label: "Marked" })];
    [this.problems, this.trouble] = [el("div"), el("p", { className: "failing" })];
    this.single = el("div", { className: "single" }, this.stage.element, this.panel.element);
    const moves = [press("ArrowLeft", "Previous", "←"), press("ArrowRight", "Next", "→"), press("u", "Undo")];
    const views = [press("0", "Fit"), press("1", "Full size"), press("s", "Find similar"), press("o", "Grid"), press("?", "Keys")];
    this.element = el(
      "div",
      { className: "viewer", tabIndex: -1 },
      el("div", { className: "row" }, moves, el("i"), tools, el("i"), views),
      this.problems,
      this.trouble,
      this.single,
      this.grid.element,
      el("div", { className: "row marks" }, marks),
      el("div", { className: "row status" }, this.place, this.progress, this.saving),
      this.keys,
    );
    this.panel.element.hidden = true;
  }
}
