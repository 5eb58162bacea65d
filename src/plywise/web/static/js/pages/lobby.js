/** Choosing a game, and how to play it. */

import { catalogue, findGame, latest, post, refusal } from "../api.js";
import { fill, h } from "../dom.js";
import { lobbyPanels } from "../extensions.js";
import { callout, linkButton } from "../parts/controls.js";
import { emblem, sizeFields } from "../parts/games.js";
import { boardKind, Stage } from "../parts/stage.js";
import { SetupForm } from "../play/setup.js";
import { carry, chosenGame, go, link, relabel } from "../shell.js";

/** @param {Visit} visit */
export async function open({ params, signal, show }) {
  const { games, players } = await catalogue();
  const gameTiles = h("nav", { class: "game-tiles", "aria-label": "Games" });
  const room = h("div", { class: "room" });
  const newest = latest(signal);

  /**
   * @param {string} name
   * @param {string} [start]
   */
  async function choose(name, start) {
    const turn = newest();
    const game = await findGame(name, turn);
    const position = start ?? (!game.game_tree ? game.sample : undefined);
    const [kind, board] = await Promise.all([
      boardKind(game),
      post("board", { game: name, position }, turn),
    ]);
    turn.throwIfAborted();
    relabel(link("play", { game: game.name, position: start }));
    carry(game.name, start);
    drawTiles(game.family);

    const stage = new Stage(kind, { game, play() {} });
    stage.table.inert = true;
    stage.show({ view: board.view });
    const terms = start ? kind.terms?.(board.view, game.sides) : undefined;
    const setup = new SetupForm(game, kind, { settled: terms?.settled ?? [], players });
    const fault = h("div", { role: "alert" });
    const submit = h("button", { class: "primary large" }, "Start game");
    /** @param {unknown} error */
    const complain = (error) => fill(fault, callout("warning", refusal(error)));
    const form = h(
      "form",
      { class: "form" },
      start
        ? callout("info", "From the position that you chose. ", terms?.words)
        : sizeFields(game, kind, (sized) => choose(sized).catch(complain)),
      setup.element,
      fault,
      submit,
    );
    form.onsubmit = async (event) => {
      event.preventDefault();
      submit.disabled = true;
      try {
        const { id } = await post("saved", { ...setup.accept(), start }, turn);
        go(link("game", { id }));
      } catch (error) {
        submit.disabled = false;
        complain(error);
      }
    };
    const rules = linkButton("Rules", link("rules", { game: game.name }), "book");
    fill(stage.panel, h("header", {}, h("h1", {}, game.title), rules), form);
    fill(room, stage.element);
    document.title = `${game.title} · Plywise`;
    const panels = (await lobbyPanels({ game, signal: turn })).filter(Boolean);
    if (panels.length) stage.panel.append(h("div", { class: "form" }, panels));
  }

  /** @param {string} [family] */
  function drawTiles(family) {
    const tiles = games.map((game) =>
      h(
        "button",
        {
          type: "button",
          "aria-current": game.name === family,
          "data-key": game.name,
          onclick: () => choose(game.name),
        },
        emblem(game),
        game.title,
      ),
    );
    fill(gameTiles, tiles);
  }

  drawTiles();
  show("Play", h("div", { class: "lobby" }, gameTiles, room));
  await choose(await chosenGame(params), params.get("position") ?? undefined);
}
