/** Looking inside a search: on the position on the board, or on a typed tree. */

import { catalogue, findGame, latest, post, refusal, request } from "../api.js";
import { download, fill, h } from "../dom.js";
import {
  button,
  callout,
  field,
  figures,
  menuField,
  numberField,
  row,
  segments,
} from "../parts/controls.js";
import { gameMenu } from "../parts/games.js";
import { positionBox } from "../parts/position.js";
import { carry, go, link, relabel } from "../shell.js";
import { TreePlayer } from "../tree/player.js";
import { percent } from "../words.js";

const EXAMPLE = "[[[3,5],[6,9]], [[1,2],[0,-1]], [[7,4],[8,2]]]";
const SYNTAX = "Nested lists, MAX first. Write chance as {0.5: [1,2], 0.5: 3}.";
const STEPWISE = ["bestfirst", "branch-and-bound"];
const MAX_DEPTH = 12;
/** @type {[string, string][]} */
const ORDERS = [
  ["given", "As typed"],
  ["best", "Best first"],
  ["worst", "Worst first"],
];

/** @param {Json} summary */
const counts = ({ nodes, leaves, height, saving, baseline }) => ({
  nodes,
  leaves,
  height,
  [`Saved over ${baseline}`]: saving == null ? null : percent(saving),
});

/** @param {Visit} visit */
export async function open({ params, signal, show }) {
  const { games, traced, featured } = await catalogue();
  const named = params.has("typed") ? null : (params.get("game") ?? featured);
  const found = named ? await findGame(named, signal) : null;
  const game = found?.game_tree ? found : null;
  const board =
    game && (await post("board", { game: game.name, position: params.get("position") }, signal));
  const chancy = Boolean(game?.chance);
  const choice = {
    typed: params.get("typed") ?? EXAMPLE,
    order: params.get("order") ?? "given",
    algorithm: params.get("algorithm") ?? (chancy ? "star1" : "alphabeta"),
    depth: Number(params.get("depth") ?? 2),
    compare: params.get("compare") ?? (chancy ? "expectiminimax" : "minimax"),
  };
  const player = new TreePlayer(signal);
  const results = h("div", { class: "form", role: "status" });
  const newest = latest(signal);

  /** @param {string} algorithm */
  const asked = (algorithm) =>
    game
      ? { game: game.name, position: board.position, depth: choice.depth, algorithm }
      : { typed: choice.typed, order: choice.order, algorithm };

  async function search() {
    const turn = newest();
    const { algorithm, compare } = choice;
    relabel(link("tree", { ...asked(algorithm), compare }));
    fill(results, h("p", { class: "prompt" }, h("span", { class: "spinner" }), "Searching"));
    player.element.ariaBusy = "true";
    /** @type {Child} */
    let table = null;
    try {
      /** @type {Tree} */
      const tree = await post("tree", asked(algorithm), turn);
      player.load(tree);
      player.element.ariaBusy = "false";
      table = figures([counts(tree.summary)], [traced[algorithm]]);
      fill(results, table);
      if (!compare || compare === algorithm) return;
      const other = {
        ...(await post("tree/summary", asked(compare), turn)),
        baseline: tree.summary.baseline,
      };
      fill(
        results,
        figures([tree.summary, other].map(counts), [traced[algorithm], traced[compare]]),
      );
    } catch (error) {
      fill(results, callout("warning", refusal(error)), table);
    }
  }

  /** @param {string} kind */
  async function save(kind) {
    const response = await request("POST", `tree/${kind}`, asked(choice.algorithm), signal);
    download(`${choice.algorithm}.${kind}`, await response.blob());
  }

  /** @param {string} kind */
  const saveButton = (kind) =>
    button(kind.toUpperCase(), () => save(kind), {
      icon: "save",
      "aria-label": `Save as ${kind.toUpperCase()}`,
    });

  /** @param {keyof typeof choice} key */
  const set = (key) => (/** @type {string | number} */ value) => {
    Object.assign(choice, { [key]: value });
    search();
  };

  /** @param {Game} game */
  function positionFields(game) {
    const box = positionBox(game, signal, (position) =>
      go(link("tree", { ...asked(choice.algorithm), position })),
    );
    box.show(board.position);
    carry(game.name, board.position);
    const playable = games.filter(({ game_tree }) => game_tree);
    return [
      field(
        "Game",
        gameMenu(playable, game.family, (name) => go(link("tree", { game: name }))),
      ),
      box.element,
    ];
  }

  function typedFields() {
    const input = h("textarea", { rows: 3, class: "typed", spellcheck: "false" }, choice.typed);
    input.oninput = () => Object.assign(choice, { typed: input.value });
    input.onchange = search;
    input.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      input.blur();
    };
    return [
      field("Tree", input, SYNTAX),
      segments("Move order", ORDERS, choice.order, set("order")),
    ];
  }

  const algorithms = Object.entries(traced).filter(([name]) =>
    game ? game.algorithms.includes(name) : !STEPWISE.includes(name),
  );
  const source = segments(
    "Search",
    [
      ["game", "A position"],
      ["typed", "A typed tree"],
    ],
    game ? "game" : "typed",
    (kind) =>
      go(
        link(
          "tree",
          kind === "typed" ? { typed: EXAMPLE } : { game: "tictactoe", position: "X.O/.X./..O" },
        ),
      ),
  );
  const form = h(
    "div",
    { class: "form" },
    source,
    game ? positionFields(game) : typedFields(),
    row(
      menuField("Algorithm", algorithms, choice.algorithm, set("algorithm")),
      game && numberField("Depth", choice.depth, [1, MAX_DEPTH], set("depth")),
    ),
    menuField("Compare with", [["", "Nothing"], ...algorithms], choice.compare, set("compare")),
  );
  const panel = h(
    "aside",
    { class: "panel" },
    h("h1", { class: "unseen" }, "Search tree"),
    form,
    // Above the results, whose height changes when a press here ends an edit and starts a search.
    row(["svg", "png", "pdf"].map(saveButton)),
    results,
  );
  show("Search tree", h("section", { class: "tree-page" }, player.element, panel));
  await search();
}
