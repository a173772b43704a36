// One bot's details, in a dialog.
{
  const dialog = byId("profile");
  const section = (title, ...body) => html("section", {}, html("h3", {}, title), ...body);
  const replayLink = (number, text) => html("a", { href: `#replay-${number}` }, text);

  const bar = (label, size, figure, attributes) => html("li", attributes,
    html("span", {}, label),
    html("span", { class: "bar", style: `--size:${percent(size)}` }),
    html("span", {}, figure));
  const bars = (title, items) => items.length > 0 && section(title, html("ul", { class: "bars" }, items));

  const duration = (seconds) =>
    seconds >= 1 ? `${seconds} s` : `${Number((1000 * seconds).toPrecision(2))} ms`;

  const figures = (bot) => {
    const known = [
      ["Rating", bot.rating],
      ["Won", bot.won],
      ["Luck", bot.luck && `${bot.luck.replace("-", "−")} points`],
      ["Games", commas(bot.games)],
      ["Game length", bot.turns !== null && `${bot.turns.toFixed(1)} turns`],
      ["CPU a game", bot.cpu !== null && duration(bot.cpu)],
      ["Faults", commas(bot.faults)],
    ].filter(([, value]) => value);
    return html("dl", { class: "figures" },
      known.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))));
  };

  const opponents = (place) => {
    const met = range(0, data.ranked).map((other) => record(place, other))
      .filter(({ share }) => !Number.isNaN(share))
      .sort((a, b) => b.share - a.share);
    const easiest = met.splice(0, Math.min(3, Math.floor(met.length / 2)));
    const line = ({ opponent, share, text }) => bar(botLink(data.bots[opponent].name), share,
      percent(share), { title: text, style: `--colour:var(--${share < 0.5 ? "loss" : "win"})` });
    return html("div", { class: "columns" },
      bars("Does best against", easiest.map(line)),
      bars(easiest.length ? "Does worst against" : "Against", met.slice(-3).reverse().map(line)));
  };

  const builds = ({ town }) => {
    const cards = data.cards.filter((card) => town[card.id] >= 0.05)
      .sort((a, b) => town[b.id] - town[a.id]).slice(0, 12);
    const card = ({ id, name, colour, text }) =>
      bar(name, town[id] / town[cards[0].id], town[id].toFixed(1), { class: colour, title: text });
    const landmark = ({ id, name, text }) =>
      bar(name, town[id] ?? 0, percent(town[id] ?? 0), { class: "gold", title: text });
    return cards.length > 0 && html("div", { class: "columns" },
      bars("Cards in its average final town", cards.map(card)),
      bars("Landmarks built by the end", data.landmarks.map(landmark)));
  };

  const faults = (bot) => {
    const line = ({ replay, cause }) => html("li", {},
      data.replays.some(({ number }) => number === replay)
        ? replayLink(replay, `Game ${replay}`)
        : html("code", {}, `mk-tourney replay . ${replay}`),
      ` · ${cause}`);
    return bot.firstFaults.length > 0 && section("First faults",
      html("ul", { class: "fault-list" }, bot.firstFaults.map(line)),
      bot.traceback && html("pre", { tabindex: 0 }, bot.traceback));
  };

  const games = ({ name }) => {
    const played = data.replays.filter((game) => !game.faulted && game.seating.includes(name));
    const link = ({ number, seating, winner }) => replayLink(number,
      `Game ${number} (${winner === null ? "no winner" : seating[winner] === name ? "won" : "lost"})`);
    return played.length > 0 &&
      section("Watch it play", html("p", { class: "game-links" }, played.slice(0, 6).map(link)));
  };

  const open = (place) => {
    const bot = data.bots[place];
    const ranked = !bot.absence;
    const close = html("button", { type: "button", class: "close" }, "Close");
    dialog.replaceChildren(html("div", {},
      html("header", {}, html("div", {},
        html("p", { class: "eyebrow" }, ranked ? `Rank ${bot.rank} of ${data.ranked}` : bot.absence[0]),
        html("h2", { id: "profile-name" }, bot.name),
        html("p", { class: "note" }, bot.description)), close),
      ranked ? [figures(bot), opponents(place), builds(bot)] : html("p", {}, bot.absence[1]),
      faults(bot),
      games(bot)));
    if (!dialog.open) dialog.showModal();
    close.focus();
  };

  document.addEventListener("click", ({ target }) => {
    const link = target.closest("[data-bot]");
    if (link) open(Number(link.dataset.bot));
    else if (target === dialog || target.closest("#profile :is(a, .close)")) dialog.close();
  });
}
