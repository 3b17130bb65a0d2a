// The queue's images and what is known of them, fetched ahead of the person.

export const BLOCK = 48;
const PICTURES_AHEAD = 16;
const PICTURES_BEHIND = 4;

export class Queue {
  constructor(server, { length, start, marked, total }) {
    Object.assign(this, { server, length, start, marked, total });
    this.pictures = new Map();
    this.forget();
  }

  forget() {
    this.blocks = new Map();
    this.items = new Map();
    // What several images share is kept once, so that a change shows on all of them.
    this.specimens = new Map();
    this.scales = new Map();
    this.archetypes = new Map();
  }

  // Undefined until both the image and its picture are here.
  ready(index) {
    const [item, picture] = [this.items.get(index), this.pictures.get(index)?.bitmap];
    return item && picture !== undefined ? { item, picture } : undefined;
  }

  async fetch(index) {
    await this.block(index);
    await this.#picture(index).loading;
  }

  block(index) {
    const start = index - (index % BLOCK);
    if (!this.blocks.has(start)) {
      const loading = this.server.ask("items", { start, end: start + BLOCK });
      this.blocks.set(start, loading.then((answer) => this.#take(start, answer)));
      loading.catch(() => this.blocks.delete(start));
    }
    return this.blocks.get(start);
  }

  lookAhead(index) {
    for (const [at, { bitmap }] of this.pictures) {
      if (at < index - PICTURES_BEHIND || at > index + PICTURES_AHEAD) {
        bitmap?.close();
        this.pictures.delete(at);
      }
    }
    const ahead = Array.from({ length: PICTURES_AHEAD }, (_, step) => index + step + 1);
    const retriedWhenNeeded = () => {};
    for (const at of [...ahead, index - 1]) {
      if (at >= 0 && at < this.length) this.fetch(at).catch(retriedWhenNeeded);
    }
    if (index + BLOCK < this.length) this.block(index + BLOCK).catch(retriedWhenNeeded);
  }

  scaleOf(item) {
    return this.scales.get(item.source) ?? item.um_per_px;
  }

  archetypesBeside(item) {
    const own = this.archetypes.get(item.record.taxon)?.values() ?? [];
    return [...own].filter((other) => other.hash !== item.hash).slice(0, 4);
  }

  setMark(item, mark) {
    this.marked += Boolean(mark) - Boolean(item.mark);
    item.mark = mark;
    const archetypes = this.archetypes.get(item.record.taxon);
    if (mark === "archetype") archetypes?.set(item.hash, item);
    else archetypes?.delete(item.hash);
  }

  #picture(index) {
    if (!this.pictures.has(index)) {
      const slot = {};
      slot.loading = this.server.bitmap(this.items.get(index), "screen").then((bitmap) => (slot.bitmap = bitmap));
      slot.loading.catch(() => this.pictures.delete(index));
      this.pictures.set(index, slot);
    }
    return this.pictures.get(index);
  }

  #take(start, { items, archetypes }) {
    items.forEach((item, offset) => {
      const { specimen, taxon, features, seen } = item;
      if (!this.specimens.has(specimen)) this.specimens.set(specimen, { taxon, features, seen });
      this.items.set(start + offset, Object.assign(item, { record: this.specimens.get(specimen) }));
    });
    for (const [taxon, images] of Object.entries(archetypes)) {
      if (!this.archetypes.has(taxon)) this.archetypes.set(taxon, new Map(images.map((image) => [image.hash, image])));
    }
  }
}
