/** A saved game in play. The server holds its turns, time and holds; this keeps one tab in step. */

import { ApiError, get, hasStatus, latest, MISSING, post, STALE, serially } from "../api.js";
import { onNews } from "../shell.js";

const MOST_ATTEMPTS = 3;

export class LiveGame {
  /** Whether the game has been deleted. */
  deleted = false;
  /** Whether the engine or the tutor has failed, so that asking again is left to the person. */
  #failed = false;
  #receivedAt = performance.now();
  /** @type {number | null} When the server stopped, and its clocks with it. */
  #stoppedAt = null;
  /** The revision for which the engine or the tutor has been asked. */
  #asked = -1;
  /** Changes run one at a time, in order, so that quick clicks are all played. */
  #inTurn = serially();
  #signal;
  #newestAdvance;
  #changed;

  /**
   * @param {GameState} state
   * @param {AbortSignal} signal
   * @param {() => void} changed
   */
  constructor(state, signal, changed) {
    this.state = state;
    this.#signal = signal;
    this.#newestAdvance = latest(signal);
    this.#changed = changed;
    /** @param {Json} event */
    const isNews = ({ revision, deleted }) =>
      deleted || this.deleted || revision > this.state.revision;
    onNews("saved", signal, (event) => {
      if (event.saved === state.id) this.#inTurn(() => isNews(event) && this.#reload());
    });
    onNews("connected", signal, ({ connected }) => {
      if (!connected) this.#stoppedAt ??= performance.now();
      else {
        this.#failed = false;
        this.refresh();
      }
    });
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
    return this.isHuman(this.state.turn) && !this.state.hold && !this.deleted;
  }

  get waitingFor() {
    const { hold, result, turn } = this.state;
    if (this.#failed || this.deleted) return null;
    if (hold === "tutor") return "tutor";
    return hold || result || this.isHuman(turn) ? null : "engine";
  }

  /** The seconds since the server gave its times, to be added to those that are running. */
  get age() {
    return ((this.#stoppedAt ?? performance.now()) - this.#receivedAt) / 1000;
  }

  refresh() {
    return this.#inTurn(() => this.#reload());
  }

  async #reload() {
    try {
      this.adopt(await get(this.path, this.#signal));
    } catch (error) {
      if (!hasStatus(error, MISSING)) throw error;
      this.deleted = true;
      this.#stopAsking();
      this.#changed();
    }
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
   */
  adopt(state) {
    if (state.revision < this.state.revision) return;
    if (state.revision > this.state.revision) this.#failed = false;
    [this.state, this.deleted] = [state, false];
    [this.#receivedAt, this.#stoppedAt] = [performance.now(), null];
    this.start();
  }

  /** Draws the state, and asks for whatever it waits for. */
  start() {
    this.#changed();
    if (!this.waitingFor) this.#stopAsking();
    else if (this.#asked !== this.state.revision) this.#advance();
  }

  #stopAsking() {
    this.#asked = -1;
    this.#newestAdvance();
  }

  async #advance() {
    const signal = this.#newestAdvance();
    this.#asked = this.state.revision;
    try {
      this.adopt(await this.ask("advance", {}, signal));
    } catch (error) {
      if (signal.aborted) return;
      if (hasStatus(error, MISSING)) return this.refresh();
      [this.#failed, this.#asked] = [true, -1];
      this.#changed();
      throw error;
    }
  }

  /**
   * Rejects if the move is refused, once the board is drawn as it was.
   * @param {string} action
   */
  play(action) {
    return this.#inTurn(async () => {
      try {
        if (!this.mayMove) throw new ApiError("No move can be played just now.", 0);
        this.adopt(await this.ask("actions", { action, hold_for_tutor: true }));
      } catch (error) {
        if (hasStatus(error, STALE)) await this.#reload();
        else if (!this.#signal.aborted) this.#changed();
        throw error;
      }
    });
  }

  /**
   * Makes a change even while an engine thinks. If the engine moves first, it is made after that.
   * @param {() => Promise<GameState>} change
   */
  #interrupt(change) {
    return this.#inTurn(async () => {
      for (let attempt = 1; ; attempt++) {
        try {
          return this.adopt(await change());
        } catch (error) {
          if (!hasStatus(error, STALE) || attempt === MOST_ATTEMPTS) throw error;
          await this.#reload();
        }
      }
    });
  }

  resign() {
    return this.#interrupt(() => this.ask("actions", { action: "resign" }));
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
    return this.#interrupt(async () => {
      if (this.humans.length) return this.ask("seek", { played: Math.max(0, this.undone) });
      // Watched engines would play the move again at once.
      this.adopt(await this.#pause(true));
      return this.ask("seek", { played: Math.max(0, this.undone) });
    });
  }

  redo() {
    return this.#interrupt(() => this.ask("seek", { played: this.redone }));
  }

  /** @param {boolean} paused */
  #pause(paused) {
    return post(`${this.path}/pause`, { paused }, this.#signal);
  }

  /** @param {boolean} paused False also lifts the tutor's warning. */
  setPaused(paused) {
    this.#failed = false;
    return this.#interrupt(() => this.#pause(paused));
  }
}
