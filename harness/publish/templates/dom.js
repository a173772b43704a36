// What the other scripts share. Text enters the page only as text nodes and attribute values.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const placeOf = new Map(data.bots.slice(0, data.ranked).map((bot, place) => [bot.name, place]));
const commas = new Intl.NumberFormat("en").format;
const percent = (share) => `${Math.round(100 * share)}%`;
const range = (from, to) => Array.from({ length: Math.max(0, to - from) }, (_, at) => from + at);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter(Boolean));
  return element;
}
const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");

const botLink = (name) => placeOf.has(name)
  ? html("button", { type: "button", class: "link", "data-bot": placeOf.get(name) }, name)
  : html("span", {}, name);

function winsOver(winner, loser) {
  const pairs = data.beat[winner];
  for (let at = 0; at < pairs.length; at += 2) if (pairs[at] === loser) return pairs[at + 1];
  return 0;
}

// The share is NaN for two bots that no game decided between.
function record(bot, opponent) {
  const [wins, losses] = [winsOver(bot, opponent), winsOver(opponent, bot)];
  const text = `${data.bots[bot].name} ${commas(wins)}, ${data.bots[opponent].name} ${commas(losses)}`;
  return { opponent, share: wins / (wins + losses), text };
}
