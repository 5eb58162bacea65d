/** The panels that other features add to the analysis board and the lobby. */

/** @type {(() => Promise<{create(host: PanelHost): AnalysisPanel | null | Promise<AnalysisPanel | null>}>)[]} */
const ANALYSIS = [
  () => import("./coach/explorer.js"),
  () => import("./boards/backgammon/rollout.js"),
];

/** @type {(() => Promise<{create(host: {game: Game, signal: AbortSignal}): Child | Promise<Child>}>)[]} */
const LOBBY = [() => import("./parts/teaching.js")];

/** @param {PanelHost} host */
export async function analysisPanels(host) {
  const panels = await Promise.all(ANALYSIS.map(async (load) => (await load()).create(host)));
  return panels.filter((panel) => panel !== null);
}

/** @param {{game: Game, signal: AbortSignal}} host */
export const lobbyPanels = (host) =>
  Promise.all(LOBBY.map(async (load) => (await load()).create(host)));
