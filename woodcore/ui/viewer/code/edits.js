// Each change shows at once, goes to the outbox, and can be undone.

export class Edits {
  constructor(queue, outbox, page, onchange) {
    Object.assign(this, { queue, outbox, page, onchange });
    this.done = [];
  }

  mark(items, mark, index) {
    const before = items.map((item) => item.mark);
    const set = (marks) => items.forEach((item, at) => this.queue.setMark(item, marks[at]));
    this.#make({ type: "mark", value: mark }, items, index, () => set(items.map(() => mark)), () => set(before));
  }

  note(item, text, index) {
    this.#assign({ type: "note" }, item, index, item, "note", text);
  }

  region(item, key, region, index) {
    this.#assign({ type: "region", key }, item, index, item.regions, key, region);
  }

  feature(item, key, state, index) {
    this.#assign({ type: "feature", key, seen: item.record.seen }, item, index, item.record.features, key, state);
  }

  name(item, taxon, index) {
    this.#assign({ type: "name", seen: item.record.seen }, item, index, item.record, "taxon", taxon);
  }

  scale(item, value, index) {
    const { scales } = this.queue;
    const before = scales.get(item.source);
    this.#make({ type: "scale", value }, [item], index, () => scales.set(item.source, value), () => scales.set(item.source, before));
  }

  review(item, run, cause, index) {
    const before = item.finding;
    const set = (finding) => {
      this.queue.marked += Boolean(finding) - Boolean(item.finding);
      item.finding = finding;
    };
    this.#make({ type: "review", key: run, value: cause, taxon: item.reviewed }, [item], index, () => set(cause), () => set(before));
  }

  // The layer is read back from the server, so there is nothing to show or revert here.
  layer(item, key, value, seen, index) {
    this.#make({ type: "layer", key, value, seen }, [item], index, () => {}, () => {});
  }

  // Returns where in the queue the undone change was made.
  undo() {
    const last = this.done.pop();
    if (!last) return undefined;
    last.revert();
    this.settle("undo", last.id);
    return last.index;
  }

  // "undo" drops a change that was held back, and "insist" applies it.
  settle(type, key) {
    this.outbox.add({ type, key, page: this.page, seen: 0, images: [] });
  }

  #assign(change, item, index, target, property, value) {
    const before = target[property];
    this.#make({ ...change, value }, [item], index, () => (target[property] = value), () => (target[property] = before));
  }

  #make(change, items, index, apply, revert) {
    const seen = Math.min(...items.map((item) => item.seen));
    const id = this.outbox.add({ page: this.page, seen, images: items.map((item) => item.hash), ...change });
    apply();
    this.done.push({ id, index, revert });
    this.onchange();
  }
}
