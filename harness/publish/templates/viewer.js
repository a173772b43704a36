// The replay viewer. It draws the frames that the engine wrote, and knows no rules.
if (data.replays.length) {
  const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
  const RECENT_FRAMES = 8;
  const [viewer, picker, scrubber] = ["viewer", "game", "scrubber"].map(byId);
  let game, frames, moveCursor, timer;
  let at = 0;

  // A frame carries only the towns and market that changed: fill in the rest.
  const unpack = async (packed) => {
    const bytes = Uint8Array.from(atob(packed), (char) => char.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    let before = { towns: [], out: [] };
    return (await new Response(stream).json()).map((frame) => (before = {
      market: before.market,
      deck: before.deck,
      ...frame,
      towns: Object.assign([...before.towns], frame.towns),
      out: frame.forfeit ? [...before.out, frame.forfeit.seat] : before.out,
    }));
  };

  const die = (face) => svg("svg", { class: "die", viewBox: "0 0 40 40", role: "img", "aria-label": `Die: ${face}` },
    svg("rect", { width: 40, height: 40, rx: 9 }),
    PIPS[face].map((pip) => svg("circle", { cx: 11 + 9 * (pip % 3), cy: 11 + 9 * Math.floor(pip / 3), r: 3.4 })));

  const card = ({ name, colour, rolls, text }, copies, flags, ...notes) =>
    html("li", { class: classes({ card: true, [colour]: true, ...flags }), title: `${name}: ${text}` },
      html("span", { class: "card-top" },
        html("span", {}, rolls.length > 1 ? `${rolls[0]}–${rolls.at(-1)}` : String(rolls[0])),
        html("span", {}, `×${copies}`)),
      html("span", { class: "card-name" }, name),
      notes);

  const town = (frame, seat) => {
    const { cards, landmarks, closed = {}, invested } = frame.towns[seat];
    const lit = (id) => frame.lit?.some(([owner, item]) => owner === seat && item === id);
    const change = frame.coins[seat] - frames[Math.max(at - 1, 0)].coins[seat];
    const owned = (kind) => card(kind, cards[kind.id], { lit: lit(kind.id), closed: closed[kind.id] },
      closed[kind.id] && html("small", {}, `${closed[kind.id]} closed`));
    const landmark = ({ id, name, cost, text }) => {
      const built = landmarks.includes(id);
      const title = `${built ? "Built" : `Costs ${cost}`}. ${text}`;
      return html("li", { class: classes({ built, lit: lit(id) }), title }, name);
    };
    return html("article", { class: classes({ town: true, active: frame.seat === seat }), style: `--seat:var(--seat-${seat})` },
      html("header", {},
        html("h3", {}, game.seating[seat], frame.out.includes(seat) && html("span", { class: "tag" }, "forfeited")),
        invested && html("small", {}, `${invested} invested`),
        change && html("span", { class: classes({ change, lost: change < 0 }) }, change > 0 ? `+${change}` : `−${-change}`),
        html("span", { class: "coins", title: "Coins" }, commas(frame.coins[seat]))),
      html("ul", { class: classes({ landmarks: true, six: data.landmarks.length === 6 }) }, data.landmarks.map(landmark)),
      html("ul", { class: "cards" }, data.cards.filter((kind) => cards[kind.id]).map(owned)));
  };

  const tellTurn = (frame) => {
    const log = byId("log");
    const lines = range(Math.max(0, at - RECENT_FRAMES), at + 1).flatMap((step) => {
      const { lines, turn, forfeit } = frames[step];
      const opensTurn = step > 0 && turn !== frames[step - 1].turn;
      return lines.map((line, nth) =>
        html("li", { class: classes({ now: step === at, "new-turn": opensTurn && !nth, forfeit }) }, line));
    });
    byId("latest").textContent = [...frame.lines, frame.result ?? ""].join(" ");
    if (frame.result) lines.push(html("li", { class: "now result" }, frame.result));
    log.replaceChildren(...lines);
    log.scrollTop = log.scrollHeight;
    const heading = frame.turn ? [`Turn ${frame.turn} `, html("small", {}, game.seating[frame.seat])] : ["Opening"];
    byId("turn").replaceChildren(...heading);
    byId("dice").replaceChildren(...(frame.dice ?? []).map(die));
    byId("traceback").textContent = frame.forfeit?.traceback ?? "";
    byId("traceback").hidden = !frame.forfeit?.traceback;
    byId("traceback").scrollTop = byId("traceback").scrollHeight;
  };

  const show = (wanted) => {
    at = Math.max(0, Math.min(wanted, frames.length - 1));
    const frame = frames[at];
    const forSale = (kind) => card(kind, frame.market[kind.id], {},
      html("small", { class: "card-text" }, kind.text), html("small", {}, `Costs ${Math.max(kind.cost, 0)}`));
    tellTurn(frame);
    byId("towns").replaceChildren(...game.seating.map((_, seat) => town(frame, seat)));
    byId("market").replaceChildren(...data.cards.filter((kind) => frame.market[kind.id]).map(forSale));
    byId("deck").textContent = frame.deck === null ? "" : `${frame.deck} in the deck`;
    scrubber.value = at;
    scrubber.setAttribute("aria-valuetext", byId("turn").textContent);
    moveCursor(at);
  };

  const setPlaying = (playing) => {
    clearInterval(timer);
    timer = playing ? setInterval(advance, Number(byId("speed").value)) : null;
    byId("play").textContent = playing ? "Pause" : "Play";
    byId("latest").setAttribute("aria-live", playing ? "off" : "polite");
  };
  const advance = () => {
    show(at + 1);
    if (at === frames.length - 1) setPlaying(false);
  };
  const toggle = () => {
    if (!timer && at === frames.length - 1) show(0);
    setPlaying(!timer);
  };
  const seek = (wanted) => {
    setPlaying(false);
    show(wanted);
  };

  // A faulted game opens at its fault, and any other at its start.
  const open = async (wanted) => {
    setPlaying(false);
    picker.value = wanted.number;
    const unpacked = await unpack(wanted.frames);
    if (picker.value !== String(wanted.number)) return; // another was chosen meanwhile
    [game, frames] = [wanted, unpacked];
    scrubber.max = frames.length - 1;
    viewer.dataset.seats = game.seating.length;
    moveCursor = drawRace(byId("race"), frames, seek);
    show(frames.findIndex((frame) => frame.forfeit));
  };
  const numbered = (number) => data.replays.find((replay) => replay.number === Number(number));
  const linked = (hash) => numbered(hash.match(/^#replay-(\d+)$/)?.[1]);
  const follow = async (hash) => {
    if (!linked(hash)) return;
    await open(linked(hash));
    byId("replays").scrollIntoView();
    viewer.focus({ preventScroll: true });
  };

  const listen = () => {
    const moves = {
      "to-start": () => seek(0),
      back: () => seek(at - 1),
      play: toggle,
      forward: () => seek(at + 1),
      "to-end": () => seek(Infinity),
    };
    const keys = { Home: "to-start", ArrowLeft: "back", " ": "play", ArrowRight: "forward", End: "to-end" };
    for (const [id, move] of Object.entries(moves)) byId(id).addEventListener("click", move);
    viewer.addEventListener("keydown", (event) => {
      const ownsKey = event.target.matches(event.key === " " ? "button, select" : "select, input, pre");
      if (!keys[event.key] || ownsKey || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      moves[keys[event.key]]();
    });
    scrubber.addEventListener("input", () => seek(Number(scrubber.value)));
    byId("speed").addEventListener("change", () => setPlaying(Boolean(timer)));
    addEventListener("resize", () => {
      moveCursor = drawRace(byId("race"), frames, seek);
      moveCursor(at);
    });
  };

  for (const { number, seating, turns, faulted } of data.replays) {
    const label = `${number}. ${seating.join(" vs ")} · ${faulted ? "fault" : `${turns} turns`}`;
    picker.append(new Option(label, number));
  }
  picker.addEventListener("change", () => open(numbered(picker.value)));
  addEventListener("hashchange", () => follow(location.hash));
  // A link to the game that the address already names changes no hash.
  document.addEventListener("click", ({ target }) => {
    if (target.closest("a")?.hash === location.hash) follow(location.hash);
  });
  const ranks = ({ seating, faulted }) =>
    faulted ? Infinity : seating.reduce((sum, name) => sum + placeOf.get(name), 0);
  const topGame = data.replays.reduce((best, other) => (ranks(other) < ranks(best) ? other : best));
  open(topGame).then(listen).then(() => follow(location.hash));
}
