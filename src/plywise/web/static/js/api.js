/** Talks to the server. A refusal becomes an ApiError, which the shell shows unless it is caught. */

import { download } from "./dom.js";
import { capitalised } from "./words.js";

const NO_CONTENT = 204;
export const [MISSING, STALE, PARTLY_READABLE] = [404, 409, 422];

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if there was no answer.
   */
  constructor(message, status) {
    super(capitalised(message));
    this.status = status;
  }
}

/** @type {(error: unknown, status: number) => boolean} */
export const hasStatus = (error, status) => error instanceof ApiError && error.status === status;

/** @param {unknown} error */
const unlessAborted = (error) =>
  error instanceof TypeError
    ? new ApiError("Plywise is not answering. Is it still running? Your games are saved.", 0)
    : error;

/**
 * @param {string} method
 * @param {string} path
 * @param {Json | Blob} [body]
 * @param {AbortSignal} [signal]
 */
export async function request(method, path, body, signal) {
  const raw = body instanceof Blob;
  const response = await fetch(`/api/${path}`, {
    method,
    signal,
    headers: { "content-type": raw ? "application/octet-stream" : "application/json" },
    body: raw ? body : body && JSON.stringify(body),
  }).catch((error) => Promise.reject(unlessAborted(error)));
  if (response.ok) return response;
  const failure = await response.json().catch(() => ({}));
  const fallback = "Plywise failed. The terminal where it runs shows why.";
  throw new ApiError(failure.error ?? fallback, response.status);
}

/**
 * @param {string} path
 * @param {AbortSignal} [signal]
 */
export const get = async (path, signal) => (await request("GET", path, undefined, signal)).json();

/**
 * @param {string} path
 * @param {Json} body
 * @param {AbortSignal} [signal]
 */
export const post = async (path, body, signal) => {
  const response = await request("POST", path, body, signal);
  return response.status === NO_CONTENT ? null : response.json();
};

/** @param {string} path A route that answers with a file to be saved. */
export async function saveFile(path) {
  const response = await request("GET", path);
  const name = response.headers.get("content-disposition")?.match(/"(.+)"/)?.[1];
  download(name ?? "game.txt", await response.text());
}

/**
 * Yields each line of a streamed answer. Aborting stops the search behind it.
 * @param {string} path
 * @param {Json | Blob} body
 * @param {AbortSignal} signal
 */
export async function* stream(path, body, signal) {
  const response = await request("POST", path, body, signal);
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  while (reader) {
    const { done, value } = await reader.read().catch((e) => Promise.reject(unlessAborted(e)));
    if (done) return;
    const lines = (unread + value).split("\n");
    unread = lines.pop() ?? "";
    for (const line of lines) {
      signal.throwIfAborted();
      const item = JSON.parse(line);
      if (item.error) throw new ApiError(item.error, 400);
      yield item;
    }
  }
}

/**
 * The message of a refusal. Any other error is thrown again.
 * @param {unknown} error
 */
export function refusal(error) {
  if (error instanceof ApiError) return error.message;
  throw error;
}

/**
 * Makes signals of which only the newest is live, so that a slow answer never overtakes a later one.
 * @param {AbortSignal} page
 */
export function latest(page) {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return AbortSignal.any([page, controller.signal]);
  };
}

/** Makes a queue in which each task starts when the one before has ended, however it ended. */
export function serially() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /** @type {<T>(task: () => T) => Promise<Awaited<T>>} */
  return async (task) => {
    const done = last.then(task);
    last = done.catch(() => {});
    return await done;
  };
}

/** @type {Promise<Catalogue> | undefined} */
let listed;

export function catalogue() {
  listed ??= get("games").catch((error) => {
    listed = undefined;
    throw error;
  });
  return listed;
}

/**
 * @param {string} name
 * @param {AbortSignal} signal
 * @returns {Promise<Game>}
 */
export const findGame = (name, signal) => get(`game?${new URLSearchParams({ name })}`, signal);
