// The bots, their addresses and their records against each other. A bot is its place in `data.bots`.
const placeOf = new Map(data.bots.slice(0, data.ranked).map((bot, place) => [bot.name, place]));
const nameOf = (place) => data.bots[place].name;

// Entries that failed to load may share a name, so all but the first get a number.
const botKeys = [];
for (const [place, { name }] of data.bots.entries()) {
  const key = encodeURIComponent(name).replaceAll("'", "%27");
  botKeys.push(botKeys.includes(key) ? `${key}:${place}` : key);
}
const botAddress = (place, other) => `#bot-${botKeys[place]}${other === undefined ? "" : `/vs-${botKeys[other]}`}`;

const botLink = (name) => placeOf.has(name)
  ? html("a", { class: "link", href: botAddress(placeOf.get(name)) }, name)
  : html("span", {}, name);

function winsOver(winner, loser) {
  const pairs = data.beat[winner];
  for (let at = 0; at < pairs.length; at += 2) if (pairs[at] === loser) return pairs[at + 1];
  return 0;
}

// Null for two bots that no game decided between.
function record(bot, opponent) {
  const [wins, losses] = [winsOver(bot, opponent), winsOver(opponent, bot)];
  if (!wins && !losses) return null;
  const score = `${commas(wins)}–${commas(losses)}`;
  return { opponent, score, share: wins / (wins + losses), figure: percent(wins, wins + losses) };
}
