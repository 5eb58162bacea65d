/** What several boards draw: arrows, stones, labels, and a piece on its way. */

import { classes, mayAnimate, s } from "../dom.js";

export const STEP_MS = 180;

/** @param {Point} point */
export const at = ([x, y]) => `translate(${x} ${y})`;

/**
 * @param {Point} from
 * @param {Point} to
 * @param {string} tone
 * @param {number} size The shaft's width.
 */
export function arrow([x0, y0], [x1, y1], tone, size) {
  const width = tone === "other" ? size * 0.65 : size;
  const length = Math.hypot(x1 - x0, y1 - y0) - size * 0.6;
  const [head, wing] = [width * 2.2, width * 1.4];
  const degrees = (Math.atan2(y1 - y0, x1 - x0) * 180) / Math.PI;
  return s(
    "g",
    { class: `arrow ${tone}`, transform: `translate(${x0} ${y0}) rotate(${degrees})` },
    s("line", {
      x1: size * 1.2,
      x2: length - head + 0.5,
      "stroke-width": width,
      "stroke-dasharray": tone === "played" && `${width * 1.2} ${width * 0.5}`,
    }),
    s("path", { d: `M${length} 0l${-head} ${wing}v${-2 * wing}z` }),
  );
}

/**
 * The moves of a view that its arrows name, the best last so that it is drawn on top.
 * @param {Scene} scene
 * @returns {[Json, Arrow["tone"]][]}
 */
export const pointedAt = ({ view, arrows = [] }) =>
  arrows.toReversed().flatMap(({ move, tone }) => {
    const found = view.moves?.find((/** @type {Json} */ each) => each.move === move);
    return found ? [/** @type {[Json, Arrow["tone"]]} */ ([found, tone])] : [];
  });

/**
 * A light stone for the first player, a dark one for the second.
 * @param {Point} point
 * @param {number} radius
 * @param {number} side
 * @param {string | false} [more] Further classes.
 */
export const stone = ([cx, cy], radius, side, more) =>
  s(
    "g",
    { class: classes("stone", `side${side}`, more) },
    s("circle", { cx, cy, r: radius }),
    s("circle", { class: "sheen", cx, cy, r: radius * 0.66 }),
  );

/**
 * @param {Point} point
 * @param {string | number} words
 * @param {string} kind
 * @param {number} size
 */
export const label = ([x, y], words, kind, size) =>
  s("text", { class: kind, x, y, "font-size": size }, words);

/**
 * Brings a piece, drawn at the end of a path, along that path.
 * @param {Element | undefined} piece
 * @param {Point[]} path
 * @param {number} [stepMs]
 */
export function travel(piece, path, stepMs = STEP_MS) {
  if (!piece || !mayAnimate()) return;
  const [x1, y1] = path[path.length - 1];
  const frames = path.map(([x, y]) => ({ translate: `${x - x1}px ${y - y1}px`, easing: "ease" }));
  piece.animate(frames, stepMs * (path.length - 1));
}

/**
 * A picture for a button.
 * @param {number} size The side of the square in which it is drawn.
 * @param {Child} content
 */
export const swatch = (size, content) =>
  s("svg", { class: "swatch", viewBox: `0 0 ${size} ${size}`, "aria-hidden": true }, content);
