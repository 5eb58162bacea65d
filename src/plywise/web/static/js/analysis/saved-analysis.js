/** An analysis as the server stores it. Its first change makes it a draft there. */

import { get, hasStatus, MISSING, post, serially } from "../api.js";
import { onNews } from "../shell.js";
import { MoveTree } from "./move-tree.js";

/** @typedef {"add" | "promote" | "main_line" | "delete" | "comment" | "graft" | "title"} EditKind */

export class SavedAnalysis {
  /** @type {number | null} */
  id = null;
  /** @type {string | null} Null until it is saved to the library. */
  title = null;
  tree = MoveTree.ofLine([]);
  /** @type {Json} */
  #tags = {};
  #revision = -1;
  #inTurn = serially();
  #game;

  /**
   * @param {string} game
   * @param {string | undefined} start
   */
  constructor(game, start) {
    this.#game = game;
    this.start = start;
  }

  /** @param {StoredAnalysis} stored */
  adopt({ id, revision, title, tree }) {
    [this.id, this.#revision, this.title] = [id, revision, title];
    [this.tree, this.#tags] = [new MoveTree(tree.nodes), tree.tags];
  }

  /**
   * @param {AbortSignal} signal
   * @param {() => unknown} changed Called when another tab has changed the analysis.
   */
  followOtherTabs(signal, changed) {
    /** @param {() => boolean} mayBeBehind Asked once the edits under way are done. */
    const catchUp = (mayBeBehind = () => this.id !== null) =>
      this.#inTurn(async () => {
        if (!mayBeBehind()) return;
        const stored = await get(`analyses/${this.id}`, signal).catch((error) => {
          if (!hasStatus(error, MISSING)) throw error;
        });
        if (!stored || stored.revision === this.#revision) return;
        this.adopt(stored);
        changed();
      });
    onNews("analysis", signal, ({ analysis, revision }) =>
      catchUp(() => analysis === this.id && revision > this.#revision),
    );
    // News is missed while the page is opening, and while the server is out of reach.
    onNews("connected", signal, ({ connected }) => connected && catchUp());
    catchUp();
  }

  /** Resolves when the edits asked for so far are done. */
  settled() {
    return this.#inTurn(() => {});
  }

  /**
   * Leaving the page does not cancel an edit. If the analysis has been deleted meanwhile, what is on
   * the page becomes a new draft.
   * @param {EditKind} kind
   * @param {string[]} moves Those that lead to the move concerned.
   * @param {{text?: string, nodes?: MoveNode[]}} [more]
   */
  edit(kind, moves, more = {}) {
    const send = async () => {
      if (this.id === null) {
        const { start, tree } = this;
        const fresh = { game: this.#game, start, nodes: tree.nodes, tags: this.#tags };
        this.adopt(await post("analyses", fresh));
      }
      this.adopt(await post(`analyses/${this.id}/edits`, { kind, moves, ...more }));
    };
    return this.#inTurn(() =>
      send().catch((error) => {
        if (!hasStatus(error, MISSING)) throw error;
        this.id = null;
        return send();
      }),
    );
  }
}
