import { s } from "../dom.js";

const PATHS = {
  first: "M6 5v14M18 5l-8 7 8 7",
  back: "m15 5-8 7 8 7",
  forward: "m9 5 8 7-8 7",
  last: "M18 5v14M6 5l8 7-8 7",
  undo: "M8 5 4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
  redo: "m16 5 4 4-4 4m4-4H10a5 5 0 0 0 0 10h4",
  flip: "M8 20V4M4 8l4-4 4 4m4-4v16m-4-4 4 4 4-4",
  hint: "M10 21h4m-5-4v-1.5c-1.8-1.2-3-3.2-3-5.5a6 6 0 0 1 12 0c0 2.3-1.2 4.3-3 5.5V17z",
  flag: "M6 21V4m0 1h12l-3 4 3 4H6",
  play: "M8 5v14l11-7z",
  pause: "M8 5v14m8-14v14",
  edit: "m4 20 1-4L16 5l3 3L8 19zM14 7l3 3",
  link: "m9 15 6-6m-4-3 1-1a4.5 4.5 0 0 1 7 7l-1 1m-5 5-1 1a4.5 4.5 0 0 1-7-7l1-1",
  save: "M12 4v11m-4-4 4 4 4-4M5 20h14",
  upload: "M12 16V5M8 9l4-4 4 4M5 20h14",
  bin: "M5 7h14m-9-3h4M7 7l1 13h8l1-13",
  tree: "M12 4v5m0 0-6 6m6-6 6 6M6 15l-3 5m3-5 3 5m9-5-3 5m3-5 3 5",
  search: "m15 15 5 5M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13z",
  graph: "M4 4v16h16M8 15l4-5 3 3 5-7",
  book: "M12 6v14m0-14C10 4 6 4 3 5v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1z",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5m6 0h5v5m0 6v5h-5m-6 0H4v-5",
  close: "m6 6 12 12M18 6 6 18",
  bookmark: "M7 4h10v16l-5-4-5 4z",
  check: "m5 13 4 4L19 7",
  moon: "M20 14.5A8 8 0 1 1 9.5 4 6.5 6.5 0 0 0 20 14.5z",
  sun: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zm0-5v1m0 16v1m9-9h-1M4 12H3m15.5-6.5-1 1m-11 11-1 1m13 0-1-1m-11-11-1-1",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  s(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true },
    s("path", { d: PATHS[name] }),
  );
