const LONG_CELL = 24; // characters; a shorter cell stays on one line

function tileOf({ title, figure, note, view, alarming }, choose) {
  const parts = [element("h3", {}, title), element("strong", {}, figure), element("p", { class: "quiet" }, note)];
  const tile = element("a", { class: alarming ? "card deny" : "card", href: `#show=${view}` }, parts);
  tile.onclick = (event) => {
    event.preventDefault();
    choose({ show: view });
  };
  return tile;
}

function tableOf({ title, rows: [headings, ...rows] }) {
  const cell = (name, text) => element(name, text.length > LONG_CELL ? { class: "long" } : {}, visible(text));
  const row = (name) => (cells) => element("tr", {}, cells.map((text) => cell(name, text)));
  const table = element("table", {}, element("thead", {}, row("th")(headings)), element("tbody", {}, rows.map(row("td"))));
  return element("section", { class: "card", tabindex: 0 }, element("h2", {}, title), table);
}

function showFigures({ extent, warnings, tiles, tables, madeWith }, choose) {
  fill(byId("extent"), extent);
  fill(byId("warnings"), warnings.map((warning) => element("li", {}, warning)));
  fill(byId("tiles"), tiles.map((tile) => tileOf(tile, choose)));
  fill(byId("tables"), tables.map(tableOf));
  fill(byId("made-with"), madeWith);
}
