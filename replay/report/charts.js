const MOST_COLUMNS = 60;
const PERIODS = [["day", 1], ["week", 7], ["four weeks", 28], ["year", 365]];
const tally = () => ({ allow: 0, ask: 0, deny: 0, total: 0 });

function segments(counts, verdicts, dimension, whole) {
  return verdicts.filter((verdict) => counts[verdict]).map((verdict) => {
    const segment = element("i", { class: verdict });
    segment.style[dimension] = `${(100 * counts[verdict]) / whole}%`;
    return segment;
  });
}

function showKinds(calls, choose) {
  const kinds = new Map();
  for (const call of calls) {
    for (const kind of call.class === "privileged" ? call.kinds : []) {
      if (!kinds.has(kind)) kinds.set(kind, tally());
      kinds.get(kind)[call.verdict]++;
      kinds.get(kind).total++;
    }
  }
  const ranked = [...kinds].sort(([, a], [, b]) => b.total - a.total);
  for (const [kind, counts] of ranked) {
    const title = `${kind}: ${VERDICTS.map((verdict) => `${number(counts[verdict])} ${verdict}`).join(", ")}`;
    const bar = element("span", { class: "bar" }, segments(counts, VERDICTS, "width", ranked[0][1].total));
    const total = element("span", {}, number(counts.total));
    const button = element("button", { type: "button", title, "aria-label": title }, kind, bar, total);
    button.onclick = () => choose(kind);
    byId("kinds").append(button);
  }
  if (!ranked.length) byId("kinds").append(quiet("No call was privileged."));
}

// `calls` come latest first.
function showTimeline(calls) {
  const dated = calls.filter((call) => call.moment);
  if (!dated.length) return byId("timeline").append(quiet("These calls have no dates."));
  const [first, last] = [dated.at(-1).moment, dated[0].moment].map((moment) => new Date(moment));
  const dayOf = (date) => Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / 864e5;
  const start = dayOf(first);
  const span = dayOf(last) - start + 1;
  const [period, days] = PERIODS.find(([, days]) => span / days <= MOST_COLUMNS) ?? PERIODS.at(-1);
  const bins = Array.from({ length: Math.ceil(span / days) }, tally);
  for (const call of dated) {
    const bin = bins[Math.floor((dayOf(new Date(call.moment)) - start) / days)];
    bin.total++;
    if (!call.repeat && !call.unproven) bin[call.verdict]++;
  }
  const peak = Math.max(1, ...bins.map((bin) => bin.ask + bin.deny));
  const columns = bins.map((bin, index) => {
    const date = DAY.format(new Date(first.getFullYear(), first.getMonth(), first.getDate() + index * days));
    const title = `${date}: ${number(bin.ask)} ask, ${number(bin.deny)} deny in ${counted(bin.total, "call")}`;
    return element("div", { title, role: "img", "aria-label": title }, segments(bin, ["ask", "deny"], "height", peak));
  });
  const axis = (way, ...ends) => element("div", { class: `axis ${way}` }, ends.map((end) => element("span", {}, end)));
  byId("timeline-title").textContent = `Interruptions per ${period}`;
  byId("timeline").append(
    axis("up", number(peak), "0"),
    element("div", { class: "columns" }, columns),
    axis("along", DAY.format(first), DAY.format(last)),
  );
}
