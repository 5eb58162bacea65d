/** Numbers and results as people read them. */

/**
 * Only a plain first word gets a capital: "e5" is a move, and "game.pgn" a name.
 * @param {string} text
 */
export const capitalised = (text) =>
  /^\p{Ll}[\p{L}'-]*[,:;.!?]?(\s|$)/u.test(text)
    ? text.charAt(0).toUpperCase() + text.slice(1)
    : text;

/** @param {string} text */
export const sentence = (text) => capitalised(text).replace(/([^.?!])$/, "$1.");

/** @type {(text: string, move: string) => boolean} */
export const mentions = (text, move) =>
  ` ${text.replace(/[.,:;](\s|$)/g, " ")} `.toLowerCase().includes(` ${move.toLowerCase()} `);

/** @param {string} key Such as "first_click". */
export const titled = (key) => capitalised(key.replaceAll("_", " "));

/** @param {number} count */
export const counted = (count) => count.toLocaleString("en");

/** @param {number} count */
export const compact = (count) =>
  count.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });

/**
 * @param {number} count
 * @param {string} noun
 */
export const several = (count, noun) => `${counted(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} fraction */
export const percent = (fraction) => `${(100 * fraction).toFixed(1)}%`;

/** @param {number} value */
export const signed = (value) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(3);

/** @type {(level: number, name: string, elo?: number) => string} */
export const levelName = (level, name, elo) =>
  `${level} · ${name}${elo ? ` (about ${elo} Elo)` : ""}`;

/** @param {number} seconds */
export function clockFace(seconds) {
  const whole = Math.floor(Math.max(0, seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/**
 * @param {string} name
 * @param {number} [points]
 */
export const wins = (name, points) =>
  `${name} ${name === "You" ? "win" : "wins"}${points ? ` ${several(points, "point")}` : ""}`;

/**
 * @param {Ending} result
 * @param {string[]} names One for each player.
 * @param {boolean} [forPoints] Whether even a single point is named.
 */
export function outcome({ winner, score }, names, forPoints = Math.abs(score) > 1) {
  if (winner === null) return names.length === 1 ? "Game over" : "Draw";
  if (names.length > 1) return wins(names[winner], forPoints ? Math.abs(score) : 0);
  if (winner === 0) return wins(names[0], forPoints ? score : 0);
  return names[0] === "You" ? "You lose" : `${names[0]} loses`;
}

/** @type {Map<string, string>} The stored reasons that are too short to be shown as they are. */
const REASONS = new Map([
  ["time", "time forfeit"],
  ["time against insufficient material", "time ran out, but the other side could never mate"],
]);

/** @param {Ending} result Why a game ended. */
export const reasonFor = ({ reason }) => capitalised(REASONS.get(reason) ?? reason);

/**
 * A game's title with its size, if it has one.
 * @param {string} name
 * @param {GameInfo[]} games
 */
export function gameTitle(name, games) {
  const exact = games.find((game) => game.name === name);
  const [family, argument] = name.split(":");
  const sized = games.find((game) => game.name === family);
  return (
    exact?.title ??
    (sized ? `${sized.title} ${(argument ?? "").replace(/(?<=\d)x(?=\d)/, "×")}` : name)
  );
}
