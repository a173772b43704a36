// The head-to-head heat map. A large field is shown one block of ranks at a time.
if (byId("matrix")) {
  const BLOCK = 20;
  const starts = { Rows: 0, Columns: 0 };
  const block = (start) => range(start, Math.min(start + BLOCK, data.ranked));

  const cell = (bot, opponent) => {
    if (bot === opponent) return html("td");
    const { share, text } = record(bot, opponent);
    if (Number.isNaN(share)) return html("td", { class: "unmet", title: "No decided game" }, "·");
    const style = `--lead:${percent(Math.min(1, 2.4 * Math.abs(share - 0.5)))}`;
    const figure = String(Math.round(100 * share));
    return html("td", { class: share < 0.5 ? "behind" : "ahead", style, title: text }, figure);
  };

  const draw = () => {
    const columns = block(starts.Columns);
    const heading = (bot) => html("th", { scope: "col" }, html("span", {}, data.bots[bot].name));
    const row = (bot) => html("tr", {},
      html("th", { scope: "row" }, botLink(data.bots[bot].name)),
      columns.map((opponent) => cell(bot, opponent)));
    byId("matrix").replaceChildren(
      html("thead", {}, html("tr", {}, html("th", { class: "note" }, "% won"), columns.map(heading))),
      html("tbody", {}, block(starts.Rows).map(row)));
  };

  for (const side of data.ranked > BLOCK ? Object.keys(starts) : []) {
    const options = range(0, Math.ceil(data.ranked / BLOCK)).map((at) =>
      new Option(`Ranks ${at * BLOCK + 1}–${block(at * BLOCK).at(-1) + 1}`, at * BLOCK));
    const select = html("select", {}, options);
    select.addEventListener("change", () => {
      starts[side] = Number(select.value);
      draw();
    });
    byId("matrix-ranges").append(html("label", {}, `${side} `, select));
  }
  draw();
}
