import { h } from "../dom.js";
import { clockFace } from "../words.js";

const TICK_MS = 100;
const LOW_SECONDS = 20;

/**
 * Two running clocks. A person's flag falls here; an engine's is the server's affair.
 * @param {import("./live-game.js").LiveGame} live
 * @param {AbortSignal} signal
 */
export function startClocks(live, signal) {
  const faces = [0, 1].map(() => h("span", { class: "clock", role: "timer" }));
  let flagged = -1;

  function tick() {
    const { clocks, turn, revision } = live.state;
    const running = live.mayMove || live.waitingFor === "engine";
    for (const [side, stored] of (clocks ?? []).entries()) {
      const ticking = running && side === turn;
      const left = stored - (ticking ? live.elapsed : 0);
      faces[side].textContent = clockFace(Math.ceil(left));
      faces[side].classList.toggle("running", ticking);
      faces[side].classList.toggle("low", left < LOW_SECONDS);
      if (ticking && left <= 0 && live.mayMove && flagged !== revision) {
        flagged = revision;
        live.play("timeout");
      }
    }
  }

  const timer = setInterval(tick, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  tick();
  return faces;
}
