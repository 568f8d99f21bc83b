const MOST_COLUMNS = 60;
const DAY_MS = 864e5;
const PERIODS = [["day", 1], ["week", 7], ["four weeks", 28], ["year", 365]];
// Both charts split calls this way, so that their asks and denies are the tile's interruptions.
const PARTS = { allow: "allow", ask: "ask", deny: "deny", apart: "repeat or unproven" };
const STOPS = ["ask", "deny", "apart"];

const newTally = () => ({ allow: 0, ask: 0, deny: 0, apart: 0, total: 0 });
const described = (tally, parts) => parts.map((part) => `${number(tally[part])} ${PARTS[part]}`).join(", ");
const legend = (parts) => parts.map((part) => element("span", {}, element("i", { class: part }), PARTS[part]));

function count(tally, call) {
  tally[call.apart ? "apart" : call.verdict]++;
  tally.total++;
}

function segments(tally, parts, dimension, whole) {
  return parts.filter((part) => tally[part]).map((part) => {
    const segment = element("i", { class: part });
    segment.style[dimension] = `${(100 * tally[part]) / whole}%`;
    return segment;
  });
}

function showKinds(calls, choose) {
  const parts = Object.keys(PARTS);
  const kinds = new Map();
  for (const call of calls.filter((call) => call.class === "privileged")) {
    for (const kind of call.kinds.filter((kind) => kind !== "read" && kind !== "write")) {
      if (!kinds.has(kind)) kinds.set(kind, newTally());
      count(kinds.get(kind), call);
    }
  }
  const ranked = [...kinds].sort(([, a], [, b]) => b.total - a.total);
  const bars = ranked.map(([kind, tally]) => {
    const title = `${kind}: ${described(tally, parts)}`;
    const bar = element("span", { class: "bar" }, segments(tally, parts, "width", ranked[0][1].total));
    const total = element("span", {}, number(tally.total));
    return button({ title, "aria-label": title }, () => choose({ show: "all", kind }), kind, bar, total);
  });
  fill(byId("kinds"), bars.length ? bars : quiet("No call was privileged."));
  fill(byId("kinds-legend"), legend(parts));
}

function showTimeline(calls) {
  const dated = calls.map((call) => [Date.parse(dayOf(call)) / DAY_MS, call]).filter(([day]) => day);
  if (!dated.length) return fill(byId("timeline"), quiet("These calls have no dates."));
  const [first, last] = [Math.min, Math.max].map((pick) => dated.reduce((best, [day]) => pick(best, day), dated[0][0]));
  const date = (day) => new Date(day * DAY_MS).toISOString().slice(0, 10);
  const span = last - first + 1;
  const [period, days] = PERIODS.find(([, days]) => span / days <= MOST_COLUMNS) ?? PERIODS.at(-1);
  const bins = Array.from({ length: Math.ceil(span / days) }, newTally);
  for (const [day, call] of dated) count(bins[Math.floor((day - first) / days)], call);
  const peak = Math.max(1, ...bins.map((bin) => bin.total - bin.allow));
  const columns = bins.map((bin, index) => {
    const title = `${date(first + index * days)}: ${described(bin, STOPS)} in ${counted(bin.total, "call")}`;
    return element("div", { title, role: "img", "aria-label": title }, segments(bin, STOPS, "height", peak));
  });
  const axis = (way, ...ends) => element("div", { class: `axis ${way}` }, ends.map((end) => element("span", {}, end)));
  fill(byId("timeline-title"), `Asks and denies per ${period}`);
  fill(byId("timeline-legend"), legend(STOPS));
  fill(
    byId("timeline"),
    axis("up", number(peak), "0"),
    element("div", { class: "columns" }, columns),
    axis("along", date(first), date(last)),
  );
}
