// Making elements. Children are added as text, so a name is never read as markup.

export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  if (properties.label && tag !== "optgroup") element.ariaLabel = properties.label;
  element.append(...children.flat().filter(Boolean));
  return element;
}

export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function button(text, onclick, key) {
  return el("button", { type: "button", onclick }, key && el("kbd", {}, key), text);
}

export function fileName(path) {
  return path.split("/").pop();
}

export function figure(server, image, ...captions) {
  const picture = el("img", { src: server.picture(image, "small"), alt: fileName(image.file) });
  return el("figure", {}, picture, el("figcaption", {}, captions.filter(Boolean).map((line) => el("span", {}, line))));
}

export function length(micrometres) {
  const rounded = (number) => Number(number.toPrecision(3));
  return micrometres < 1000 ? `${rounded(micrometres)} µm` : `${rounded(micrometres / 1000)} mm`;
}
