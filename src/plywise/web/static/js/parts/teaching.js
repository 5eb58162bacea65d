/** "Teach the engine": starts a game's training by self-play, and shows how it is going. */

import { get, post, refusal, request } from "../api.js";
import { fill, h, stylesheet } from "../dom.js";
import { announce } from "../shell.js";
import { capitalised, percent } from "../words.js";
import { button, callout, menuField, row } from "./controls.js";

const POLL_MS = 1000;
const MINUTES = [1, 3, 10, 30];

/** @type {Record<string, string>} */
const STANDING = {
  none: "The engine can learn this game by playing against itself.",
  stale: "The rules have changed since the engine was taught, so what it learned is not used.",
  "in use": "The engine plays with what it has learned, at every level.",
};

/** @param {Json} result */
function verdict(result) {
  const score = `${percent(result.score_against_untrained)} of ${result.match_games} games`;
  const measured = `After its last lesson it scored ${score} against the untaught engine.`;
  return result.in_use ? measured : `${measured} That did not beat what it had, which stays.`;
}

/** @param {{game: Game, signal: AbortSignal}} context */
export function create({ game, signal }) {
  if (!game.options.some((option) => option.name === "trained")) return null;
  const query = new URLSearchParams({ game: game.name });
  const [standing, controls, fault] = [h("p"), h("div"), h("div", { role: "alert" })];
  const bar = h("progress", { max: 1, "aria-label": "Teaching" });
  const doing = h("p");
  const curve = h("img", { alt: "The learning curve", hidden: true });
  curve.onload = () => curve.removeAttribute("hidden");
  let minutes = 10;
  /** @type {boolean | undefined} */
  let running;
  let timer = 0;
  let drawnMinutes = 0;

  /** @param {Promise<Json>} answer */
  async function show(answer) {
    clearTimeout(timer);
    try {
      draw(await answer);
    } catch (error) {
      if (!signal.aborted) fill(fault, callout("warning", refusal(error)));
    }
    clearTimeout(timer);
    if (running && !signal.aborted) timer = window.setTimeout(refresh, POLL_MS);
  }
  const refresh = () => show(get(`teaching?${query}`, signal));
  const begin = () => show(post("teaching", { game: game.name, minutes }, signal));
  const stop = () =>
    show(request("DELETE", `teaching?${query}`, undefined, signal).then((sent) => sent.json()));

  /** @param {Json} state */
  function draw(state) {
    const words = [STANDING[state.weights], state.result && verdict(state.result)];
    fill(standing, words.filter(Boolean).join(" "));
    fill(fault, state.error && callout("warning", capitalised(state.error)));
    fill(doing, state.doing);
    bar.value = state.done;
    if (state.minutes !== drawnMinutes) {
      drawnMinutes = state.minutes;
      curve.src = `/api/teaching/curve.svg?${query}&minutes=${state.minutes}`;
    }
    if (state.running === running) return;
    if (running) announce(standing.textContent ?? "");
    running = state.running;
    const choices = MINUTES.map(
      (count) => /** @type {[string, string]} */ ([`${count}`, `${count}`]),
    );
    const label = state.minutes ? "Teach it more" : "Teach the engine";
    fill(
      controls,
      running
        ? [bar, doing, row(button("Stop", stop, { "data-key": "teach" }))]
        : [
            menuField("Minutes of one core", choices, `${minutes}`, (chosen) => {
              minutes = Number(chosen);
            }),
            row(button(label, begin, { "data-key": "teach" })),
          ],
    );
  }

  stylesheet("teaching");
  refresh();
  const heading = h("h2", {}, "Learning");
  return h("section", { class: "teaching" }, heading, standing, controls, fault, curve);
}
