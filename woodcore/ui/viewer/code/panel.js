// Beside the picture: its name and note, the tool's settings, archetypes and the checklist.

import { button, el, figure, fileName } from "./dom.js";

export class Panel {
  constructor(viewer) {
    this.viewer = viewer;
    this.about = el("div", { className: "about" });
    this.naming = this.#naming();
    this.note = el("textarea", { placeholder: "Note (N)", label: "Note", rows: 1 });
    this.note.onchange = () => this.saveNote();
    this.note.oninput = () => viewer.drawSaving();
    this.note.onkeydown = (event) => {
      if (["Enter", "Escape"].includes(event.key) && !event.shiftKey) {
        event.preventDefault();
        viewer.focus();
      }
    };
    this.drawing = this.#drawing();
    this.scaling = this.#scaling();
    this.similar = el("section");
    this.archetypes = el("section", { className: "archetypes" });
    this.checklist = this.#checklist();
    const parts = [this.about, this.naming, this.note, this.drawing, this.scaling, viewer.anatomy.element, this.similar, this.archetypes, this.checklist];
    this.element = el("aside", {}, parts);
  }

  get noteIsUnsaved() {
    return Boolean(this.item) && this.note.value.trim() !== this.item.note;
  }

  saveNote() {
    if (this.noteIsUnsaved) this.viewer.edits.note(this.item, this.note.value.trim(), this.viewer.index);
  }

  draw() {
    const { item, regions, queue, server, data } = this.viewer;
    const fresh = item !== this.item;
    this.item = item;
    this.element.hidden = !item;
    if (!item) return;
    const { taxon } = item.record;
    const doubt = taxon && item.suggestion && `The model would say ${item.suggestion.taxon} (${item.suggestion.chance}).`;
    const standing = (item.excluded && "Its specimen is excluded.") || (item.flagged && "Its specimen is flagged.");
    const lines = [`${item.accession ?? "Specimen unknown"} · ${fileName(item.file)}`, item.mark && `Marked: ${data.marks[item.mark]}`, standing, doubt];
    this.about.replaceChildren(el("h2", {}, taxon ?? "No name"), ...lines.filter(Boolean).map((line) => el("p", {}, line)));
    if (fresh || !this.note.matches(":focus")) this.note.value = item.note;

    this.naming.hidden = Boolean(taxon);
    if (fresh) {
      this.name.value = item.suggestion?.taxon ?? "";
      this.hint.textContent = item.suggestion ? `Suggested, at ${item.suggestion.chance}. It can only suggest woods that the collection has.` : "";
      this.similar.replaceChildren();
    }
    this.drawing.hidden = !(["box", "polygon"].includes(regions.tool) || item.regions[regions.selected]);
    this.label.value = regions.label;
    this.remove.hidden = !item.regions[regions.selected];
    this.scaling.hidden = regions.tool !== "ruler";
    this.setScale.disabled = !regions.measured;
    this.source.textContent = `Drag to measure. Along a photographed bar, this sets the scale of every image from ${item.source}.`;

    const archetypes = queue.archetypesBeside(item);
    const shown = `${taxon} ${archetypes.map((image) => image.hash)}`;
    if (shown !== this.shown) {
      const figures = archetypes.map((image) => figure(server, image, image.accession ?? fileName(image.file)));
      const content = figures.length ? el("div", { className: "figures" }, figures) : el("p", {}, "No other image of this wood is an archetype yet.");
      this.archetypes.replaceChildren(...(taxon ? [el("h3", {}, "Archetypes"), content] : []));
      this.shown = shown;
    }
    if (this.checklist.open) for (const [key, choice] of this.choices) choice.value = item.record.features[key] ?? "";
  }

  async findSimilar() {
    const { item, server } = this.viewer;
    const found = await server.ask("similar", { image: item.hash });
    if (item !== this.item) return;
    const figures = found?.map((image) => figure(server, image, image.taxon ?? "No name", image.accession ?? fileName(image.file)));
    const content = figures ? el("div", { className: "figures similar" }, figures) : el("p", {}, "Press “Look over the collection” first.");
    this.similar.replaceChildren(el("h3", {}, "Most similar"), content);
  }

  #naming() {
    const known = el("datalist", { id: "taxa" }, this.viewer.data.taxa.map((value) => el("option", { value })));
    this.name = el("input", { label: "Name of the wood", placeholder: "Name of the wood" });
    this.name.setAttribute("list", "taxa");
    this.hint = el("p");
    const form = el("form", {}, known, this.name, el("button", {}, el("kbd", {}, "Y"), "Accept"), this.hint);
    form.onsubmit = (event) => {
      event.preventDefault();
      this.viewer.act("y");
      this.viewer.focus();
    };
    return form;
  }

  #drawing() {
    const { data, regions } = this.viewer;
    const groups = Object.entries(data.labels).map(([label, own]) => el("optgroup", { label }, own.map((text) => el("option", {}, text))));
    this.label = el("select", { label: "The region shows" }, groups);
    this.label.onchange = () => {
      regions.relabel(this.label.value);
      this.viewer.focus();
    };
    this.remove = button("Delete", () => regions.remove());
    return el("form", {}, el("h3", {}, "The region shows"), this.label, this.remove);
  }

  #scaling() {
    const millimetres = el("input", { type: "number", min: 0.0001, step: "any", required: true, label: "Its length in mm", placeholder: "Its length in mm" });
    this.setScale = el("button", {}, "Set the scale");
    this.source = el("p");
    const form = el("form", {}, el("h3", {}, "Ruler"), this.source, millimetres, this.setScale);
    form.onsubmit = (event) => {
      event.preventDefault();
      const { edits, regions, index } = this.viewer;
      edits.scale(this.item, (1000 * millimetres.valueAsNumber) / regions.measured, index);
      this.viewer.anatomy.load();
      this.viewer.focus();
    };
    return form;
  }

  #checklist() {
    const { data } = this.viewer;
    this.choices = new Map();
    const row = ({ key, group, name, iawa, help }) => {
      const states = [el("option", { value: "" }, "not assessed"), ...data.states.map((state) => el("option", {}, state))];
      const choice = el("select", { label: `${group}: ${name}` }, states);
      choice.onchange = () => this.viewer.edits.feature(this.item, key, choice.value || null, this.viewer.index);
      this.choices.set(key, choice);
      return el("div", { className: "feature-row" }, el("span", {}, name, iawa && el("small", {}, ` IAWA ${iawa}`)), choice, el("small", {}, help));
    };
    const groups = [...Map.groupBy(data.features, (feature) => feature.group)];
    const lists = groups.map(([group, own]) => el("details", {}, el("summary", {}, group), own.map(row)));
    return el("details", { ontoggle: () => this.draw() }, el("summary", {}, el("h3", {}, "This specimen’s hand-lens features")), lists);
  }
}
