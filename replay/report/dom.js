const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
// Dates are the log's own, in UTC, as in the terminal.
const dayOf = (call) => call.time.slice(0, 10);
const minuteOf = (call) => call.time.slice(0, 16).replace("T", " ");

// Every string becomes a text node: the page never parses log text as HTML.
function element(name, attributes, ...children) {
  const node = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  return fill(node, children);
}

// Replaces the node's children. They may come in nested lists, and empty ones are left out.
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

function button(attributes, action, ...children) {
  const node = element("button", { type: "button", ...attributes }, children);
  node.onclick = action;
  return node;
}

// Control and direction characters could make a command read as another one.
function visible(text) {
  const hidden = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replaceAll("\r\n", "\n").replace(hidden, escaped);
}

const sentence = (reason) => visible(reason).replace(/^sayso: (.)/, (_, first) => first.toUpperCase());
const badge = (verdict) => element("span", { class: `badge ${verdict}` }, verdict);
const quiet = (text) => element("small", { class: "quiet" }, visible(text));
const dotted = (...parts) => parts.filter(Boolean).join(" · ");
