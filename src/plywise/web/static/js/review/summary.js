/** A review's figures and headings, in words. */

import { percent, titled, wins } from "../words.js";

/** @type {Record<string, string>} */
const LABELS = {
  pr: "PR",
  bbbv: "3BV",
  bbbv_solved: "3BV cleared",
  bbbv_per_second: "3BV a second",
  seconds: "Time in seconds",
  proved: "Proved safe",
  helped: "Help used",
  accuracy: "Accuracy in %",
  centipawn_loss: "Mean centipawn loss",
  luck: "Luck in points",
  checker_error_rate: "Checker errors, thousandths a play",
  cube_error_rate: "Cube errors, thousandths a decision",
  checker_loss: "Points lost on plays",
  cube_loss: "Points lost on the cube",
};
const FIRST = ["pr", "luck"];

/**
 * A player's figures by their names, the best known first.
 * @param {Json} summary
 */
export function labelled({ player: _, name: __, ...all }) {
  const keys = new Set([...FIRST.filter((key) => key in all), ...Object.keys(all)]);
  const flat = [...keys].filter((key) => all[key] !== null && typeof all[key] !== "object");
  return Object.fromEntries(
    flat.map((key) => [
      LABELS[key] ?? titled(key),
      key === "efficiency" ? percent(all[key]) : all[key],
    ]),
  );
}

/**
 * A game's line in the menu of a file: who played, how it ended, and then its event or its score.
 * @param {{players: string[], title?: string, result?: string, winner?: number | null, points?: number}} game
 */
export function heading({ players, title, result, winner, points }) {
  const ending =
    winner != null && points
      ? wins(players[winner], points)
      : result === "*"
        ? "unfinished"
        : result?.replace("1/2-1/2", "½-½");
  return [players.join(" – "), ending, title].filter(Boolean).join(" · ");
}

/**
 * What the figures of a whole file are of.
 * @param {Json} totals
 */
export function matchCaption({ players, score, length }) {
  const scope = length ? `The whole match to ${length}` : "The whole money session";
  return `${scope}: ${players[0]} ${score[0]}, ${players[1]} ${score[1]}`;
}
