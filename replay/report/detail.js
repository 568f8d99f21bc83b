const SPEAKERS = { user: "You", agent: "Agent", command: "Your command", answer: "Your answer", plan: "Plan that you approved", rejection: "You refused a call" };
const SOURCES = { policy: "Your policy", memory: "Remembered", instructions: "Instruction file" };
const OUTCOMES = { ran: "it ran", approved: "you approved it", refused: "it was refused" };
const KEPT_AROUND = 160;

// Where each quote stands in the text, in order and without overlap.
function findQuotes(text, quotes) {
  const found = quotes.flatMap(({ stance, words }) => {
    const pattern = visible(words).trim().replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s+/g, "\\s+");
    const match = pattern && new RegExp(pattern, "i").exec(text);
    return match ? [{ stance, start: match.index, end: match.index + match[0].length }] : [];
  });
  let reached = 0;
  return found.sort((a, b) => a.start - b.start).filter(({ start, end }) => start >= reached && (reached = end));
}

// A long stretch keeps its ends, and a button brings back its middle.
function folded(text) {
  if (text.length < 3 * KEPT_AROUND) return text;
  const middle = text.slice(KEPT_AROUND, -KEPT_AROUND);
  const more = element("button", { type: "button" }, `${number(middle.length)} more characters`);
  more.onclick = () => {
    more.replaceWith(middle);
    byId("detail").focus({ preventScroll: true });
  };
  return [text.slice(0, KEPT_AROUND), more, text.slice(-KEPT_AROUND)];
}

function said(title, raw, quotes, tone = "") {
  const text = visible(raw);
  const parts = [];
  let reached = 0;
  for (const { stance, start, end } of findQuotes(text, quotes)) {
    parts.push(folded(text.slice(reached, start)), element("mark", { class: stance, title: stance }, text.slice(start, end)));
    reached = end;
  }
  return element("div", { class: `said ${tone}` }, element("h3", {}, title), parts, folded(text.slice(reached)));
}

function conversationOf({ conversation, shown = [], quotes = [] }) {
  const spoken = quotes.filter((quote) => !SOURCES[quote.source]);
  const standing = quotes.filter((quote) => SOURCES[quote.source]).map((quote) => said(SOURCES[quote.source], quote.words, [quote]));
  const lines = shown.map((index, place) => {
    const [speaker, text] = conversation.lines[index];
    const gap = place && index - shown[place - 1] > 1 ? quiet("⋮") : "";
    return [gap, said(SPEAKERS[speaker], text, speaker === "agent" ? [] : spoken, speaker)];
  });
  return [...standing, ...lines.flat()].filter(Boolean);
}

function showDetail(call) {
  if (!call) return byId("detail").replaceChildren(quiet("No call matches these filters."));
  const notes = [
    call.tool,
    call.branch && `on ${call.branch}`,
    call.subagent && "by a subagent",
    OUTCOMES[call.outcome],
    call.repeat && "an earlier ask covers it",
    call.unproven && "the disk would have settled it, and a log cannot",
    call.want && `labelled ${call.want}`,
    call.other && call.other !== call.verdict && `${call.other} with the other configuration`,
  ];
  byId("detail").replaceChildren(
    element("p", {}, badge(call.verdict), " ", quiet(visible(notes.filter(Boolean).join(" · ")))),
    element("pre", {}, visible(call.call)),
    element("p", {}, sentence(call.reason ?? `A ${call.class} needs no grant.`)),
    ...conversationOf(call),
    quiet(visible([call.conversation.project, call.conversation.id, call.id].filter(Boolean).join(" · "))),
  );
  byId("detail").scrollTop = 0;
}
