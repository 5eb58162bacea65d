/** Numbers and results as people read them. */

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} key Such as "first_click". */
export const titled = (key) => (key === "pr" ? "PR" : capitalised(key.replaceAll("_", " ")));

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

/** @param {number} seconds */
export function clockFace(seconds) {
  const whole = Math.floor(Math.max(0, seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/**
 * @param {Ending} result
 * @param {string[]} names One for each player.
 */
export function outcome({ winner }, names) {
  if (names.length === 1) return winner === 0 ? "You win" : "You lose";
  if (winner === null) return "Draw";
  return names[winner] === "You" ? "You win" : `${names[winner]} wins`;
}

/**
 * A game's title with its size, if it has one.
 * @param {string} name
 * @param {GameInfo[]} games
 */
export function gameTitle(name, games) {
  const exact = games.find((game) => game.name === name);
  const [family, argument] = name.split(":");
  const sized = games.find((game) => game.name === family);
  return exact?.title ?? (sized ? `${sized.title} ${argument.replace("x", "×")}` : name);
}
