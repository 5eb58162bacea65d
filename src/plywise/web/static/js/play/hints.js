/** The help that a player may ask for during a game: hints, and an analysis laid over the board. */

import { latest, post, stream } from "../api.js";
import { h } from "../dom.js";
import { callout } from "../parts/controls.js";

const ANALYSIS_SECONDS = 1;

export class Hints {
  overlaid = false;
  /** @type {Json | null} */
  #report = null;
  /** @type {Promise<Json> | null} */
  #analysis = null;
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
  #signal;
  #changed;

  /**
   * @param {import("./live-game.js").LiveGame} live
   * @param {import("../parts/stage.js").Stage} stage
   * @param {AbortSignal} signal
   * @param {() => void} changed
   */
  constructor(live, { game, kind }, signal, changed) {
    this.#game = game;
    this.#live = live;
    this.#insight = kind.insight?.hints ? kind.insight : undefined;
    this.#newest = latest(signal);
    this.#signal = signal;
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
    this.#signal = this.#newest();
    [this.#report, this.#analysis, this.#focus, this.#hints, this.#given] = [
      null,
      null,
      null,
      [],
      0,
    ];
    if (this.overlaid && !result) this.overlay(true);
  }

  /** @param {"hint" | "analysis"} by What the game is marked as helped by. */
  async #analyse(by) {
    await post(`${this.#live.path}/helped`, { by }, this.#signal);
    this.#analysis ??= this.#search().catch((error) => {
      if (error.name !== "AbortError") this.#analysis = null;
      throw error;
    });
    this.#report = await this.#analysis;
    return this.#report;
  }

  async #search() {
    const { game, position, setup } = this.#live.state;
    const shared = this.#game.options.filter(({ commands }) => commands.includes("analyse"));
    const chosen = shared.map(({ name }) => [name, setup.options?.[name]]);
    const options = { ...Object.fromEntries(chosen), ...this.#insight?.options };
    const asked = { game, position, options, seconds: ANALYSIS_SECONDS };
    let report = {};
    for await (const update of stream("analyse", asked, this.#signal)) report = update.report;
    return report;
  }

  /** @param {boolean} overlaid */
  async overlay(overlaid) {
    [this.overlaid, this.#focus] = [overlaid, null];
    this.#changed();
    if (!overlaid) return;
    await this.#analyse("analysis");
    this.#changed();
  }

  /** @param {string} spot Says what is known of it. */
  async inspect(spot) {
    if (!this.overlaid || this.#live.state.result) return;
    this.single(this.#insight?.focusOn?.(await this.#analyse("analysis"), spot) ?? null);
  }

  /** @param {Json | null} focus */
  single(focus) {
    this.#focus = focus;
    this.#changed();
  }

  async #fetchHints() {
    if (this.#insight?.hints) return this.#insight.hints(await this.#analyse("hint"));
    const { steps, move } = await this.#live.ask("hint", {}, this.#signal);
    return steps
      .map((/** @type {string} */ text) => ({ text }))
      .with(-1, { text: steps.at(-1), move });
  }

  /** Each call gives a little more away. */
  async next() {
    if (!this.#live.mayMove) return;
    if (!this.#hints.length) this.#hints = await this.#fetchHints();
    this.#given = Math.min(this.#given + 1, this.#hints.length);
    this.single(this.#hints[this.#given - 1] ?? null);
  }

  get label() {
    return this.#given > 0 && this.#given < this.#hints.length ? "More" : "Hint";
  }

  /** @returns {Partial<Scene>} */
  get scene() {
    const move = this.#focus?.move;
    const explaining = this.overlaid && !this.#live.state.result;
    return {
      explaining,
      report: explaining ? this.#report : null,
      focus: this.#focus,
      arrows: move ? [{ move, tone: "best" }] : [],
    };
  }

  /** A board that has its own hints shows their words itself, beside the cells that they name. */
  get words() {
    const hint = !this.#insight && this.#hints[this.#given - 1];
    return hint && callout("info", h("p", { class: "hint" }, hint.text));
  }

  get panel() {
    const { view } = this.#live.state;
    const context = { game: this.#game, view, focus: this.#focus, choose: this.single.bind(this) };
    return this.overlaid && this.#report && this.#insight?.panel?.(this.#report, context);
  }
}
