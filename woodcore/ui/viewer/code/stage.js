// The picture, with pan, zoom and a scale bar. Image coordinates are upright pixels.

import { el, length } from "./dom.js";

const CLOSEST = 8;
const SCALE_BAR_PX = 140;

export class Stage {
  constructor(server) {
    this.server = server;
    this.canvas = el("canvas");
    this.bar = el("div", { className: "scale-bar" });
    this.words = el("p", { className: "instead" });
    this.element = el("div", { className: "stage" }, this.canvas, this.bar, this.words);
    // `onmove` follows each drawing, `onview` a person's zoom or pan, and `onfit` a fresh start.
    this.onmove = this.onview = this.onfit = () => {};
    this.painters = [];
    this.element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.resizing = new ResizeObserver(() => this.#resize());
    this.resizing.observe(this.element);
  }

  show(item, picture, instead = "") {
    const same = item && item.hash === this.item?.hash;
    Object.assign(this, { item, picture, detail: same ? this.detail : null });
    this.words.textContent = instead;
    if (same) this.draw();
    else this.fit();
  }

  setScale(micrometres) {
    this.micrometres = micrometres;
    this.#drawBar();
  }

  fit() {
    if (this.item && this.width) {
      this.zoom = this.fitted = Math.min(this.width / this.item.width, this.height / this.item.height);
      this.left = (this.width - this.zoom * this.item.width) / 2;
      this.top = (this.height - this.zoom * this.item.height) / 2;
    }
    this.draw();
    this.onfit();
  }

  zoomTo(wanted, [x, y] = [this.width / 2, this.height / 2]) {
    const zoom = Math.min(Math.max(wanted, Math.min(this.fitted, 1)), Math.max(CLOSEST, 2 * this.fitted));
    this.left = x - ((x - this.left) * zoom) / this.zoom;
    this.top = y - ((y - this.top) * zoom) / this.zoom;
    this.zoom = zoom;
    this.draw();
    this.onview();
  }

  pan(right, down) {
    // The middle of the stage stays on the image, which so cannot be lost.
    const held = (place, middle, side) => Math.min(middle, Math.max(middle - this.zoom * side, place));
    this.left = held(this.left + right, this.width / 2, this.item.width);
    this.top = held(this.top + down, this.height / 2, this.item.height);
    this.draw();
    this.onview();
  }

  // To the same part of its own picture and, where both scales are known, the same magnification.
  follow(other) {
    if (![this, other].every((stage) => stage.item && stage.width)) return;
    const scaled = this.micrometres && other.micrometres;
    this.zoom = other.zoom * (scaled ? this.micrometres / other.micrometres : this.fitted / other.fitted);
    const share = (middle, place, side) => (middle - place) / (other.zoom * side);
    this.left = this.width / 2 - this.zoom * this.item.width * share(other.width / 2, other.left, other.item.width);
    this.top = this.height / 2 - this.zoom * this.item.height * share(other.height / 2, other.top, other.item.height);
    this.draw();
  }

  // For painters, which draw in the image's pixels. A dark rim shows the line on any wood.
  stroke(context, path, colour, dashed = false) {
    context.setLineDash(dashed ? [8 / this.zoom, 4 / this.zoom] : []);
    for (const [strokeStyle, width] of [["#0009", 2.8], [colour, 1.4]]) {
      Object.assign(context, { strokeStyle, lineWidth: width / this.zoom, lineJoin: "round" }).stroke(path);
    }
  }

  write(context, text, [x, y]) {
    Object.assign(context, { font: `${13 / this.zoom}px sans-serif`, fillStyle: "white", strokeStyle: "black", lineWidth: 3 / this.zoom }).setLineDash([]);
    for (const draw of ["strokeText", "fillText"]) context[draw](text, x + 4 / this.zoom, y + 14 / this.zoom);
  }

  pointOf(event) {
    const { left, top } = this.element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  toImage([x, y]) {
    const inside = (value, side) => Math.min(Math.max(value, 0), side);
    return [inside((x - this.left) / this.zoom, this.item.width), inside((y - this.top) / this.zoom, this.item.height)];
  }

  toScreen([x, y]) {
    return [this.left + x * this.zoom, this.top + y * this.zoom];
  }

  draw() {
    const context = this.canvas.getContext("2d");
    context.resetTransform();
    context.clearRect(0, 0, this.canvas.width, this.canvas.height);
    if (this.picture?.width && this.width) {
      context.scale(devicePixelRatio, devicePixelRatio);
      context.transform(this.zoom, 0, 0, this.zoom, this.left, this.top);
      context.drawImage(this.picture, 0, 0, this.item.width, this.item.height);
      if (this.detail) context.drawImage(this.detail.bitmap, ...this.detail.place);
      for (const paint of this.painters) paint(context);
    }
    clearTimeout(this.sharpening);
    this.sharpening = setTimeout(() => this.#sharpen(), 150);
    this.#drawBar();
    this.onmove();
  }

  // Only the part in view is fetched from the original, so a huge scan needs little memory.
  async #sharpen() {
    const { item, picture } = this;
    if (!picture?.width || picture.width >= Math.min(item.width, item.width * this.zoom * devicePixelRatio)) return;
    const [left, top] = this.toImage([0, 0]).map(Math.floor);
    const [right, bottom] = this.toImage([this.width, this.height]).map(Math.ceil);
    const box = [left, top, right, bottom].join();
    if (box === this.detail?.box) return;
    const bitmap = await this.server.bitmap(item, box).catch(() => null);
    if (!bitmap || item !== this.item) return;
    this.detail?.bitmap.close();
    this.detail = { box, bitmap, place: [left, top, right - left, bottom - top] };
    this.draw();
  }

  #drawBar() {
    this.bar.hidden = !(this.picture && this.micrometres && this.zoom);
    if (this.bar.hidden) return;
    const most = (Math.min(SCALE_BAR_PX, this.element.clientWidth / 4) / this.zoom) * this.micrometres;
    const power = 10 ** Math.floor(Math.log10(most));
    const round = power * [5, 2, 1].find((step) => step * power <= most);
    this.bar.textContent = length(round);
    this.bar.style.width = `${(round / this.micrometres) * this.zoom}px`;
  }

  #wheel(event) {
    if (!this.picture) return;
    event.preventDefault();
    this.zoomTo(this.zoom * 2 ** (-event.deltaY / 400), this.pointOf(event));
  }

  #resize() {
    if (!this.element.clientWidth) return;
    [this.width, this.height] = [this.element.clientWidth, this.element.clientHeight];
    [this.canvas.width, this.canvas.height] = [this.width * devicePixelRatio, this.height * devicePixelRatio];
    this.fit();
  }
}
