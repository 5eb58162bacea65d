/** Draws the tree as it stood at one step. Shapes and dashes carry the meaning, as in the SVG. */

import { classes, s } from "../dom.js";
import { counted } from "../words.js";
import { NOTE_LINE, notesOf, STRIP } from "./layout.js";

/**
 * @typedef {object} Moment
 * @property {Map<number, TreeStep>} latest The last step about each node that has been reached.
 * @property {Map<number, string>} values
 * @property {Set<number>} cut The nodes that are by now known never to be searched.
 * @property {Set<number>} path From the root to the node of the present step.
 * @property {number | null} current
 */

/** @param {number | null} value @param {string} infinite */
const bound = (value, infinite = "") =>
  value === null ? infinite : String(Number(value.toFixed(3))).replace("-", "−");

/** @type {(x: number, y: number, words: string, kind: string) => Child} */
const text = (x, y, words, kind) => words && s("text", { x, y, class: kind }, words);

/**
 * MAX points up, MIN points down, and chance is round.
 * @type {(kind: string, x: number, y: number, width: number, height: number, look?: string) => Element}
 */
export function shape(kind, x, y, width, height, look = "body") {
  const [left, right, foot] = [x - width / 2, x + width / 2, y + height];
  if (kind === "chance")
    return s("circle", { class: look, cx: x, cy: y + height / 2, r: height / 2 });
  if (kind === "max") return s("path", { class: look, d: `M${x} ${y}L${right} ${foot}H${left}z` });
  if (kind === "min") return s("path", { class: look, d: `M${x} ${foot}L${right} ${y}H${left}z` });
  return s("rect", { class: look, x: left, y, width, height, rx: 6 });
}

/**
 * @param {Tree} tree
 * @param {TreeBox} box
 * @param {string} value
 */
function body({ pictures }, { node, x, y, width, height }, value) {
  if (node.picture === null || node.cut) {
    const kind = node.leaf || node.picture !== null ? "leaf" : node.kind;
    const level = y + height * (kind === "max" ? 0.72 : kind === "min" ? 0.28 : 0.5);
    return [
      shape(kind, x, y, width, height),
      text(x, level, value, classes("value", value.length > 4 && "long")),
    ];
  }
  const picture = pictures[node.picture];
  const level = y + height - STRIP / 2 - 2;
  const marked = !node.leaf && node.kind !== "step";
  return [
    shape("leaf", x, y, width, height),
    s("rect", {
      class: "mount",
      x: x - width / 2 + 3,
      y: y + 3,
      width: width - 6,
      height: height - STRIP - 6,
      rx: 4,
    }),
    s("image", {
      href: `data:image/svg+xml,${encodeURIComponent(picture.svg)}`,
      x: x - picture.width / 2,
      y: y + 6,
      width: picture.width,
      height: picture.height,
    }),
    marked && shape(node.kind, x - width / 2 + 11, level - 4, 9, 8, "sigil"),
    text(x + (marked ? 7 : 0), level, value, "value long"),
  ];
}

/**
 * @param {TreeNode} node
 * @param {Moment} moment
 */
const stateOf = ({ id, chosen }, { latest, cut, path, current }) =>
  classes(
    cut.has(id) ? "cut" : !latest.has(id) && id > 0 && "ahead",
    (current === null ? chosen : path.has(id)) && "lit",
    id === current && "current",
  );

/**
 * @param {TreeBox} parent
 * @param {TreeBox} child
 * @param {Moment} moment
 */
function edge(parent, child, moment) {
  const [start, knee] = [parent.foot, child.y - (child.label ? 22 : 0)];
  const [x, y] = [(parent.x + 3 * child.x) / 4, (start + 3 * knee) / 4];
  const lines = moment.current === null ? notesOf(parent.node).length : 0;
  const below = parent.y + parent.height + (lines && NOTE_LINE * lines + 8);
  const severed = moment.cut.has(child.node.id) && !parent.node.cut;
  return s(
    "g",
    { class: classes("branch", !child.more && stateOf(child.node, moment)) },
    s("path", { d: `M${parent.x} ${below}V${start}L${child.x} ${knee}V${child.y}` }),
    severed && s("path", { class: "snip", d: `M${x - 5} ${y - 5}l10 10m0-10-10 10` }),
  );
}

/**
 * @param {Tree} tree
 * @param {TreeBox[]} boxes
 * @param {Moment} moment
 * @param {(box: TreeBox) => void} fold
 */
export function drawTree(tree, boxes, moment, fold) {
  const nodes = boxes.map((box) => {
    const { node, x, y, width, height, children, label } = box;
    if (box.more) {
      const dots = [shape("leaf", x, y, width, height), text(x, y + height / 2, "···", "value")];
      return s(
        "g",
        { class: "node leaf foldable", onclick: () => fold(box) },
        text(x, y - 11, label, "label"),
        dots,
      );
    }
    const step = moment.latest.get(node.id);
    // A typed tree's leaves are given, and are on show before the search has reached them.
    const given = node.leaf && node.picture === null ? bound(node.value) : "";
    const { alpha = null, beta = null } = (moment.path.has(node.id) && !node.leaf && step) || {};
    const hidden = (children.length ? 0 : node.children.length) || node.folded;
    const foldable = node.children.length > 0;
    const notes = moment.current === null ? notesOf(node) : [];
    if (hidden) notes.push(`+${counted(hidden)}`);
    return s(
      "g",
      {
        class: classes(
          "node",
          node.kind,
          node.leaf && "leaf",
          foldable && "foldable",
          stateOf(node, moment),
        ),
        "data-node": node.id,
        onclick: () => foldable && fold(box),
      },
      text(x, y - 11, label, "label"),
      body(tree, box, moment.values.get(node.id) ?? given),
      notes.map((note, line) => text(x, y + height + 11 + NOTE_LINE * line, note, "label")),
      (alpha !== null || beta !== null) &&
        text(
          x + width / 2 + 4,
          y - 8,
          `α ${bound(alpha, "−∞")}  β ${bound(beta, "∞")}`,
          "label window",
        ),
    );
  });
  return [boxes.map((box) => box.children.map((child) => edge(box, child, moment))), nodes];
}
