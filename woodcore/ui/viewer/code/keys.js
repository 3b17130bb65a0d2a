// The keys, and the list of them.

import { button, el } from "./dom.js";

export const MARK_KEYS = { a: "archetype", g: "good", t: "atypical", f: "artifact", m: "suspect", x: "exclude" };
export const TOOL_KEYS = { v: "move", b: "box", p: "polygon", r: "ruler" };
export const CAUSE_KEYS = { m: "model", l: "label", a: "artifact", t: "atypical", s: "same", p: "poor" };

export const ANNOTATING = {
  "→ ←": "Next and previous",
  U: "Undo",
  C: "Clear the mark",
  N: "Write a note",
  Y: "Accept the suggested name",
  S: "Find similar images",
  V: "Move the picture or a region",
  B: "Drag a box",
  P: "Click a polygon’s corners; Enter ends it",
  R: "Ruler",
  H: "Vessels and rays",
  Delete: "Delete the selected region",
  Esc: "Stop drawing",
  "+ −": "Zoom, as the mouse wheel does",
  "0 1": "Fit, and full resolution",
  O: "Grid, or one image",
  "?": "This list",
};

export const REVIEWING = {
  "→ ←": "Next and previous",
  U: "Undo",
  C: "Clear the finding",
  X: "Contrast: why this wood and not the other",
  H: "Vessels and rays",
  D: "Test the maps by deletion",
  W: "Weigh the cues",
  "+ −": "Zoom, as the mouse wheel does",
  0: "Fit",
  "?": "This list",
};

// `verdicts` are the keys that judge an image, and `titles` their words.
export function keyList(verdicts, titles, others) {
  const keys = Object.entries(verdicts).map(([key, verdict]) => [key.toUpperCase(), titles[verdict]]);
  const rows = [...keys, ...Object.entries(others)].map(([key, meaning]) => el("p", {}, el("kbd", {}, key), meaning));
  const list = el("dialog", {}, el("h3", {}, "Keys"), el("div", { className: "keys" }, rows), button("Close", () => list.close()));
  return list;
}

// Null for a key that is meant for a text field, a menu or the browser.
export function keyOf(event) {
  const target = event.composedPath()[0];
  const typing = target.matches?.("textarea, select, input:not([type=radio], [type=checkbox])");
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (typing || event.altKey || (key === "Enter" && target.matches?.("button, a, summary"))) return null;
  if (event.ctrlKey || event.metaKey) return key === "z" && !event.shiftKey ? "u" : null;
  return key;
}
