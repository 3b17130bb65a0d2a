// Changes on their way to the server. Each stays in the browser's storage until it has been
// answered, so neither a reload nor a stopped server loses one.

import { newId } from "./ids.js";

const BATCH = 100;
const RETRY_MS = 1000;
const outboxes = new Map();

// It outlives the viewer, and goes on sending after the person has left the page.
export function outboxOf(workspace) {
  if (!outboxes.has(workspace)) outboxes.set(workspace, new Outbox(`woodcore ${workspace} `));
  return outboxes.get(workspace);
}

class Outbox {
  constructor(prefix) {
    this.prefix = prefix;
    this.problems = [];
    this.failure = null;
    this.onchange = () => {};
    const left = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    this.events = left.map((key) => JSON.parse(localStorage[key])).sort((a, b) => a.order - b.order);
    this.order = this.events.at(-1)?.order ?? 0;
    addEventListener("beforeunload", (event) => this.events.length && event.preventDefault());
  }

  add(change) {
    this.order = Math.max(this.order + 1, Date.now());
    const event = { id: newId(), order: this.order, ...change };
    localStorage.setItem(this.prefix + event.id, JSON.stringify(event));
    this.events.push(event);
    this.flush();
    return event.id;
  }

  bookmark(hash) {
    this.at = hash;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), 300);
  }

  // Resolves once nothing is left to send.
  flush() {
    this.sending ??= this.#send().finally(() => {
      this.sending = null;
      this.onchange();
    });
    this.onchange();
    return this.sending;
  }

  async #send() {
    while (this.events.length || this.at) {
      const [events, at] = [this.events.slice(0, BATCH), this.at];
      try {
        this.problems.push(...(await this.server.ask("save", { events, at })));
        this.events.splice(0, events.length);
        for (const event of events) localStorage.removeItem(this.prefix + event.id);
        if (this.at === at) this.at = null;
        this.failure = null;
      } catch (error) {
        this.failure = error.message;
      }
      this.onchange();
      if (this.failure) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
