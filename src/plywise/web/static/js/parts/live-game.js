/** A saved game in play. The server holds the truth; this keeps one tab in step with it. */

import { ApiError, get, latest, post } from "../api.js";
import { news } from "../shell.js";

const STALE = 409;
/** An engine that answered sooner would leave no time to see the move before. */
const LEAST_REPLY_MS = 450;

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class LiveGame {
  /** @type {Judgement | null} The tutor's warning, while it holds up the game. */
  warning = null;
  /** @type {"" | "tutor" | "engine"} */
  waitingFor = "";
  /** Whether engines are kept from moving. */
  paused = false;
  #turnBegan = performance.now();
  /** Changes run one at a time, in order, so that quick clicks are all played. */
  #queue = Promise.resolve();
  #signal;
  #thought;
  #changed;

  /**
   * @param {GameState} state
   * @param {AbortSignal} signal
   * @param {() => void} changed
   */
  constructor(state, signal, changed) {
    this.state = state;
    this.#signal = signal;
    this.#thought = latest(signal);
    this.#changed = changed;
    /** @param {Event} event */
    const hear = (event) => {
      const { saved, revision } = /** @type {CustomEvent} */ (event).detail;
      if (saved === state.id) this.#change(() => revision > this.state.revision && this.#reload());
    };
    news.addEventListener("saved", hear, { signal });
  }

  get path() {
    return `saved/${this.state.id}`;
  }

  /** @param {number | null} side */
  isHuman(side) {
    return side !== null && this.state.setup.seats[side].kind === "human";
  }

  get humans() {
    return [...this.state.setup.seats.keys()].filter((side) => this.isHuman(side));
  }

  get mayMove() {
    return this.isHuman(this.state.turn) && !this.warning && !this.waitingFor;
  }

  /** The seconds that the present turn has taken. */
  get elapsed() {
    return (performance.now() - this.#turnBegan) / 1000;
  }

  /** @param {() => unknown} task */
  #change(task) {
    const done = this.#queue.then(task).catch(async (error) => {
      if (error instanceof ApiError && error.status === STALE) await this.#reload();
      else if (!this.#signal.aborted) this.#changed();
      throw error;
    });
    this.#queue = done.then(
      () => {},
      (error) => void Promise.reject(error),
    );
    return this.#queue;
  }

  async #reload() {
    this.adopt(await get(this.path, this.#signal));
  }

  /**
   * @param {string} route
   * @param {Json} [body]
   * @param {AbortSignal} [signal]
   */
  ask(route, body = {}, signal = this.#signal) {
    return post(`${this.path}/${route}`, { revision: this.state.revision, ...body }, signal);
  }

  /**
   * Takes a state from the server, and lets whoever is next go on.
   * @param {GameState} state
   * @param {boolean} [tutored] Whether the tutor sees the last move first.
   */
  adopt(state, tutored = false) {
    this.state = state;
    this.warning = null;
    this.#turnBegan = performance.now();
    this.#proceed(tutored);
  }

  /** @param {boolean} tutored */
  async #proceed(tutored) {
    const signal = this.#thought();
    const { result, turn } = this.state;
    const engine = !result && !this.isHuman(turn) && !this.paused && !this.warning;
    this.waitingFor = tutored && !result ? "tutor" : engine ? "engine" : "";
    this.#changed();
    try {
      if (this.waitingFor === "tutor") await this.#consult(signal);
      else if (engine) await this.#reply(signal);
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof ApiError && error.status === STALE)
        return this.#change(() => this.#reload());
      this.paused = true;
      this.waitingFor = "";
      this.#changed();
      throw error;
    }
  }

  /** @param {AbortSignal} signal */
  async #consult(signal) {
    const judgement = await this.ask("tutor", {}, signal);
    this.warning = judgement?.verdict === "blunder" ? judgement : null;
    this.#turnBegan = performance.now();
    this.#proceed(false);
  }

  /** @param {AbortSignal} signal */
  async #reply(signal) {
    const reply = Promise.all([this.ask("engine", {}, signal), pause(LEAST_REPLY_MS)]);
    // Holding the queue makes the news of this very move wait until it has been shown.
    const aborted = new Promise((resolve) => signal.addEventListener("abort", resolve));
    this.#queue = this.#queue.then(() =>
      Promise.race([reply, aborted]).then(
        () => {},
        () => {},
      ),
    );
    const [state] = await reply;
    signal.throwIfAborted();
    this.adopt(state);
  }

  /** @param {string} action */
  play(action) {
    if (!this.mayMove) return this.#changed();
    const seconds = this.elapsed;
    return this.#change(async () => {
      if (!this.mayMove) return this.#changed();
      this.adopt(await this.ask("actions", { action, seconds }), this.state.setup.tutor);
    });
  }

  /**
   * Stops any engine that is thinking, catches up with it if it had just moved, and makes a change.
   * @param {() => Promise<GameState>} change
   */
  #interrupt(change) {
    const thinking = this.waitingFor === "engine";
    this.#thought();
    this.waitingFor = "";
    return this.#change(async () => {
      if (thinking) this.state = await get(this.path, this.#signal);
      this.adopt(await change());
    });
  }

  resign() {
    const side =
      this.humans.length === 1 && this.state.setup.seats.length > 1 ? this.humans[0] : "";
    return this.#interrupt(() => this.ask("actions", { action: `resign ${side}`.trim() }));
  }

  /** How many actions stand after an undo: a person's last move goes, and any replies to it. */
  get undone() {
    const { steps, played } = this.state;
    if (!this.humans.length) return played - 1;
    return steps.slice(0, played).findLastIndex(({ player }) => this.isHuman(player));
  }

  get redone() {
    const { steps, played } = this.state;
    if (!this.humans.length) return played + 1;
    const next = steps.findIndex(({ player }, index) => index > played && this.isHuman(player));
    return next < 0 ? steps.length : next;
  }

  undo() {
    this.paused = !this.humans.length;
    return this.#interrupt(() => this.ask("seek", { played: Math.max(0, this.undone) }));
  }

  redo() {
    return this.#interrupt(() => this.ask("seek", { played: this.redone }));
  }

  /** @param {boolean} paused */
  setPaused(paused) {
    this.paused = paused;
    return this.#interrupt(async () => this.state);
  }
}
