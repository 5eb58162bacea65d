/** The engine's settings, and what it finds in the position on the analysis board. */

import { latest, refusal, stream } from "../api.js";
import { fill, h } from "../dom.js";
import { button, callout, menu, toggle } from "../parts/controls.js";
import { prefer, preference } from "../shell.js";
import { capitalised, outcome } from "../words.js";
import { lines, progress } from "./lines.js";

const USUAL_SECONDS = 10;
const DEEPER_SECONDS = 60;
const LINE_COUNTS = [1, 2, 3, 5, 10, 20];
const MOST_ARROWS = 3;

export class EnginePanel {
  gauge = h("div", { class: "gauge-line" });
  findings = h("div", { class: "findings" });
  /** @type {AnalysisUpdate | null} */
  update = null;
  /** @type {Json | null} The part of the report that is singled out. */
  focus = null;
  #fault = "";
  #thinking = preference("engine") ?? true;
  #algorithm = "engine";
  #top = preference("lines") ?? 3;
  /** @type {{place: Json, board: Position} | undefined} */
  #subject;
  #stage;
  #newest;
  #page;

  /**
   * @param {import("../parts/stage.js").Stage} stage
   * @param {{changed(): void, enter(steps: Step[], count: number): unknown}} page
   * @param {AbortSignal} signal
   */
  constructor(stage, page, signal) {
    this.#stage = stage;
    this.#page = page;
    this.#newest = latest(signal);
  }

  settings() {
    const { game } = this.#stage;
    /** @type {[string, string][]} */
    const algorithms = game.algorithms.map((name) => [
      name,
      name === "engine" ? "Strongest" : name,
    ]);
    /** @type {[number, string][]} */
    const counts = LINE_COUNTS.map((count) => [count, count === 1 ? "1 line" : `${count} lines`]);
    return h(
      "div",
      { class: "settings" },
      toggle("Engine", this.#thinking, (on) => {
        this.#thinking = on;
        prefer("engine", on);
        this.#search(USUAL_SECONDS);
      }),
      game.game_tree && [
        menu("Algorithm", algorithms, this.#algorithm, (name) => {
          this.#algorithm = name;
          this.#search(USUAL_SECONDS);
        }),
        menu("Lines", counts, this.#top, (count) => {
          this.#top = Number(count);
          prefer("lines", this.#top);
          this.#search(USUAL_SECONDS);
        }),
      ],
    );
  }

  /**
   * @param {Json} place The request that gave the board.
   * @param {Position} board
   */
  analyse(place, board) {
    this.#subject = { place, board };
    return this.#search(USUAL_SECONDS);
  }

  /** @returns {Arrow[]} */
  get arrows() {
    return (this.update?.lines ?? [])
      .slice(0, this.#stage.kind.mostArrows ?? MOST_ARROWS)
      .map(({ steps }, rank) => ({ move: steps[0].move, tone: rank ? "other" : "best" }));
  }

  /** @param {Json | null} focus */
  single(focus) {
    this.focus = focus;
    this.#draw();
  }

  /** @param {number} seconds */
  async #search(seconds) {
    if (!this.#subject) return;
    const { place, board } = this.#subject;
    const signal = this.#newest();
    [this.update, this.focus, this.#fault] = [null, null, ""];
    this.#draw();
    if (!this.#thinking || board.result) {
      return this.#stage.evaluate(Math.sign(board.result?.score ?? 0));
    }
    const options = this.#stage.kind.insight?.options;
    const asked = { ...place, algorithm: this.#algorithm, top: this.#top, seconds, options };
    try {
      for await (const update of stream("analyse", asked, signal)) {
        this.update = update;
        if (update.advantage !== null) this.#stage.evaluate(update.advantage);
        this.#draw();
      }
    } catch (error) {
      this.#fault = refusal(error);
      this.#draw();
    }
  }

  #draw() {
    const [{ game, kind }, { update }] = [this.#stage, this];
    const { result, view = {} } = this.#subject?.board ?? {};
    const deeper =
      game.game_tree &&
      update?.done &&
      button("Deeper", () => this.#search(DEEPER_SECONDS), { class: "small" });
    fill(this.gauge, this.#thinking && !result && !this.#fault && [progress(update), deeper]);
    this.gauge.hidden = !game.game_tree && Boolean(update?.done);
    const context = { game, view, focus: this.focus, choose: this.single.bind(this) };
    fill(
      this.findings,
      this.#fault && callout("warning", this.#fault),
      result &&
        h(
          "div",
          { class: "result" },
          h("h2", {}, outcome(result, game.sides.slice(0, game.players), kind.forPoints?.(view))),
          h("p", {}, capitalised(result.reason)),
        ),
      update && kind.insight?.panel?.(update.report, context),
      update && lines(update, game, kind, this.#page.enter),
    );
    this.#page.changed();
  }
}
