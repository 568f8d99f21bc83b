const SPEAKERS = {
  user: "You",
  agent: "Agent",
  command: "Your command",
  answer: "Your answer",
  plan: "Plan that you approved",
  rejection: "You refused a call",
};
const SOURCES = { policy: "Your policy", memory: "Remembered", instructions: "Instruction file", approval: "At a permission prompt" };
const FORCES = { grant: "allows it", ban: "forbids it", hold: "makes sayso ask", insufficient: "no longer enough" };
const TURNS_SHOWN = 3;
const KEPT_AROUND = 160; // characters

// The indexes of the user's lines beside a call: the latest few, and those that its verdict rests on.
function turnsBeside(call) {
  const quoted = call.quotes.map((quote) => quote.line).filter((line) => line !== null);
  return [...call.conversation.turns.slice(Math.max(0, call.turnsHeard - TURNS_SHOWN), call.turnsHeard), ...quoted];
}

// Those lines, each after the agent's words that it may answer, and the agent's last words before the call.
function linesBeside(call) {
  const turns = turnsBeside(call);
  const isAgents = (index) => call.conversation.lines[index]?.speaker === "agent";
  const before = [...turns, call.heard].map((index) => index - 1).filter(isAgents);
  return new Set([...turns, ...before]);
}

// A long stretch keeps its ends, and a button brings back its middle.
function folded(characters) {
  const part = (start, end) => visible(characters.slice(start, end).join(""));
  if (characters.length < 3 * KEPT_AROUND) return part(0);
  const unfold = ({ target }) => {
    target.replaceWith(part(KEPT_AROUND, -KEPT_AROUND));
    byId("conversation").focus({ preventScroll: true });
  };
  const more = button({}, unfold, `${number(characters.length - 2 * KEPT_AROUND)} more characters`);
  return [part(0, KEPT_AROUND), more, part(-KEPT_AROUND)];
}

// Ranges count code points, as Python does. Where two overlap, the first keeps the overlap.
function marked(text, quotes) {
  const characters = [...text];
  const parts = [];
  let reached = 0;
  for (const { force, start, end } of [...quotes].sort((a, b) => a.start - b.start)) {
    const from = Math.max(start, reached);
    if (from >= end) continue;
    const mark = element("mark", { class: force, title: FORCES[force] }, visible(characters.slice(from, end).join("")));
    parts.push(folded(characters.slice(reached, from)), mark);
    reached = end;
  }
  return [parts, folded(characters.slice(reached))];
}

function said(title, text, quotes, speaker = "") {
  const kinds = ["said", speaker, quotes.length && "quoted"].filter(Boolean);
  return element("div", { class: kinds.join(" ") }, element("h3", {}, title), marked(text, quotes));
}

function unspoken(quote) {
  return said(SOURCES[quote.source] ?? "You said", quote.words, [{ ...quote, start: 0, end: Infinity }]);
}

// The lines from `start` to `end`. Each run of lines that are not shown becomes a button that opens them all.
function passage(call, shown, start, end) {
  const parts = [];
  let hidden = 0;
  for (let index = start; index <= end; index++) {
    if (index < end && !shown(index)) {
      hidden++;
      continue;
    }
    if (hidden) parts.push(button({ class: "gap" }, () => openWhole(call), `⋮ ${counted(hidden, "message")}`));
    hidden = 0;
    if (index === end) break;
    const { speaker, text } = call.conversation.lines[index];
    parts.push(said(SPEAKERS[speaker], text, call.quotes.filter((quote) => quote.line === index), speaker));
  }
  return parts;
}

function openWhole(call) {
  showConversation(call, true);
  byId("conversation").focus({ preventScroll: true });
}

function showConversation(call, whole = false) {
  const beside = linesBeside(call);
  const shown = (index) => whole || beside.has(index);
  const here = element("p", { id: "here" }, badge(call.verdict), " ", element("code", {}, visible(call.call.slice(0, 200))));
  const pane = fill(
    byId("conversation"),
    call.quotes.filter((quote) => quote.line === null).map(unspoken),
    passage(call, shown, 0, call.heard),
    here,
    passage(call, shown, call.heard, call.conversation.lines.length),
  );
  fill(byId("whole"), whole ? "Show less" : "Show all of it").onclick = () => showConversation(call, !whole);
  const target = pane.querySelector("mark") ?? pane.querySelector(".quoted") ?? here;
  // Not scrollIntoView, which would move the page as well.
  pane.scrollTop = target.offsetTop - Math.max(0, (pane.clientHeight - target.offsetHeight) / 2);
}

function showMarkLegend() {
  const samples = Object.entries(FORCES).map(([force, meaning]) => element("span", { class: force }, meaning));
  fill(byId("marks"), "Marks:", samples);
}
