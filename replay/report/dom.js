const VERDICTS = ["allow", "ask", "deny"];
const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => (share === null ? "–" : `${+(share * 100).toFixed(1)}%`);
const DAY = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", year: "numeric" });
const MINUTE = new Intl.DateTimeFormat("sv-SE", { dateStyle: "short", timeStyle: "short" });

// Every string becomes a text node: the page never parses log text as HTML.
function element(name, attributes, ...children) {
  const node = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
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
const quiet = (text) => element("small", { class: "quiet" }, text);
