// What the annotating and the reviewing viewer share: a queue, keys, and saving.

import { button, el } from "./dom.js";
import { Edits } from "./edits.js";
import { keyOf } from "./keys.js";
import { outboxOf } from "./outbox.js";
import { Queue } from "./queue.js";
import { Server } from "./server.js";

const mounted = new WeakMap();

// A subclass has `element`, `stages`, `keys` (their list), `actions` (by key), `go(index)` and `draw()`.
export class Workbench {
  static mount(parent, data) {
    mounted.get(parent)?.close();
    const viewer = new this(data);
    mounted.set(parent, viewer);
    parent.append(viewer.element);
    viewer.start();
    return () => viewer.close();
  }

  constructor(data) {
    this.data = data;
    this.server = new Server(data.address);
    this.outbox = outboxOf(data.workspace);
    this.waiting = [];
    this.listening = new AbortController();
    this.buttons = {};
    [this.place, this.saving, this.progress] = [el("span"), el("span", { role: "status" }), el("progress", { value: 0, label: "Done" })];
    this.status = el("div", { className: "row status" }, this.place, this.progress, this.saving);
    [this.problems, this.trouble] = [el("div"), el("p", { className: "failing" })];
  }

  async start() {
    Object.assign(this.outbox, { at: null, server: this.server, onchange: () => this.drawSaving() });
    await this.outbox.flush(); // what an earlier page left unsent belongs in the queue
    await this.insistOn(async () => (this.queue = new Queue(this.server, await this.server.ask("open"))));
    if (this.listening.signal.aborted) return;
    this.edits = new Edits(this.queue, this.outbox, this.data.page, () => this.draw());
    addEventListener("keydown", (event) => this.#press(event), { capture: true, signal: this.listening.signal });
    addEventListener("pagehide", () => this.leave(), { signal: this.listening.signal });
    this.focus();
    this.go(this.queue.start);
  }

  // Before the page goes.
  leave() {}

  close() {
    if (this.listening.signal.aborted) return;
    this.leave();
    this.outbox.flush();
    this.listening.abort();
    for (const stage of this.stages) stage.resizing.disconnect();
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

  keyButton(key, text, shown = key.toUpperCase()) {
    const act = () => {
      this.focus();
      this.act(key);
    };
    return (this.buttons[key] = button(text, act, shown));
  }

  moveButtons() {
    return [this.keyButton("ArrowLeft", "Previous", "←"), this.keyButton("ArrowRight", "Next", "→"), this.keyButton("u", "Undo")];
  }

  // Calls `arrive(item, picture, instead)`, at once if the picture is here. One past the last image
  // is the end of the queue, where no key can change anything.
  async reach(index, arrive) {
    const { queue } = this;
    if (index < queue.length && !queue.ready(index)) {
      this.moving = true;
      await this.insistOn(() => queue.fetch(index));
      this.moving = false;
      queueMicrotask(() => this.#takeWaitingKeys());
    }
    const { item, picture } = queue.ready(index) ?? {};
    const ended = queue.length ? "That was the last image of this queue." : "This queue is empty.";
    arrive(item, picture, item ? (picture ? "" : "This image is missing or damaged. Import it again to restore it.") : ended);
    queue.lookAhead(index);
  }

  async insistOn(attempt) {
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

  drawStatus(done) {
    const { item, queue } = this;
    const place = item ? `Image ${(this.index + 1).toLocaleString()} of ${queue.length.toLocaleString()} · ` : "";
    this.place.textContent = `${place}${queue.marked.toLocaleString()} of ${queue.total.toLocaleString()} ${done}`;
    Object.assign(this.progress, { max: queue.total || 1, value: queue.marked });
    this.element.dataset.image = item?.hash ?? "";
    this.drawSaving();
  }

  get whenNothingIsUnsent() {
    return "All saved";
  }

  drawSaving() {
    const { events, failure, problems } = this.outbox;
    const unsaved = `${events.length} not yet saved${failure ? `, and kept in this browser. ${failure}` : ""}`;
    this.saving.textContent = events.length ? unsaved : this.whenNothingIsUnsent;
    this.saving.className = failure && events.length ? "failing" : "";
    if (this.problems.childElementCount === problems.length) return;
    this.problems.replaceChildren(...problems.map((problem) => this.#problem(problem)));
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

  #problem(problem) {
    const answer = (type) => async () => {
      this.outbox.problems.splice(this.outbox.problems.indexOf(problem), 1);
      if (type) this.edits.settle(type, problem.id);
      this.moving = true;
      await this.outbox.flush();
      this.edits.done = [];
      this.queue.forget();
      this.moving = false;
      this.go(this.index);
    };
    const choices = problem.held ? [button("Use mine", answer("insist")), button("Keep theirs", answer("undo"))] : [button("Close", answer())];
    return el("div", { className: "problem row", role: "alert" }, el("p", {}, problem.message), choices);
  }
}
