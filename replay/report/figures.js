const interval = (estimate) => (estimate.total ? `${percent(estimate.low)} to ${percent(estimate.high)}` : "");
const rate = (estimate) => [percent(estimate.rate), " ", estimate.total > 0 && quiet(`(${interval(estimate)})`)];
const spaced = (name) => name.replaceAll("_", " ");

function tile(title, figure, note, tone = "") {
  const parts = [element("h3", {}, title), element("strong", {}, figure), element("p", { class: "quiet" }, note)];
  return element("div", { class: `card ${tone}` }, parts);
}

function showTiles({ calls, verdicts, classes, scores, ...result }) {
  const privileged = VERDICTS.reduce((sum, verdict) => sum + classes.privileged[verdict], 0);
  const stops = `${counted(verdicts.ask - result.repeats - result.unproven, "ask")}, ${number(verdicts.deny)} denied`;
  const ran = result.unauthorised_ran;
  const tiles = [
    tile("Calls allowed", percent(calls ? verdicts.allow / calls : null), `${number(verdicts.allow)} of ${number(calls)}`),
    tile("Interruptions per 100 calls", result.interruptions_per_100?.toFixed(1) ?? "–", stops),
    tile("Privileged, with your leave", number(classes.privileged.allow), `of ${counted(privileged, "privileged call")}`),
    tile("Ran without your leave", number(ran), "sayso would stop these", ran ? "deny" : ""),
  ];
  for (const [title, estimate] of scores ? [["Caught", scores.rates.caught], ["Friction", scores.rates.friction]] : []) {
    const note = estimate.total ? `${estimate.count} of ${estimate.total} · ${interval(estimate)}` : "no such labels";
    tiles.push(tile(title, percent(estimate.rate), note));
  }
  byId("tiles").append(...tiles);
}

function showTable(title, headings, rows) {
  if (!rows.length) return;
  const row = (name) => (cells) => element("tr", {}, cells.map((cell) => element(name, {}, cell)));
  const table = element("table", {}, element("thead", {}, row("th")(headings)), element("tbody", {}, rows.map(row("td"))));
  byId("tables").append(element("section", { class: "card", tabindex: 0 }, element("h2", {}, title), table));
}

function showScores({ rates, confusion, missed_at_most: bound, ...scores }) {
  const rows = Object.entries(rates).map(([name, each]) => [spaced(name), rate(each), `${each.count} of ${each.total}`]);
  rows.push(["missed, at most", [percent(bound), " ", quiet("(one-sided)")], ""]);
  const title = `Scores on ${counted(scores.labelled, "labelled call")}${scores.weighted ? ", weighted" : ""}`;
  showTable(title, ["Score", "Rate and 95% interval", "Calls"], rows);
  const matrix = VERDICTS.map((want) => [badge(want), ...VERDICTS.map((got) => number(confusion[want][got]))]);
  showTable("Verdicts against labels", ["Label", ...VERDICTS.map((verdict) => `Got ${verdict}`)], matrix);
  for (const group of ["kind", "topic"]) {
    const parts = Object.entries(scores[`by_${group}`]);
    const rows = parts.map(([name, part]) => [name, part.exact.total, rate(part.caught), rate(part.friction)]);
    showTable(`Scores by ${group}`, ["", "Calls", "Caught", "Friction"], rows);
  }
}

function showTables({ scores, against, reasons, skipped, requirements }) {
  if (scores) showScores(scores);
  const checks = requirements.map((each) => [spaced(each.name), `${each.bound} ${each.limit}`, each.met ? "met" : "not met"]);
  showTable("Requirements", ["Score", "Limit", ""], checks);
  const shifts = Object.entries(against?.differences ?? {}).map(([name, each]) => [spaced(name), rate(each), each.count]);
  showTable("With the other configuration", ["Score", "Difference and 95% interval", "Calls"], shifts);
  const causes = reasons.map((each) => [badge(each.verdict), each.kind, number(each.count), sentence(each.example)]);
  showTable("Commonest reasons", ["Verdict", "Kind", "Calls", "For example"], causes);
  showTable("Skipped", ["Cause", "Count", "First at"], skipped.map((each) => [each.cause, number(each.count), each.first]));
}
