/** Setting a position up on the board. The server says whether it is one that can arise. */

import { findGame, latest, post, refusal } from "../api.js";
import { fill, h } from "../dom.js";
import { button, callout, row } from "../parts/controls.js";
import { boardKind, Stage } from "../parts/stage.js";
import { chosenGame, go, link, recall, remember } from "../shell.js";

/** @param {Visit} visit */
export async function open({ params, signal, show }) {
  const game = await findGame(await chosenGame(params), signal);
  const kind = await boardKind(game);
  if (!kind.editor) return go(link("analyse", Object.fromEntries(params)));
  const { editor } = kind;
  /** @param {string | null} position */
  const viewOf = async (position) =>
    (await post("board", { game: game.name, position }, signal)).view;

  let view = recall("view") ?? (await viewOf(params.get("position")));
  let brush = editor.brushes[0].value;
  const newest = latest(signal);
  const [palette, fields] = [h("div", { class: "palette" }), h("div", { class: "form" })];
  const text = h("code", { class: "position-text" });
  const fault = h("div", { role: "status" });

  /** @param {string} spot */
  function paint(spot) {
    editor.paint(view, spot, brush);
    redraw();
  }

  const stage = new Stage(kind, { game, play() {}, paint });

  function drawPalette() {
    const brushes = [...editor.brushes, { value: "", label: "Erase", picture: undefined }];
    const buttons = brushes.map(({ value, label, picture }) => {
      const choose = () => {
        brush = value;
        drawPalette();
      };
      const attributes = { "aria-pressed": value === brush, "aria-label": label, title: label };
      return fill(button(label, choose, attributes), picture?.() ?? label);
    });
    fill(palette, buttons);
  }

  function changed() {
    remember("view", view);
    stage.show({ view });
    fill(text, editor.text(view));
    fill(fault);
  }

  function redraw() {
    fill(fields, editor.fields(view, changed, game.sides, redraw));
    changed();
  }

  /** @param {string} page */
  async function leaveFor(page) {
    try {
      const { position } = await post(
        "board",
        { game: game.name, position: editor.text(view) },
        newest(),
      );
      go(link(page, { game: game.name, position, ...(page === "analyse" && stage.orientation) }));
    } catch (error) {
      fill(fault, callout("warning", refusal(error)));
    }
  }

  function clear() {
    editor.clear(view);
    redraw();
  }

  async function reset() {
    view = await viewOf(null);
    redraw();
  }

  fill(
    stage.panel,
    h("header", {}, h("h1", {}, "Set up a position"), stage.flipButton()),
    h(
      "div",
      { class: "form" },
      h("p", { class: "aside" }, "Choose what to place, then tap the board."),
      palette,
      fields,
      row(button("Clear", clear), game.game_tree && button("Starting position", reset)),
      text,
      fault,
      row(
        button("Analyse", () => leaveFor("analyse"), { class: "primary", icon: "search" }),
        game.game_tree && button("Play from here", () => leaveFor("play"), { icon: "play" }),
      ),
    ),
  );
  drawPalette();
  redraw();
  show("Set up a position", stage.element);
}
