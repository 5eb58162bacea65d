/** What surrounds every page: links, the theme, messages, and news from the server. */

import { catalogue } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { icon } from "./parts/icons.js";

const TOAST_MS = 6000;
const RECONNECT_MS = 2000;
const RELABEL_RETRY_MS = 500;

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

/** @type {number | undefined} */
let relabelling;

/**
 * Gives the present page a new address without loading it again. Browsers ignore or refuse this
 * when it comes too often, as under a held arrow key, and it is then tried again.
 * @param {string} address
 */
export function relabel(address) {
  clearTimeout(relabelling);
  try {
    history.replaceState(history.state, "", address);
  } catch {
    // Seen below, like a call that was ignored.
  }
  const present = location.href;
  if (present === new URL(address, present).href) return;
  relabelling = setTimeout(() => location.href === present && relabel(address), RELABEL_RETRY_MS);
}

export const currentParams = () => new URLSearchParams(location.hash.replace(/^[^?]*/, ""));

/**
 * Changes some of the parameters in the present page's address, so that a reload or Back finds them.
 * @param {Record<string, string | number | null | undefined>} changes Null takes one away.
 */
export function amend(changes) {
  const page = location.hash.match(/^#\/(\w*)/)?.[1] ?? "play";
  relabel(link(page, { ...Object.fromEntries(currentParams()), ...changes }));
}

/**
 * Keeps what does not fit an address with the present entry of the browser's history.
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value) {
  try {
    history.replaceState({ ...history.state, [name]: value }, "");
  } catch {
    // Past the browser's limit of size or of frequency, the last value that fitted stays.
  }
}

/** @param {string} name */
export const recall = (name) => history.state?.[name];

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
 * Points the Analyse and Tree links at the position on the board, turned as it is now.
 * @param {string} game
 * @param {string} [position]
 * @param {string} [analysis] The address of an analysis, to which its link then leads back.
 */
export function carry(game, position, analysis) {
  prefer("game", game);
  const flipped = currentParams().get("flipped");
  const addresses = {
    analyse: analysis ?? link("analyse", { game, position, flipped }),
    tree: link("tree", { game, position }),
  };
  for (const [page, address] of Object.entries(addresses)) {
    document.querySelector(`[data-section=${page}]`)?.setAttribute("href", address);
  }
}

/**
 * @param {string} message
 * @param {{label: string, act(): unknown}} [offer] A button, which makes the message stay longer.
 */
export function toast(message, offer) {
  const accept = () => {
    note.remove();
    offer?.act();
  };
  const note = h("p", {}, message, offer && h("button", { onclick: accept }, offer.label));
  fill(byId("toasts"), note);
  setTimeout(() => note.remove(), offer ? 2 * TOAST_MS : TOAST_MS);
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

/**
 * Raises what the server publishes, under the event's first key: "saved" when any tab changes a game.
 * "connected" tells that the server has gone or come back, and so that news may have been missed.
 */
export const news = new EventTarget();

/** @type {(topic: string, signal: AbortSignal, hear: (detail: Json) => unknown) => void} */
export const onNews = (topic, signal, hear) =>
  news.addEventListener(topic, (event) => hear(/** @type {CustomEvent} */ (event).detail), {
    signal,
  });

/** @param {Json} detail */
const raise = (detail) => news.dispatchEvent(new CustomEvent(Object.keys(detail)[0], { detail }));

/** @param {string} words */
function showActivity(words) {
  const activity = fill(byId("activity"), h("span", { class: "spinner" }), words);
  activity.hidden = !words;
}

export function listenToServer() {
  const socket = new WebSocket(`ws://${location.host}/api/events`);
  socket.onmessage = (message) => {
    const detail = JSON.parse(message.data);
    if (!("compiling" in detail)) raise(detail);
    else showActivity(detail.compiling ? "Compiling the engine. This happens only once." : "");
  };
  socket.onopen = () => raise({ connected: true });
  socket.onclose = () => {
    raise({ connected: false });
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
