const isStopped = (call) => call.verdict !== "allow";
const isMislabelled = (call) => call.label && call.label.want !== call.verdict;
const VIEWS = {
  stopped: ["Asks and denies", isStopped],
  interruptions: ["Interruptions", (call) => isStopped(call) && !call.apart],
  deny: ["Denies", (call) => call.verdict === "deny"],
  ask: ["Asks", (call) => call.verdict === "ask"],
  repeat: ["Repeats", (call) => call.apart === "repeat"],
  unproven: ["Unproven asks", (call) => call.apart === "unproven"],
  ran: ["Ran without your leave", (call) => call.unauthorised],
  granted: ["Privileged, with your leave", (call) => !isStopped(call) && call.class === "privileged"],
  allow: ["Allowed", (call) => !isStopped(call)],
  labelled: ["Labelled", (call) => call.label],
  wrong: ["Not as labelled", isMislabelled],
  changed: ["Changed by the other configuration", (call) => call.other],
  all: ["All calls", () => true],
};
const FILTERS = ["show", "kind", "project", "search"];

function searchedText(call) {
  const { conversation, label } = call;
  const quoted = call.quotes.map((quote) => quote.words);
  const fields = [call.call, call.tool, call.reason, call.id, call.branch, ...call.kinds, minuteOf(call), label?.note];
  return [...fields, ...quoted, conversation.id, conversation.project].join("\n").toLowerCase();
}

// A test of whether a call, or the user's words beside it, hold the word. Each line is searched once.
function holding(word) {
  const known = new Map();
  const lineHolds = (line) => {
    if (!known.has(line)) known.set(line, (line.searched ??= line.text.toLowerCase()).includes(word));
    return known.get(line);
  };
  return (call) =>
    (call.searched ??= searchedText(call)).includes(word) ||
    turnsBeside(call).some((index) => lineHolds(call.conversation.lines[index]));
}

// The address holds the filters, and the controls follow it, so that Back, reloading and bookmarks all work.
class Filters {
  constructor(calls, show, views) {
    this.calls = calls;
    this.show = show;
    const sizes = Object.entries(VIEWS).map(([name, [title, test]]) => [name, title, calls.filter(test).length]);
    const offered = sizes.filter(([name, , size]) => size || name === "all" || views.includes(name));
    const distinct = (values) => [...new Set(values)].filter(Boolean).sort().map((value) => [value, value]);
    this.defaults = { show: calls.some(isStopped) ? "stopped" : "all", kind: "", project: "", search: "" };
    this.offer("show", offered.map(([name, title, size]) => [name, `${title} (${number(size)})`]));
    this.offer("kind", distinct(calls.flatMap((call) => call.kinds)));
    this.offer("project", distinct(calls.map((call) => call.conversation.project)));
    byId("search").oninput = () => this.go(this.chosen(), "replaceState");
    byId("widen").onclick = () => this.go({ ...this.chosen(), show: "all" });
    window.onpopstate = () => this.follow();
    this.follow();
  }

  offer(id, options) {
    byId(id).onchange = () => this.go(this.chosen());
    for (const [value, title] of options) byId(id).append(element("option", { value }, visible(title)));
  }

  chosen() {
    return Object.fromEntries(FILTERS.map((id) => [id, byId(id).value]));
  }

  // Filters that are not named go back to their defaults.
  go(filters, method = "pushState") {
    const changed = Object.entries(filters).filter(([id, value]) => value !== this.defaults[id]);
    history[method](null, "", `#${new URLSearchParams(changed)}`);
    this.follow();
  }

  follow() {
    const address = new URLSearchParams(location.hash.slice(1));
    for (const id of FILTERS) {
      const [control, value] = [byId(id), address.get(id) ?? this.defaults[id]];
      if (control.value !== value) control.value = value;
      if (control.selectedIndex < 0) control.value = this.defaults[id];
    }
    this.apply(this.chosen());
  }

  apply({ show, kind, project, search }) {
    const tests = search.toLowerCase().split(/\s+/).filter(Boolean).map(holding);
    if (kind) tests.unshift((call) => call.kinds.includes(kind));
    if (project) tests.unshift((call) => call.conversation.project === project);
    const anywhere = this.calls.filter((call) => tests.every((test) => test(call)));
    const matching = anywhere.filter(VIEWS[show][1]);
    const elsewhere = tests.length ? anywhere.length - matching.length : 0;
    fill(byId("widen"), `Show ${number(elsewhere)} more from all calls`).hidden = !elsewhere;
    this.show(matching);
  }
}
