// The chart of a game's race. Returns a function that moves its cursor to a frame.
function drawRace(holder, frames, seek) {
  const chart = svg("svg", { role: "img", "aria-label": "Each town's progress to its landmarks" });
  holder.replaceChildren(chart);
  const { width, height } = chart.getBoundingClientRect();
  const [left, right, top, bottom] = [26, width - 8, 10, height - 20];
  const goal = data.landmarks.reduce((sum, landmark) => sum + landmark.cost, 0);
  const last = Math.max(frames.length - 1, 1);
  const x = (at) => left + ((right - left) * at) / last;
  const y = (coins) => bottom - ((bottom - top) * coins) / goal;

  for (const coins of [0, goal / 2, goal]) {
    chart.append(
      svg("path", { class: "rule", d: `M${left} ${y(coins)}H${right}` }),
      svg("text", { x: left - 7, y: y(coins) + 4, "text-anchor": "end" }, String(coins)));
  }
  chart.append(
    svg("text", { x: left, y: height - 3 }, "Start"),
    svg("text", { x: right, y: height - 3, "text-anchor": "end" }, `Turn ${frames.at(-1).turn}`));

  const cursor = chart.appendChild(svg("path", { class: "cursor" }));
  const seats = frames[0].race.map((_, seat) => {
    const points = frames.map((frame, at) => `${x(at).toFixed(1)},${y(frame.race[seat]).toFixed(1)}`);
    const [soFar, dot] = [svg("polyline"), svg("circle", { r: 4.5 })];
    const whole = svg("polyline", { class: "whole", points: points.join(" ") });
    chart.append(svg("g", { style: `--seat:var(--seat-${seat})` }, whole, soFar, dot));
    return { points, soFar, dot };
  });
  chart.addEventListener("click", ({ clientX }) =>
    seek(Math.round(((clientX - chart.getBoundingClientRect().left - left) / (right - left)) * last)));

  return (at) => {
    cursor.setAttribute("d", `M${x(at)} ${top}V${bottom}`);
    seats.forEach(({ points, soFar, dot }, seat) => {
      soFar.setAttribute("points", points.slice(0, at + 1).join(" "));
      fill(dot, { cx: x(at), cy: y(frames[at].race[seat]) }, []);
    });
  };
}
