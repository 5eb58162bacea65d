/** Starts the app, and shows the page that the address names. */

import { ApiError, catalogue, refusal } from "./api.js";
import { importDrops } from "./coach/importing.js";
import { byId, fill, h, watchPresses } from "./dom.js";
import { link, listenToServer, offerThemes, toast } from "./shell.js";

/** @type {Record<string, [section: string, load: () => Promise<{open(visit: Visit): Promise<void>}>]>} */
const PAGES = {
  play: ["play", () => import("./pages/lobby.js")],
  game: ["play", () => import("./pages/game.js")],
  rules: ["play", () => import("./pages/rules.js")],
  analyse: ["analyse", () => import("./pages/analyse.js")],
  edit: ["analyse", () => import("./pages/edit.js")],
  review: ["review", () => import("./pages/review.js")],
  tree: ["tree", () => import("./pages/tree.js")],
  coach: ["coach", () => import("./pages/coach.js")],
  library: ["library", () => import("./pages/library.js")],
};

let visit = new AbortController();

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [, name = "", query = ""] = location.hash.match(/^#\/(\w*)\??(.*)/) ?? [];
  const [section, load] = Object.hasOwn(PAGES, name) ? PAGES[name] : PAGES.play;
  for (const anchor of document.querySelectorAll("[data-section]")) {
    anchor.ariaCurrent = anchor.getAttribute("data-section") === section ? "page" : null;
  }
  /** @type {Visit["show"]} */
  const show = (title, content) => {
    signal.throwIfAborted();
    document.title = `${title} · Plywise`;
    fill(byId("page"), content);
    scrollTo(0, 0);
  };
  try {
    await (await load()).open({ params: new URLSearchParams(query), signal, show });
  } catch (error) {
    const back = h("a", { class: "button primary", href: link("play") }, "Start a game");
    const words = [h("h1", {}, "This page cannot be shown"), h("p", {}, refusal(error))];
    show("Not shown", h("section", { class: "empty" }, words, back));
  }
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof ApiError) toast(event.reason.message);
  else if (event.reason?.name !== "AbortError") return;
  event.preventDefault();
});
addEventListener("hashchange", route);
history.scrollRestoration = "manual";
watchPresses();
offerThemes();
importDrops();
listenToServer();
route();
const { notice } = await catalogue();
fill(byId("notice"), notice).hidden = !notice;
