/** Sends files and whole folders to the library, one after another, and reports on them. */

import { post, refusal } from "../api.js";
import { fill, h } from "../dom.js";
import { button, callout, row } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { go, link } from "../shell.js";
import { counted, several } from "../words.js";
import { query } from "./overview.js";

const LISTED_PROBLEMS = 200;

/** The import goes on while other pages are visited, so its state is the module's. */
const job = Object.assign(new EventTarget(), {
  /** @type {File[]} */
  files: [],
  done: 0,
  added: 0,
  duplicates: 0,
  /** @type {string[]} */
  problems: [],
});

const isRunning = () => job.done < job.files.length;

addEventListener("beforeunload", (event) => isRunning() && event.preventDefault());

/** @param {File[]} files */
export async function importFiles(files) {
  const running = isRunning();
  if (!running) Object.assign(job, { files: [], done: 0, added: 0, duplicates: 0, problems: [] });
  const hidden = (/** @type {File} */ file) =>
    /(^|\/)\./.test(file.webkitRelativePath || file.name);
  job.files = job.files.concat(files.filter((file) => !hidden(file)));
  go(link("coach", { view: "import" }));
  while (!running && isRunning()) {
    const file = job.files[job.done];
    try {
      const stored = await post(`coach/import?${query({ name: file.name })}`, file);
      job.added += stored.added;
      job.duplicates += stored.duplicates;
      job.problems.push(...stored.problems);
    } catch (error) {
      job.problems.push(`${file.name}: ${refusal(error)}`);
    } finally {
      job.done += 1;
      job.dispatchEvent(new Event("change"));
    }
  }
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<File[]>}
 */
async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return [await new Promise((found, failed) => file.file(found, failed))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  // A folder is listed a hundred entries at a time.
  for (;;) {
    const entries = await new Promise((found, failed) => reader.readEntries(found, failed));
    if (!entries.length) return files;
    for (const inner of entries) files.push(...(await filesUnder(inner)));
  }
}

/** Imports the files and folders that are dropped anywhere, unless the page has taken them. */
export function importDrops() {
  const holdsFiles = (/** @type {DragEvent} */ event) =>
    !event.defaultPrevented && event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => holdsFiles(event) && event.preventDefault());
  addEventListener("drop", async (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    const dropped = [...(event.dataTransfer?.items ?? [])].map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesUnder(entry) : file ? [file] : [];
    });
    await importFiles((await Promise.all(dropped)).flat());
  });
}

/** @param {Json} attributes */
function chooser(attributes) {
  const input = h("input", { type: "file", class: "unseen", multiple: true, ...attributes });
  input.onchange = () => {
    if (input.files?.length) importFiles([...input.files]);
    input.value = "";
  };
  return input;
}

function report() {
  const { files, done, added, duplicates, problems } = job;
  if (!files.length) return null;
  const counts = `${several(added, "game")} added${duplicates ? `, ${counted(duplicates)} already in the library` : ""}.`;
  const listed = problems.slice(0, LISTED_PROBLEMS).map((problem) => h("li", {}, problem));
  const next = h("a", { href: link("coach", { view: "insights" }) }, "See your insights");
  return [
    isRunning()
      ? callout(
          "info",
          `Reading ${files[done].name} (${counted(done + 1)} of ${counted(files.length)}). ${counts}`,
          h("progress", { max: files.length, value: done || null, "aria-label": "Import" }),
        )
      : added + duplicates > 0 && callout("good", counts, " ", next),
    listed.length > 0 &&
      callout(
        "warning",
        h(
          "details",
          { open: listed.length <= 3 },
          h("summary", {}, several(problems.length, "problem")),
          h("ul", {}, listed),
        ),
      ),
  ];
}

/**
 * @param {import("./overview.js").Overview} overview
 * @param {AbortSignal} signal
 */
export function importPanel(overview, signal) {
  const outcome = h("div", { class: "form", role: "status" }, report());
  const changed = () => {
    fill(outcome, report());
    return isRunning() || overview.refresh();
  };
  job.addEventListener("change", changed, { signal });
  const folder = chooser({ webkitdirectory: true, hidden: true });
  const zone = h(
    "label",
    { class: "dropzone" },
    icon("upload"),
    h("strong", {}, "Drop files or a folder here, or choose files"),
    h(
      "small",
      {},
      "Chess PGN from Lichess or Chess.com, backgammon matches (.mat, .txt, .sgf), Minesweeper " +
        "replays (.avf, .rmv, .evf), Gomoku records, and any game that Plywise has saved, zipped or not",
    ),
    chooser({}),
  );
  const privacy = h("small", {}, "Everything stays on this machine. No game is stored twice.");
  return [
    outcome,
    overview.namesPanel(),
    zone,
    row(
      button("Choose a folder", () => folder.click()),
      folder,
      privacy,
    ),
  ];
}
