/** What the library holds, whose games they are, and how far their reviews have got. */

import { get, post } from "../api.js";
import { fill, h } from "../dom.js";
import { button, callout, row } from "../parts/controls.js";
import { news } from "../shell.js";
import { capitalised, counted, several } from "../words.js";

/** @param {Json} search Conditions on the stored games. Empty ones are left out. */
export const query = (search) =>
  new URLSearchParams(Object.entries(search).filter(([, value]) => value != null && value !== ""));

/** Raises "change" whenever its state does, and "names" when the user's names have. */
export class Overview extends EventTarget {
  #signal;

  /**
   * @param {CoachOverview} state
   * @param {AbortSignal} signal
   */
  constructor(state, signal) {
    super();
    this.state = state;
    this.#signal = signal;
    news.addEventListener("coach", () => this.refresh(), { signal });
  }

  /** @param {AbortSignal} signal */
  static async load(signal) {
    return new Overview(await get("coach", signal), signal);
  }

  /** @param {CoachOverview} state */
  #become(state) {
    this.state = state;
    this.dispatchEvent(new Event("change"));
  }

  async refresh() {
    this.#become(await get("coach", this.#signal));
  }

  /** @param {{add?: string[], drop?: string[]}} change */
  async #rename(change) {
    this.#become(await post("coach/names", change));
    this.dispatchEvent(new Event("names"));
  }

  get total() {
    return this.state.games.reduce((sum, { games }) => sum + games, 0);
  }

  /** @param {() => Child} draw An element that is drawn again at each change. */
  #live(draw) {
    const element = h("div", {}, draw());
    this.addEventListener("change", () => fill(element, draw()));
    return element;
  }

  progress() {
    return this.#live(() => {
      const { waiting, paused, fault } = this.state;
      if (!waiting) return null;
      const toggle = async () => this.#become(await post("coach/pause", { paused: !paused }));
      const words = paused ? "Reviews are paused" : "Reviewing, newest first";
      return h(
        "div",
        { class: "coach-card coach-progress" },
        h("p", {}, h("strong", {}, words), h("small", {}, ` ${several(waiting, "game")} to go`)),
        button(paused ? "Resume" : "Pause", toggle, { class: "small", "data-key": "pause" }),
        h("progress", { max: this.total, value: this.total - waiting, "aria-label": "Reviews" }),
        fault && callout("warning", capitalised(fault)),
      );
    });
  }

  /** @param {string} [family] With one, it appears only while none of its games is the user's. */
  namesPanel(family) {
    const typed = h("input", { "aria-label": "Another name of yours", "data-key": "name" });
    typed.placeholder = "Another name of yours";
    const form = h("form", { class: "coach-name" }, typed, h("button", {}, "Add"));
    form.onsubmit = async (event) => {
      event.preventDefault();
      if (typed.value.trim()) await this.#rename({ add: [typed.value] });
      typed.value = "";
    };
    return this.#live(() => {
      const { names, games } = this.state;
      const unknown = games.find(
        (one) => one.suggested.length && one.game === (family ?? one.game),
      );
      if (!unknown && (family || !(games.length || names.length))) return null;
      const { suggested } = unknown ?? this.state;
      const offers = suggested.map(({ name, games: count }, rank) =>
        button(`${name} (${counted(count)})`, () => this.#rename({ add: [name] }), {
          class: unknown && !rank ? "primary" : null,
        }),
      );
      const own = names.map((name) =>
        button(`${name} ×`, () => this.#rename({ drop: [name] }), {
          "aria-label": `${name} is not me`,
        }),
      );
      return h(
        "div",
        { class: "coach-card coach-names form" },
        h("h2", {}, unknown ? "Which player are you?" : "Your names"),
        own.length > 0 && row(h("small", {}, "You are"), own),
        offers.length > 0 && row(h("small", {}, "Commonest in your files"), offers),
        form,
      );
    });
  }
}
