// A page of the queue as small pictures, of which many can be marked at once.

import { button, el, figure, fileName } from "./dom.js";
import { BLOCK } from "./queue.js";

export class Grid {
  constructor(viewer) {
    this.viewer = viewer;
    this.selected = new Set();
    this.tiles = new Map();
    this.count = el("span");
    this.pictures = el("div", { className: "figures" });
    const tools = [button("Select all", () => this.#select(this.tiles.keys())), button("Select none", () => this.#select([]))];
    this.element = el("div", { className: "grid", hidden: true }, el("div", { className: "row" }, tools, this.count), this.pictures);
  }

  get items() {
    return [...this.selected].map((index) => this.viewer.queue.items.get(index));
  }

  // The page that holds this image, whose block has been fetched.
  show(shown) {
    const { queue, server } = this.viewer;
    const start = shown - (shown % BLOCK);
    this.tiles.clear();
    for (let index = start; index < Math.min(start + BLOCK, queue.length); index++) {
      const item = queue.items.get(index);
      const name = item.record.taxon ?? (item.suggestion ? `Perhaps ${item.suggestion.taxon}` : "No name");
      const tile = el("button", { type: "button" }, figure(server, item, name, fileName(item.file)), el("b"));
      tile.onclick = (event) => this.#click(index, event.shiftKey);
      tile.ondblclick = () => this.viewer.open(index);
      this.tiles.set(index, tile);
    }
    this.pictures.replaceChildren(...this.tiles.values());
    this.#select([]);
  }

  draw() {
    const { queue, data } = this.viewer;
    for (const [index, tile] of this.tiles) {
      tile.ariaPressed = this.selected.has(index);
      tile.lastChild.textContent = data.marks[queue.items.get(index)?.mark] ?? "";
    }
    const { size } = this.selected;
    this.count.textContent = size ? `${size} selected. Press a mark.` : "Click to select, with Shift for a range. Double-click to open.";
  }

  #click(index, asRange) {
    if (asRange && this.tiles.has(this.last)) {
      for (let at = Math.min(index, this.last); at <= Math.max(index, this.last); at++) this.selected.add(at);
    } else if (!this.selected.delete(index)) this.selected.add(index);
    this.last = index;
    this.draw();
  }

  #select(indices) {
    this.selected = new Set(indices);
    this.draw();
  }
}
