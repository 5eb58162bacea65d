/** A game's rules. Built-in games have a page each; a user's game has its docstring. */

import { findGame } from "../api.js";
import { h } from "../dom.js";
import { button, row } from "../parts/controls.js";
import { emblem } from "../parts/games.js";
import { chosenGame, link } from "../shell.js";

/** @param {Game} game */
async function rulesOf(game) {
  if (!game.built_in) {
    const about = game.about || "Give the game's class a docstring, and it will be shown here.";
    return about.split("\n\n").map((paragraph) => h("p", {}, paragraph));
  }
  const response = await fetch(
    `/static/rules/${game.view === "plain" ? game.family : game.view}.html`,
  );
  return [...new DOMParser().parseFromString(await response.text(), "text/html").body.children];
}

/** @param {Visit} visit */
export async function open({ params, signal, show }) {
  const game = await findGame(await chosenGame(params), signal);
  const heading = h("h1", {}, emblem({ ...game, name: game.family }), game.title);
  const play = h(
    "a",
    { class: "button primary", href: link("play", { game: game.name }) },
    "New game",
  );
  const leave = row(
    button("Back", () => history.back(), { icon: "back" }),
    play,
  );
  show(
    `Rules of ${game.title}`,
    h("article", { class: "content prose" }, heading, await rulesOf(game), leave),
  );
}
