/** The help that a player may ask for during a game: hints, and an analysis laid over the board. */

import { latest, stream } from "../api.js";
import { h } from "../dom.js";
import { callout } from "./controls.js";

const ANALYSIS_SECONDS = 1;

export class Helper {
  overlaid = false;
  /** @type {Json | null} */
  #report = null;
  /** @type {Json | null} */
  #focus = null;
  /** @type {Json[]} */
  #hints = [];
  #given = 0;
  #revision = -1;
  #live;
  #game;
  #insight;
  #newest;
  #changed;

  /**
   * @param {import("./live-game.js").LiveGame} live
   * @param {import("./stage.js").Stage} stage
   * @param {AbortSignal} signal
   * @param {() => void} changed
   */
  constructor(live, { game, kind }, signal, changed) {
    this.#game = game;
    this.#live = live;
    this.#insight = kind.insight?.hints ? kind.insight : undefined;
    this.#newest = latest(signal);
    this.#changed = changed;
  }

  get canOverlay() {
    return Boolean(this.#insight);
  }

  /** Forgets what was said of an earlier position. */
  follow() {
    const { revision, result } = this.#live.state;
    if (revision === this.#revision) return;
    this.#revision = revision;
    this.#newest();
    [this.#report, this.#focus, this.#hints, this.#given] = [null, null, [], 0];
    if (this.overlaid && !result) this.#analyse();
  }

  async #analyse() {
    const { game, position, setup } = this.#live.state;
    const shared = this.#game.options.filter(({ commands }) => commands.includes("analyse"));
    const chosen = shared.map(({ name }) => [name, setup.options?.[name]]);
    const options = { ...Object.fromEntries(chosen), ...this.#insight?.options };
    const asked = { game, position, options, seconds: ANALYSIS_SECONDS };
    for await (const { report } of stream("analyse", asked, this.#newest())) this.#report = report;
    this.#changed();
  }

  /** @param {boolean} overlaid */
  async overlay(overlaid) {
    this.overlaid = overlaid;
    if (overlaid && !this.#report) await this.#analyse();
    else this.#changed();
  }

  async #fetchHints() {
    if (this.#insight?.hints) {
      if (!this.#report) await this.#analyse();
      return this.#insight.hints(this.#report ?? {});
    }
    const { steps, move } = await this.#live.ask("hint", {}, this.#newest());
    return steps
      .map((/** @type {string} */ text) => ({ text }))
      .with(-1, { text: steps.at(-1), move });
  }

  /** Each call gives a little more away. */
  async hint() {
    if (!this.#live.mayMove) return;
    if (!this.#hints.length) this.#hints = await this.#fetchHints();
    this.#given = Math.min(this.#given + 1, this.#hints.length);
    this.#focus = this.#hints[this.#given - 1] ?? null;
    this.#changed();
  }

  get hintLabel() {
    return this.#given > 0 && this.#given < this.#hints.length ? "More" : "Hint";
  }

  /** @returns {Partial<Scene>} */
  get scene() {
    const move = this.#focus?.move;
    return {
      report: this.overlaid ? this.#report : null,
      focus: this.#focus,
      arrows: move ? [{ move, tone: "best" }] : [],
    };
  }

  get words() {
    const hint = this.#hints[this.#given - 1];
    return hint && callout("info", h("p", { class: "hint" }, hint.text));
  }

  get panel() {
    return (
      this.overlaid &&
      this.#report &&
      this.#insight?.panel?.(this.#report, this.#focus, (focus) => {
        this.#focus = focus;
        this.#changed();
      })
    );
  }
}
