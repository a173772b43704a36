// The Swiss pairings, a round at a time.
if (data.rounds.length) {
  const table = (seats) => {
    const most = Math.max(...seats.map(([, wins]) => wins));
    const line = ([name, wins]) =>
      html("p", { class: classes({ ahead: wins === most }) }, botLink(name), commas(wins));
    return html("li", { class: "panel" }, [...seats].sort((a, b) => b[1] - a[1]).map(line));
  };

  const buttons = data.rounds.map((round, at) => {
    const button = html("button", { type: "button" }, `Round ${at + 1}`);
    button.addEventListener("click", () => {
      for (const other of buttons) other.setAttribute("aria-pressed", other === button);
      byId("pairings").replaceChildren(...round.tables.map(table));
      byId("byes").textContent = round.byes.length ? `Sat out: ${round.byes.join(", ")}` : "";
    });
    return button;
  });
  byId("round-buttons").append(...buttons);
  buttons[0].click();
}
