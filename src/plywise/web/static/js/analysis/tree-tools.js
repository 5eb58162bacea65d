/** What can be done to the move on the board: promote it, delete it, or comment on it. */

import { fill, h } from "../dom.js";
import { button } from "../parts/controls.js";
import { onNews, toast } from "../shell.js";
import { several } from "../words.js";
import { ROOT } from "./move-tree.js";

/**
 * @param {import("./saved-analysis.js").SavedAnalysis} analysis
 * @param {(moves?: string[]) => unknown} changed Given moves, the board is to go there.
 * @param {AbortSignal} signal
 */
export function treeTools(analysis, changed, signal) {
  const buttons = h("div", { class: "row" });
  const box = h("textarea", { rows: 2, "aria-label": "Comment", maxlength: 20_000, hidden: true });
  /** @type {string[]} */
  let moves = [];
  /** @type {{moves: string[], text: string} | null} A comment that waits for the one before it. */
  let unsent = null;
  let sending = 0;
  /** Whether the box holds words that the server has not taken. */
  let refused = false;

  /** Every keystroke is stored, but a quick typist's are sent a few at a time. */
  async function storeComment() {
    if (unsent?.moves === moves) {
      unsent.text = box.value;
      return;
    }
    const comment = { moves, text: box.value };
    unsent = comment;
    sending += 1;
    try {
      await analysis.settled();
      if (unsent === comment) unsent = null;
      await analysis.edit("comment", comment.moves, { text: comment.text });
      refused = false;
    } catch (error) {
      refused = true;
      throw error;
    } finally {
      sending -= 1;
    }
    changed();
  }

  box.oninput = storeComment;
  onNews("connected", signal, ({ connected }) => connected && refused && storeComment());
  box.onkeydown = (event) => event.key !== "Escape" || box.blur();

  /** @param {"promote" | "main_line"} kind */
  async function promote(kind) {
    await analysis.edit(kind, moves);
    changed();
  }

  /** @param {number} index */
  async function remove(index) {
    const [deleted, nodes] = [moves, analysis.tree.branchAt(index)];
    const wasMain = analysis.tree.isMainLine(index);
    await analysis.edit("delete", deleted);
    changed(deleted.slice(0, -1));
    toast(`Deleted ${several(nodes.length - 1, "move")}.`, {
      label: "Undo",
      async act() {
        await analysis.edit("graft", deleted.slice(0, -1), { nodes });
        if (wasMain) await analysis.edit("main_line", deleted);
        if (!signal.aborted) changed(deleted);
      },
    });
  }

  function toggleBox() {
    box.hidden = !box.hidden;
    changed();
    if (!box.hidden) box.focus();
  }

  return {
    element: h("div", { class: "tree-tools" }, buttons, box),
    /** @param {number} index The node on the board. */
    show(index) {
      const { tree } = analysis;
      const reached = tree.movesTo(index);
      const moved = JSON.stringify(reached) !== JSON.stringify(moves);
      if (moved) [moves, refused] = [reached, false];
      const { comment = "", label } = tree.nodes[index];
      if ((moved || !(sending || refused)) && box.value !== comment) box.value = comment;
      box.placeholder = index === ROOT ? "A comment on this position" : `A comment on ${label}`;
      const side = { class: "small", disabled: tree.isMainLine(index) };
      fill(
        buttons,
        button("Promote", () => promote("promote"), side),
        button("Make main line", () => promote("main_line"), side),
        button("Delete", () => remove(index), { class: "small", disabled: index === ROOT }),
        button("Comment", toggleBox, { class: "small", "aria-expanded": !box.hidden }),
      );
    },
  };
}
