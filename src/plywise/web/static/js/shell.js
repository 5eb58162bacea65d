/** What surrounds every page: links, the theme, messages, and news from the server. */

import { catalogue } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { icon } from "./parts/icons.js";

const TOAST_MS = 6000;
const RECONNECT_MS = 2000;

/**
 * @param {string} page
 * @param {Record<string, string | number | null | undefined>} [params]
 */
export function link(page, params = {}) {
  const query = Object.entries(params)
    .filter(([, value]) => value != null)
    .map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`)
    .join("&")
    .replace(/%2F|%3A|%2C/g, decodeURIComponent)
    .replaceAll("%20", "+");
  return `#/${page}${query && `?${query}`}`;
}

/** @param {string} address */
export function go(address) {
  if (location.hash === address) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = address;
}

/**
 * Gives the present page a new address without loading it again.
 * @param {string} address
 */
export const relabel = (address) => history.replaceState(null, "", address);

/** @param {string} name */
export function preference(name) {
  try {
    return JSON.parse(localStorage.getItem(`plywise.${name}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function prefer(name, value) {
  try {
    localStorage.setItem(`plywise.${name}`, JSON.stringify(value));
  } catch {
    // A browser that keeps nothing starts from the defaults each time.
  }
}

/**
 * The game that an address names, or else the one served, the one last used, or the first.
 * @param {URLSearchParams} params
 * @returns {Promise<string>}
 */
export async function chosenGame(params) {
  const { games, featured } = await catalogue();
  const last = String(preference("game"));
  const known = games.some(({ name }) => last === name || last.startsWith(`${name}:`));
  return params.get("game") ?? featured ?? (known ? last : games[0].name);
}

/**
 * Points the Analyse and Tree links at the position on the board.
 * @param {string} game
 * @param {string} [position]
 */
export function carry(game, position) {
  prefer("game", game);
  for (const page of ["analyse", "tree"]) {
    const anchor = document.querySelector(`[data-section=${page}]`);
    anchor?.setAttribute("href", link(page, { game, position }));
  }
}

/** @param {string} message */
export function toast(message) {
  const note = h("p", {}, message);
  fill(byId("toasts"), note);
  setTimeout(() => note.remove(), TOAST_MS);
}

/** @param {string} words For a screen reader. */
export const announce = (words) => fill(byId("spoken"), words);

/**
 * Single keys that work wherever the focus is, unless it is somewhere that has its own use for them.
 * @param {Record<string, () => unknown>} actions
 * @param {AbortSignal} signal
 */
export function shortcuts(actions, signal) {
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const action = actions[event.key];
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    const typing = /** @type {Element} */ (event.target).closest("input, textarea, select, dialog");
    if (!action || modified || typing || event.defaultPrevented) return;
    event.preventDefault();
    action();
  };
  addEventListener("keydown", press, { signal });
}

/** Raises "saved", with the game's id and revision as its detail, when any tab changes a game. */
export const news = new EventTarget();

/** @param {string} words */
function showActivity(words) {
  const activity = fill(byId("activity"), h("span", { class: "spinner" }), words);
  activity.hidden = !words;
}

export function listenToServer() {
  const socket = new WebSocket(`ws://${location.host}/api/events`);
  socket.onmessage = (message) => {
    const detail = JSON.parse(message.data);
    if ("saved" in detail) news.dispatchEvent(new CustomEvent("saved", { detail }));
    else showActivity(detail.compiling ? "Compiling the engine. This happens only once." : "");
  };
  socket.onclose = () => {
    showActivity("Plywise has stopped. Waiting for it to start again.");
    setTimeout(listenToServer, RECONNECT_MS);
  };
}

export function offerThemes() {
  const button = byId("theme");
  const isDark = () =>
    (preference("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) ===
    "dark";
  const apply = () => {
    document.documentElement.style.colorScheme = preference("theme") ?? "";
    fill(button, icon(isDark() ? "sun" : "moon"));
  };
  button.onclick = () => {
    prefer("theme", isDark() ? "light" : "dark");
    apply();
  };
  apply();
}
