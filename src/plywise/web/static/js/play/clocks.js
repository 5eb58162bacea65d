import { h } from "../dom.js";
import { clockFace } from "../words.js";

const TICK_MS = 100;
const LOW_SECONDS = 20;

/**
 * Two clock faces. They only display the server's time, and it is the server that lets a flag fall.
 * @param {import("./live-game.js").LiveGame} live
 * @param {AbortSignal} signal
 */
export function startClocks(live, signal) {
  const faces = [0, 1].map(() => h("span", { class: "clock", role: "timer" }));
  let flagged = -1;

  function tick() {
    const { clocks, turn, revision, elapsed, running } = live.state;
    const counting = !live.deleted && (running || live.waitingFor === "engine");
    for (const [side, stored] of (clocks ?? []).entries()) {
      const ticking = counting && side === turn;
      const left = stored - (side === turn ? elapsed : 0) - (ticking ? live.age : 0);
      faces[side].textContent = clockFace(Math.ceil(left));
      faces[side].classList.toggle("running", ticking);
      faces[side].classList.toggle("low", left < LOW_SECONDS);
      if (ticking && running && left <= 0 && flagged !== revision) {
        flagged = revision;
        live.refresh();
      }
    }
  }

  const timer = setInterval(tick, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  tick();
  return faces;
}
