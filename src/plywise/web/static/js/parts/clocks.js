import { h } from "../dom.js";
import { clockFace } from "../words.js";

const TICK_MS = 100;
const LOW_SECONDS = 20;

/**
 * Two running clocks. A person's flag falls here; an engine's is the server's affair.
 * @param {import("./table.js").Table} table
 * @param {AbortSignal} signal
 */
export function startClocks(table, signal) {
  const faces = [0, 1].map(() => h("span", { class: "clock", role: "timer" }));
  let flagged = -1;

  function tick() {
    const { clocks, turn, revision } = table.state;
    const running = table.mayMove || table.waitingFor === "engine";
    for (const [side, stored] of (clocks ?? []).entries()) {
      const ticking = running && side === turn;
      const left = stored - (ticking ? table.elapsed : 0);
      faces[side].textContent = clockFace(Math.ceil(left));
      faces[side].classList.toggle("running", ticking);
      faces[side].classList.toggle("low", left < LOW_SECONDS);
      if (ticking && left <= 0 && table.mayMove && flagged !== revision) {
        flagged = revision;
        table.play("timeout");
      }
    }
  }

  const timer = setInterval(tick, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  tick();
  return faces;
}
