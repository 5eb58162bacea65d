/** Getting games judged: from a file, pasted text or the library. */

import { latest, refusal, stream } from "../api.js";
import { download, fill, h } from "../dom.js";
import { button, callout, menu, row, tool } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { reviewStage } from "../parts/reviewed.js";
import { go, link } from "../shell.js";
import { several, titled } from "../words.js";

/** @param {Visit} visit */
export async function open({ params, signal, show }) {
  const page = h("div");
  const newest = latest(signal);

  /** @param {string} [fault] */
  function invite(fault) {
    newest();
    const chooser = h("input", { type: "file", class: "unseen" });
    chooser.onchange = () => chooser.files?.[0] && upload(chooser.files[0]);
    const pasted = h("textarea", {
      rows: 4,
      "aria-label": "A game as text",
      placeholder: "Or paste a game here",
    });
    const zone = h(
      "label",
      { class: "dropzone" },
      icon("upload"),
      h("strong", {}, "Drop a file here, or choose one"),
      h(
        "small",
        {},
        "Chess PGN, a backgammon match (.mat, .txt, .sgf), or a Fanorona or Minesweeper record",
      ),
      chooser,
    );
    const submit = () => upload(new File([pasted.value], "pasted"));
    const library = h("a", { class: "button", href: link("library") }, "Pick from the library");
    fill(
      page,
      h(
        "section",
        { class: "content narrow form" },
        h("h1", {}, "Review a game"),
        h(
          "p",
          { class: "aside" },
          "Every move is judged on this machine. Nothing is sent anywhere else.",
        ),
        fault && h("div", { role: "alert" }, callout("warning", fault)),
        zone,
        pasted,
        row(button("Review the text", submit, { class: "primary" }), library),
      ),
    );
  }

  /** @param {File} file */
  const upload = (file) =>
    run(
      `review?${new URLSearchParams({ name: file.name })}`,
      file,
      file.name.replace(/\.\w+$/, ""),
    );

  /**
   * @param {string} path
   * @param {Json | Blob} body
   * @param {string} stem For the names of exported files.
   */
  async function run(path, body, stem) {
    const turn = newest();
    const newestGame = latest(turn);
    /** @type {ReviewUpdate[]} */
    const judged = [];
    const bar = h("progress", { "aria-label": "Review" });
    const [picker, notes] = [h("div", { class: "picker" }), h("div", { class: "form" })];
    let chosen = 0;

    function exportAll() {
      const { annotated, suffix } = judged[0];
      if (annotated) {
        const records = judged.map((each) => `${each.annotated?.trimEnd()}\n\n`);
        return download(`${stem}-reviewed${suffix}`, records.join(""));
      }
      const games = judged.map(({ game }) => game);
      download(`${stem}-reviewed.json`, JSON.stringify({ games }, null, 1));
    }

    function drawPicker() {
      /** @type {[number, string][]} */
      const names = judged.map(({ game }, index) => [
        index,
        `${index + 1}. ${game?.title || game?.players.join(" – ")}`,
      ]);
      fill(
        picker,
        judged.length > 1
          ? menu("Game", names, chosen, (index) => display(Number(index)))
          : h("h1", {}, "Review"),
      );
    }

    /** @param {number} index */
    async function display(index) {
      chosen = index;
      const tools = [
        tool("save", "Export the review", exportAll),
        tool("upload", "Review another file", () => go(link("review"))),
      ];
      const game = /** @type {ReviewedGame} */ (judged[index].game);
      fill(
        page,
        await reviewStage(game, { title: picker, tools, notes: [bar, notes] }, newestGame()),
      );
    }

    /** @param {ReviewUpdate} update */
    function conclude({ problems, totals }) {
      const facts = Object.entries(totals).filter(
        ([, value]) => Array.isArray(value) && typeof value[0] === "number",
      );
      const list = h(
        "ul",
        {},
        problems.map((problem) => h("li", {}, problem)),
      );
      fill(
        notes,
        facts.map(([name, value]) =>
          h("p", {}, `${titled(name)}: `, h("strong", {}, value.join("–"))),
        ),
        problems.length > 0 &&
          callout(
            "warning",
            h(
              "details",
              {},
              h("summary", {}, `${several(problems.length, "problem")} in the file`),
              list,
            ),
          ),
      );
    }

    const cancel = button("Cancel", () => invite());
    fill(page, h("section", { class: "empty" }, h("h1", {}, "Judging every move"), bar, cancel));
    try {
      for await (const update of stream(path, body, turn)) {
        if (update.fraction !== null) bar.value = update.fraction;
        if (update.done) conclude(update);
        if (!update.game) continue;
        judged.push(update);
        drawPicker();
        if (judged.length === 1) await display(0);
      }
    } catch (error) {
      if (!judged.length) return invite(refusal(error));
      fill(notes, callout("warning", refusal(error)));
    }
    bar.hidden = true;
  }

  /** @param {DragEvent} event */
  function drop(event) {
    event.preventDefault();
    if (event.type === "drop" && event.dataTransfer?.files[0]) upload(event.dataTransfer.files[0]);
  }

  addEventListener("dragover", drop, { signal });
  addEventListener("drop", drop, { signal });
  show("Review", page);
  const saved = params.get("saved");
  if (saved) await run(`saved/${encodeURIComponent(saved)}/review`, {}, `game-${saved}`);
  else invite();
}
