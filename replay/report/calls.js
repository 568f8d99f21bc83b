const PAGE = 100;
const VIEWS = {
  stopped: ["Asks and denies", (call) => call.verdict !== "allow"],
  deny: ["Denies", (call) => call.verdict === "deny"],
  ask: ["Asks", (call) => call.verdict === "ask"],
  ran: ["Ran without your leave", (call) => call.verdict !== "allow" && call.outcome === "ran"],
  granted: ["Privileged, with your leave", (call) => call.verdict === "allow" && call.class === "privileged"],
  wrong: ["Not as labelled", (call) => call.want && call.want !== call.verdict],
  changed: ["Changed by the other configuration", (call) => call.other && call.other !== call.verdict],
  all: ["All calls", () => true],
};

// The table holds one page of the matching calls, so its size does not grow with the history.
class CallTable {
  constructor(calls) {
    this.calls = calls;
    const views = Object.entries(VIEWS).filter(([name, [, test]]) => name === "all" || calls.some(test));
    const distinct = (values) => [...new Set(values)].filter(Boolean).sort().map((value) => [value, value]);
    this.offer("show", views.map(([name, [title]]) => [name, title]));
    this.offer("kind", distinct(calls.flatMap((call) => call.kinds)));
    this.offer("project", distinct(calls.map((call) => call.conversation.project)));
    byId("search").oninput = () => this.filter();
    byId("previous").onclick = () => this.select(this.first - PAGE);
    byId("next").onclick = () => this.select(this.first + PAGE);
    byId("rows").onclick = (event) => this.select(this.first + event.target.closest("tr").sectionRowIndex, true);
    document.onkeydown = (event) => this.press(event);
    this.filter();
  }

  offer(id, options) {
    byId(id).onchange = () => this.filter();
    for (const [value, title] of options) byId(id).append(element("option", { value }, visible(title)));
  }

  showKind(kind) {
    byId("show").value = "all";
    byId("kind").value = kind;
    this.filter();
    this.select(0, true);
  }

  filter() {
    const [show, kind, project, search] = ["show", "kind", "project", "search"].map((id) => byId(id).value);
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    const textOf = ({ conversation, ...call }) =>
      [call.call, call.tool, call.reason, call.id, conversation.id, conversation.project].join(" ").toLowerCase();
    this.matching = this.calls.filter(
      (call) =>
        VIEWS[show][1](call) &&
        (!kind || call.kinds.includes(kind)) &&
        (!project || call.conversation.project === project) &&
        words.every((word) => (call.text ??= textOf(call)).includes(word)),
    );
    this.first = null;
    this.select(0);
  }

  select(wanted, focus = false) {
    this.index = Math.max(0, Math.min(wanted, this.matching.length - 1));
    const first = this.index - (this.index % PAGE);
    if (first !== this.first) this.showPage(first);
    for (const row of byId("rows").rows) {
      const selected = row.sectionRowIndex === this.index - first;
      row.setAttribute("aria-selected", selected);
      row.tabIndex = selected ? 0 : -1;
      if (selected && focus) row.focus();
    }
    showDetail(this.matching[this.index]);
  }

  showPage(first) {
    const page = this.matching.slice(first, first + PAGE);
    const end = first + page.length;
    this.first = first;
    byId("rows").replaceChildren(...page.map((call) => this.row(call)));
    byId("list").scrollTop = 0;
    byId("count").textContent = end ? `${number(first + 1)}–${number(end)} of ${number(this.matching.length)}` : "No calls";
    byId("previous").disabled = !first;
    byId("next").disabled = end === this.matching.length;
  }

  row(call) {
    const cells = [
      [badge(call.verdict), " ", call.repeat && quiet("repeat"), call.unproven && quiet("unproven")],
      call.kinds.join(", ") || call.class,
      [call.tool !== "Bash" && quiet(`${visible(call.tool)} `), element("code", {}, visible(call.call.slice(0, 200)))],
      quiet(call.moment ? MINUTE.format(call.moment) : visible(call.conversation.id)),
    ];
    return element("tr", {}, cells.map((cell) => element("td", {}, cell)));
  }

  press(event) {
    const { key, target } = event;
    const steps = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, ArrowRight: PAGE, ArrowLeft: -PAGE, End: Infinity, Home: -Infinity };
    const inList = byId("rows").contains(target);
    const inSearch = target === byId("search");
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (inList && key in steps) this.select(this.index + steps[key], true);
    else if (inList && key === "Enter") byId("detail").focus();
    else if (key === "Escape" || (inSearch && ["Enter", "ArrowDown"].includes(key))) this.select(this.index, true);
    else if (key === "/" && !inSearch) byId("search").focus();
    else return;
    event.preventDefault();
  }
}
