// Sorting and searching the ranking.
if (byId("standings")) {
  const table = byId("standings");
  const headings = [...table.tHead.rows[0].cells];
  const rows = [...table.tBodies[0].rows];
  const collator = new Intl.Collator("en", { numeric: true });

  // The brackets around tied bots make sense only over the whole field, best first.
  const markOrder = () => {
    const shown = table.tBodies[0].rows;
    table.classList.toggle("in-order", rows.every((row, at) => row === shown[at] && !row.hidden));
  };

  const sortBy = (heading) => {
    const flipped = { ascending: "descending", descending: "ascending" };
    const order = flipped[heading.getAttribute("aria-sort")] ?? heading.dataset.first;
    const compare = heading.classList.contains("bot") ? collator.compare : (a, b) => a - b;
    const sign = order === "ascending" ? 1 : -1;
    const keyed = rows.map((row) => [row.cells[heading.cellIndex].dataset.key, row]);
    keyed.sort(([a], [b]) => sign * compare(a, b));
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", order);
    table.tBodies[0].append(...keyed.map(([, row]) => row));
    markOrder();
  };

  for (const heading of headings) {
    if (heading.dataset.first) heading.addEventListener("click", () => sortBy(heading));
  }
  const unfold = () => table.classList.remove("folded");
  byId("unfold").addEventListener("click", unfold);
  byId("find")?.addEventListener("input", (event) => {
    unfold();
    const wanted = event.target.value.trim().toLowerCase();
    rows.forEach((row, at) => (row.hidden = !data.bots[at].name.toLowerCase().includes(wanted)));
    markOrder();
  });
}
