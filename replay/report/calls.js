const PAGE = 100;

// How many of the calls are no interruption although they are asks, as a clause.
function apartAmong(calls) {
  const parts = [["repeat", "repeat"], ["unproven", "unproven ask"]].flatMap(([cause, noun]) => {
    const count = calls.filter((call) => call.apart === cause).length;
    return count ? [counted(count, noun)] : [];
  });
  return parts.length ? `, including ${parts.join(" and ")}` : "";
}

function rowOf(call) {
  const subject = [call.tool !== "Bash" && quiet(`${call.tool} `), element("code", {}, visible(call.call.slice(0, 200)))];
  const cells = [
    [badge(call.verdict), " ", call.apart && quiet(call.apart)],
    call.kinds.join(", "),
    [element("p", { class: "subject" }, subject), isMislabelled(call) && labelRemark(call), otherRemark(call)],
    quiet(minuteOf(call) || call.conversation.id),
  ];
  return element("tr", {}, cells.map((cell) => element("td", {}, cell)));
}

// The table holds one page of the matching calls, so its size does not grow with the history.
class CallTable {
  constructor() {
    byId("previous").onclick = () => this.select(this.first - PAGE);
    byId("next").onclick = () => this.select(this.first + PAGE);
    byId("rows").onclick = (event) => this.select(this.first + event.target.closest("tr").sectionRowIndex, true);
    document.onkeydown = (event) => this.press(event);
  }

  show(matching) {
    this.matching = matching;
    this.apart = apartAmong(matching);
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
    const range = `${number(first + 1)}–${number(end)} of ${number(this.matching.length)}`;
    this.first = first;
    fill(byId("rows"), page.map(rowOf));
    byId("list").scrollTop = 0;
    byId("count").textContent = end ? range + this.apart : "No calls";
    byId("previous").disabled = !first;
    byId("next").disabled = end === this.matching.length;
  }

  press(event) {
    const { key, target } = event;
    const steps = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, ArrowRight: PAGE, ArrowLeft: -PAGE, End: Infinity, Home: -Infinity };
    const inList = byId("rows").contains(target);
    const inSearch = target === byId("search");
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (inList && key in steps) this.select(this.index + steps[key], true);
    else if (inList && key === "Enter") byId("conversation").focus();
    else if (key === "Escape" || (inSearch && ["Enter", "ArrowDown"].includes(key))) this.select(this.index, true);
    else if (key === "/" && !inSearch) byId("search").focus();
    else return;
    event.preventDefault();
  }
}
