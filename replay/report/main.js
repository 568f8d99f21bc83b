function offerThemes() {
  let dark = matchMedia("(prefers-color-scheme: dark)").matches;
  const offer = () => (byId("theme").textContent = dark ? "Light theme" : "Dark theme");
  byId("theme").onclick = () => {
    dark = !dark;
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    offer();
  };
  offer();
}

// A conversation's `turns` are the indexes of the user's lines, and `turnsHeard` of them came before a call.
function loadConversation({ calls, ...conversation }) {
  conversation.lines = conversation.lines.map(([speaker, text]) => ({ speaker, text }));
  conversation.turns = conversation.lines.flatMap(({ speaker }, index) => (speaker === "agent" ? [] : [index]));
  let turnsHeard = 0;
  for (const call of calls) {
    for (const field of ["tool", "call", "time"]) call[field] ??= "";
    call.quotes ??= [];
    call.heard ??= 0;
    while (conversation.turns[turnsHeard] < call.heard) turnsHeard++;
    Object.assign(call, { conversation, turnsHeard, moment: Date.parse(call.time) || 0 });
  }
  return calls;
}

function choose(wanted) {
  filters.go(wanted);
  byId("calls").scrollIntoView({ block: "nearest" });
  table.select(0, true);
}

const { figures, conversations } = JSON.parse(byId("data").textContent);
const calls = conversations.flatMap(loadConversation).sort((a, b) => b.moment - a.moment);
offerThemes();
showFigures(figures, choose);
showKinds(calls, choose);
showTimeline(calls);
showMarkLegend();
const table = new CallTable();
const filters = new Filters(calls, (matching) => table.show(matching), figures.tiles.map((tile) => tile.view));
byId("skip").onclick = () => byId("search").focus();
