// A heat map over a stage. It is coloured here, so opacity and threshold need no round trip.

const UNSEEN = 255;

export class Heat {
  constructor({ levels, columns, place, remarks }) {
    Object.assign(this, { place, remarks, levels: Uint8Array.from(atob(levels), (letter) => letter.charCodeAt(0)) });
    this.canvas = new OffscreenCanvas(columns, this.levels.length / columns);
  }

  // `context` is in the image's pixels.
  paint(context, stage, { palette, opacity, threshold }) {
    const { left, top, width, height } = this.place;
    if (threshold !== this.threshold) this.#colour(palette, threshold);
    context.globalAlpha = opacity;
    context.drawImage(this.canvas, left, top, width, height);
    context.globalAlpha = 1;
    const unseen = new Path2D();
    unseen.rect(0, 0, stage.item.width, stage.item.height);
    unseen.rect(...this.#seen());
    context.fillStyle = hatching(context, stage.zoom);
    context.fill(unseen, "evenodd");
  }

  #colour(palette, threshold) {
    const pixels = new ImageData(this.canvas.width, this.canvas.height);
    this.levels.forEach((level, at) => {
      if (level !== UNSEEN && level >= threshold * (UNSEEN - 1)) pixels.data.set([...palette[level], 255], 4 * at);
    });
    this.canvas.getContext("2d").putImageData(pixels, 0, 0);
    this.threshold = threshold;
  }

  // A model's views overlap, so what it sees is one rectangle.
  #seen() {
    const { left, top, width, height } = this.place;
    const { width: columns, height: rows } = this.canvas;
    const isSeen = (level) => level !== UNSEEN;
    const [[x1, y1], [x2, y2]] = [this.levels.findIndex(isSeen), this.levels.findLastIndex(isSeen)].map((at) => [at % columns, Math.floor(at / columns)]);
    return [left + (x1 * width) / columns, top + (y1 * height) / rows, ((x2 + 1 - x1) * width) / columns, ((y2 + 1 - y1) * height) / rows];
  }
}

function hatching(context, zoom) {
  const tile = new OffscreenCanvas(1, 9).getContext("2d");
  tile.fillStyle = "#3C3C3CAA";
  tile.fillRect(0, 0, 1, 6);
  tile.fillStyle = "#EBEBEBAA";
  tile.fillRect(0, 6, 1, 3);
  const pattern = context.createPattern(tile.canvas, "repeat");
  pattern.setTransform(new DOMMatrix().scale(1 / zoom).rotate(-45));
  return pattern;
}
