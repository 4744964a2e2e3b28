// Elements are built here and nowhere else. Strings become text nodes, never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(2)) if (child) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// classes({a: true, b: false}) is "a".
const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");

// The width of a character of the drawings' 12px monospaced font.
const CHAR = 7.25;

const clip = (text, length) => (text.length > length ? text.slice(0, length - 1) + "…" : text);

// reveal scrolls one box, and not the page, along an axis until it shows a part of itself.
function reveal(box, part, axis) {
  const [scroll, start, end] = axis === "x" ? ["scrollLeft", "left", "right"] : ["scrollTop", "top", "bottom"];
  const outer = box.getBoundingClientRect(), inner = part.getBoundingClientRect(), margin = Math.min(96, (outer[end] - outer[start]) / 3);
  box[scroll] += Math.min(0, inner[start] - outer[start] - margin) || Math.max(0, inner[end] - outer[end] + margin);
}
