/** The form that takes a file or pasted text. What was typed stays, through errors and Back. */

import { get, hasStatus, PARTLY_READABLE, post, refusal } from "../api.js";
import { fill, h } from "../dom.js";
import { button, callout, row } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { go, link, recall, remember } from "../shell.js";
import { several } from "../words.js";

/**
 * Stores a file on the server, and goes to its review.
 * @param {File} file
 * @param {AbortSignal} signal
 * @param {boolean} [strict] Whether a file with any problem is refused.
 */
export async function upload(file, signal, strict = false) {
  const query = new URLSearchParams({ name: file.name, strict: String(strict) });
  const { id } = await post(`uploads?${query}`, file, signal);
  go(link("review", { file: id }));
}

/** @param {AbortSignal} signal */
export async function invitation(signal) {
  const fault = h("div", { role: "alert" });
  const chooser = h("input", { type: "file", class: "unseen" });
  const attributes = {
    rows: 6,
    "aria-label": "A game as text",
    placeholder: "Or paste a game here",
  };
  const pasted = h("textarea", { ...attributes, spellcheck: "false" }, recall("pasted"));
  pasted.oninput = () => remember("pasted", pasted.value);

  /** @type {(file: File, strict?: boolean) => Promise<void>} */
  async function send(file, strict) {
    try {
      await upload(file, signal, strict);
    } catch (error) {
      const readable = hasStatus(error, PARTLY_READABLE);
      const anyway = readable && button("Review what can be read", () => send(file));
      fill(fault, callout("warning", h("p", {}, refusal(error)), anyway));
      fault.scrollIntoView({ block: "nearest" });
    }
  }

  chooser.onchange = async () => {
    if (chooser.files?.[0]) await send(chooser.files[0]);
    chooser.value = "";
  };
  const formats =
    "Chess PGN, a backgammon match (.mat, .txt, .sgf), or any game that Plywise exported";
  const zone = h(
    "label",
    { class: "dropzone" },
    icon("upload"),
    h("strong", {}, "Drop a file here, or choose one"),
    h("small", {}, formats),
    chooser,
  );
  const submit = () => send(new File([pasted.value], "the text"), true);
  /** @type {{id: string, name: string, expected: number}[]} */
  const recent = await get("uploads", signal);
  const earlier = recent.map(({ id, name, expected }) =>
    h(
      "li",
      {},
      h("a", { href: link("review", { file: id }) }, name),
      h("small", {}, ` ${several(expected, "game")}`),
    ),
  );
  const element = h(
    "section",
    { class: "content narrow form" },
    h("h1", {}, "Review a game"),
    h(
      "p",
      { class: "aside" },
      "Every move is judged on this machine. Nothing is sent anywhere else.",
    ),
    zone,
    pasted,
    fault,
    row(
      button("Review the text", submit, { class: "primary" }),
      h("a", { class: "button", href: link("library") }, "Pick from the library"),
    ),
    earlier.length > 0 && [h("h2", {}, "Recent reviews"), h("ul", { class: "recent" }, earlier)],
  );
  return { element, send };
}
