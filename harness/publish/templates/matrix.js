// The head-to-head heat map. A large field is shown one block of bots at a time.
if (byId("matrix")) {
  const BLOCK = 20;
  const shown = {};

  const cell = (bot, opponent) => {
    if (bot === opponent) return html("td");
    const met = record(bot, opponent);
    if (!met) return html("td", { class: "unmet", title: "No decided game" }, "·");
    const style = `--lead:${Math.min(100, 240 * Math.abs(met.share - 0.5))}%`;
    const title = `${nameOf(bot)} ${met.score} ${nameOf(opponent)}`;
    return html("td", { class: met.share < 0.5 ? "behind" : "ahead", style },
      html("a", { href: botAddress(bot, opponent), title }, met.figure.replace("%", "")));
  };

  const draw = () => {
    const heading = (bot, scope) => html("th", { scope }, botLink(nameOf(bot)));
    const row = (bot) => html("tr", {}, heading(bot, "row"), shown.Columns.map((other) => cell(bot, other)));
    byId("matrix").replaceChildren(
      html("thead", {}, html("tr", {},
        html("th", { class: "note" }, "% won"), shown.Columns.map((bot) => heading(bot, "col")))),
      html("tbody", {}, shown.Rows.map(row)));
  };

  const blockChooser = ([side, bots]) => {
    const blocks = range(0, Math.ceil(bots.length / BLOCK)).map((at) => bots.slice(at * BLOCK, (at + 1) * BLOCK));
    const select = html("select", {}, blocks.map((block) => new Option(`Ranks ${block[0] + 1}–${block.at(-1) + 1}`)));
    select.addEventListener("change", () => {
      shown[side] = blocks[select.selectedIndex];
      draw();
    });
    shown[side] = blocks[0] ?? [];
    return blocks.length > 1 ? [html("label", {}, `${side} `, select)] : [];
  };

  // A search leaves the rows that match, and the columns of the bots that they met.
  const narrow = () => {
    const everyone = range(0, data.ranked);
    const rows = everyone.filter((bot) => matches(nameOf(bot), byId("find").value));
    const isWhole = rows.length === data.ranked;
    const columns = isWhole ? everyone : everyone.filter((other) => rows.some((bot) => record(bot, other)));
    byId("matrix-search").hidden = isWhole;
    byId("matrix-search").textContent = `The search above leaves ${counted(rows.length, "row")}.`;
    byId("matrix-ranges").replaceChildren(...Object.entries({ Rows: rows, Columns: columns }).flatMap(blockChooser));
    draw();
  };
  byId("find").addEventListener("input", narrow);
  narrow();
}
