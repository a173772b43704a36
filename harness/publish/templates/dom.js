// What the other scripts share. Text enters the page only as text nodes and attribute values.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const commas = new Intl.NumberFormat("en").format;
const counted = (number, noun) => `${commas(number)} ${noun}${number === 1 ? "" : "s"}`;
const range = (from, to) => Array.from({ length: Math.max(0, to - from) }, (_, at) => from + at);

// The same figure as `percent` in labels.py.
function percent(part, whole = 1) {
  const exact = (100 * part) / whole;
  const rounded = exact % 1 === 0.5 ? 2 * Math.round(exact / 2) : Math.round(exact);
  return rounded === 0 && part > 0 ? "<1%" : rounded === 100 && part < whole ? ">99%" : `${rounded}%`;
}

// Whether the words of a search all occur in a text, in their order.
function matches(text, search) {
  let end = 0;
  return search.toLowerCase().split(/\s+/).every((word) => {
    const start = text.toLowerCase().indexOf(word, end);
    end = start + word.length;
    return start >= 0;
  });
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter(Boolean));
  return element;
}
const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");
