/** The position as text: to read, to copy, or to replace by pasting or from a file. */

import { hasStatus, PARTLY_READABLE, post, refusal } from "../api.js";
import { fill, h } from "../dom.js";
import { go, link, toast } from "../shell.js";
import { several } from "../words.js";
import { button, tool } from "./controls.js";

/**
 * @param {Game} game
 * @param {AbortSignal} signal
 * @param {(position: string) => unknown} load Called with a position that the server has accepted.
 * @param {{games?: boolean}} [options] Whether whole games are taken too, each as an analysis.
 */
export function positionBox(game, signal, load, { games = false } = {}) {
  const what = games ? "a position or PGN" : "a position";
  const input = h("textarea", {
    rows: 1,
    "aria-label": "Position",
    title: `Paste ${what}, or type one and press Enter`,
    spellcheck: "false",
    autocapitalize: "off",
  });
  const fault = h("p", { class: "fault", role: "alert" });
  const chooser = h("input", { type: "file", hidden: true, "aria-label": "Position file" });

  /**
   * @param {File} file
   * @param {boolean} [strict] Whether games with any problem are refused, so that their text stays.
   */
  async function read(file, strict = false) {
    const query = new URLSearchParams({ game: game.name, name: file.name, strict: String(strict) });
    try {
      const route = games ? "analyses/open" : "board/file";
      const { position, analyses, problems } = await post(`${route}?${query}`, file, signal);
      if (position) return load(position);
      const others = analyses.length - 1;
      const rest =
        others > 0 && `The library has ${several(others, "more game")} from it as drafts.`;
      if (rest || problems.length) toast([problems[0], rest].filter(Boolean).join(" · "));
      go(link("analyse", { game: analyses[0].game, id: analyses[0].id }));
    } catch (error) {
      const anyway =
        hasStatus(error, PARTLY_READABLE) &&
        button("Open what can be read", () => read(file), { class: "small" });
      fill(fault, refusal(error), " ", anyway);
    }
  }

  const submit = () => read(new File([input.value], "the text"), true);
  input.onfocus = () => input.select();
  input.oninput = () => fill(fault);
  // Wherever the caret is, a pasted position takes the old one's place.
  input.onpaste = (event) => {
    const pasted = event.clipboardData?.getData("text");
    if (!pasted) return;
    event.preventDefault();
    input.value = pasted;
    submit();
  };
  input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    submit();
  };
  chooser.onchange = async () => {
    if (chooser.files?.[0]) await read(chooser.files[0]);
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
    tool("upload", `Open ${what} from a file`, () => chooser.click()),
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
