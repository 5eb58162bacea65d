/** The position as text: to read, to copy, or to replace by pasting or from a file. */

import { post, refusal } from "../api.js";
import { fill, h } from "../dom.js";
import { toast } from "../shell.js";
import { tool } from "./controls.js";

/**
 * @param {Game} game
 * @param {AbortSignal} signal
 * @param {(position: string) => unknown} load Called with a position that the server has accepted.
 */
export function positionBox(game, signal, load) {
  const input = h("textarea", {
    rows: 1,
    "aria-label": "Position",
    title: "Paste a position, then press Enter",
    spellcheck: "false",
    autocapitalize: "off",
  });
  const fault = h("p", { class: "fault", role: "alert" });
  const chooser = h("input", { type: "file", hidden: true, "aria-label": "Position file" });

  /** @param {Promise<Position>} answer */
  async function accept(answer) {
    try {
      load((await answer).position);
    } catch (error) {
      fill(fault, refusal(error));
    }
  }

  const submit = () => accept(post("board", { game: game.name, position: input.value }, signal));
  input.onfocus = () => input.select();
  input.oninput = (event) => {
    fill(fault);
    if (/** @type {InputEvent} */ (event).inputType === "insertFromPaste") submit();
  };
  input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    submit();
  };
  chooser.onchange = () => {
    const path = `board/file?${new URLSearchParams({ game: game.name })}`;
    if (chooser.files?.[0]) accept(post(path, chooser.files[0], signal));
    chooser.value = "";
  };

  async function copyLink() {
    const copied = navigator.clipboard.writeText(location.href).then(
      () => true,
      () => false,
    );
    toast(
      (await copied)
        ? "The link to this position is copied."
        : "Copy the link from the address bar.",
    );
  }

  const tools = [
    tool("upload", "Open a position file", () => chooser.click()),
    tool("link", "Copy a link to this position", copyLink),
  ];
  return {
    element: h("div", { class: "position" }, h("div", {}, input, tools, chooser), fault),
    /** @param {string} position */
    show(position) {
      input.value = position;
      fill(fault);
    },
  };
}
