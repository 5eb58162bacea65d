/** The review of a file, of pasted text or of a saved game. The server runs it and keeps it. */

import { get, latest, post, request, saveFile, serially } from "../api.js";
import { fill, h } from "../dom.js";
import { button, callout, figures, row, tool } from "../parts/controls.js";
import { reviewStage } from "../parts/reviewed.js";
import { invitation, upload } from "../review/invitation.js";
import { heading, labelled, matchCaption } from "../review/summary.js";
import { amend, go, link, onNews } from "../shell.js";
import { capitalised, several } from "../words.js";

/**
 * Takes a single file. Several, or a folder, are left to the coach's import.
 * @param {AbortSignal} signal
 * @param {(file: File) => unknown} take
 */
function acceptDrops(signal, take) {
  /** @param {DragEvent} event */
  const drop = (event) => {
    const items = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file");
    const file =
      items.length === 1 && !items[0].webkitGetAsEntry()?.isDirectory && items[0].getAsFile();
    if (!file) return;
    event.preventDefault();
    take(file);
  };
  document.addEventListener("drop", drop, { signal });
}

/** @param {string[]} problems */
const problemList = (problems) =>
  callout(
    "warning",
    h(
      "details",
      { open: problems.length === 1 },
      h("summary", {}, `${several(problems.length, "problem")} in the file`),
      h(
        "ul",
        {},
        problems.map((problem) => h("li", {}, problem)),
      ),
    ),
  );

/** @param {Visit} visit */
export async function open({ params, signal, show }) {
  const [file, saved] = ["file", "saved"].map((name) => encodeURIComponent(params.get(name) ?? ""));
  if (!file && !saved) {
    const { element, send } = await invitation(signal);
    acceptDrops(signal, send);
    return show("Review", element);
  }
  acceptDrops(signal, (dropped) => upload(dropped, signal));

  /** @type {UploadState} */
  let state = await post(file ? `uploads/${file}/start` : `saved/${saved}/upload`, {}, signal);
  const path = `uploads/${state.id}`;
  const wanted = Math.floor(Number(params.get("number")));
  /** Counted from 0. */
  let chosen = wanted > 0 ? wanted - 1 : 0;
  let [displayed, exportWanted, concluded, stale] = [false, false, false, false];
  const [newestGame, inTurn] = [latest(signal), serially()];
  const bar = h("progress", { "aria-label": "Review" });
  const count = h("span", { role: "status" });
  const control = h("span");
  const advance = h("div", { class: "advance" }, bar, row(count, control));
  const menu = h("select", { "aria-label": "Game", hidden: true });
  menu.onchange = () => {
    amend({ number: menu.selectedIndex + 1, move: null, flipped: null });
    display(menu.selectedIndex);
  };
  const [title, totals, problems] = [h("h1", {}, "Review"), h("div"), h("div")];
  /** The chosen game's line in full, for a screen on which the menu cuts it short. */
  const spelledOut = h("small", { class: "spelled-out" });
  const picker = h("div", { class: "picker" }, title, menu, spelledOut);
  const page = h("div");

  function exportAll() {
    exportWanted = true;
    if (state.fraction === null && !state.done) return setRunning(true);
    return draw();
  }

  async function addToMyGames() {
    const bytes = await (await request("GET", `${path}/file`, undefined, signal)).blob();
    await (await import("../coach/importing.js")).importFiles([new File([bytes], state.name)]);
  }

  /** @param {boolean} running */
  async function setRunning(running) {
    await post(`${path}/${running ? "start" : "stop"}`, {}, signal);
    refresh();
  }

  /** @param {number} index */
  async function display(index) {
    [chosen, displayed] = [index, true];
    const turn = newestGame();
    const tools = [
      tool("save", "Export the review", exportAll),
      tool("upload", "Review another file", () => go(link("review"))),
    ];
    const game = await get(`${path}/games/${index}`, turn);
    fill(spelledOut, heading(game));
    const scope = state.expected > 1 ? `Game ${index + 1} alone` : "This game";
    const add = file && button("Add to my games", addToMyGames, { icon: "plus" });
    const around = { title: picker, tools, notes: [problems, add, totals], advance, scope };
    fill(page, await reviewStage(game, around, turn));
  }

  function drawProgress() {
    const { games, expected, fraction, done } = state;
    advance.hidden = done;
    bar.value = fraction ?? games.length / expected;
    const judged = `${games.length} of ${several(expected, "game")} judged.`;
    fill(count, judged, exportWanted && " The export will start when all are.");
    const running = fraction !== null;
    fill(
      control,
      button(running ? "Stop" : "Go on", () => setRunning(!running), { class: "small" }),
    );
  }

  function conclude() {
    const { error, games, totals: all } = state;
    concluded = true;
    fill(
      problems,
      error && callout("warning", capitalised(error)),
      state.problems.length > 0 && problemList(state.problems),
    );
    if (games.length > 1 && all.summary) {
      const caption = matchCaption(all);
      fill(totals, figures(all.summary.map(labelled), all.players, caption));
    }
    if (games.length) return;
    const back = h("a", { class: "button primary", href: link("review") }, "Review another file");
    fill(page, h("section", { class: "empty" }, h("h1", {}, "Nothing to review"), problems, back));
  }

  async function draw() {
    const { games, done } = state;
    if (done) chosen = Math.max(0, Math.min(chosen, games.length - 1));
    // Appended, since a menu that is drawn again closes under the pointer.
    for (const game of games.slice(menu.length)) {
      const words = `${menu.length + 1}. ${heading(game)}`;
      menu.append(h("option", { selected: menu.length === chosen }, words));
    }
    [menu.hidden, title.hidden] = [state.expected < 2, state.expected > 1];
    drawProgress();
    if (done && !concluded) conclude();
    if (!displayed && chosen < games.length) await display(chosen);
    if (done && exportWanted) {
      exportWanted = false;
      await saveFile(`${path}/export`);
    }
  }

  /** News that comes while the state is on its way is answered by one more request, not by many. */
  function refresh() {
    if (stale) return;
    stale = true;
    inTurn(async () => {
      stale = false;
      state = await get(path, signal);
      await draw();
    });
  }

  onNews("review", signal, ({ review }) => review === state.id && refresh());
  onNews("connected", signal, ({ connected }) => connected && !state.done && setRunning(true));
  if (!state.done) {
    fill(page, h("section", { class: "empty" }, h("h1", {}, "Judging every move"), advance));
  }
  show("Review", page);
  await inTurn(draw);
  if (!state.done) refresh();
}
