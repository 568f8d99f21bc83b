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

function loadCalls(conversations) {
  const calls = conversations.flatMap((conversation) =>
    conversation.calls.map((call) => ({ tool: "", call: "", kinds: [], ...call, conversation, moment: Date.parse(call.time) || 0 })),
  );
  return calls.sort((a, b) => b.moment - a.moment);
}

const { result, conversations } = JSON.parse(byId("data").textContent);
const calls = loadCalls(conversations);
const table = new CallTable(calls);
const hashes = Object.entries(result.hashes).map(([name, hash]) => `${spaced(name)} ${hash.slice(0, 12)}`);
byId("scope").textContent = `${counted(result.calls, "call")} in ${counted(result.conversations, "conversation")}`;
byId("hashes").textContent = `Made with ${hashes.join(" · ")}`;
offerThemes();
showTiles(result);
showKinds(calls, (kind) => table.showKind(kind));
showTimeline(calls);
showTables(result);
