/** Places the nodes that are on show, each parent over the middle of its children. */

const GAP = 10;
const EDGE = 70;
export const STRIP = 24;
export const NOTE_LINE = 15;
const LETTER = 6.8;
const MOST_STUBS = 3;
const MOST_SIBLINGS = 5;

/**
 * @param {Tree} tree
 * @param {TreeNode} node
 * @returns {Point}
 */
function sizeOf({ pictures }, node) {
  if (node.picture !== null && node.cut) return [18, 18];
  if (node.picture !== null) {
    const { width, height } = pictures[node.picture];
    return [Math.max(width + 12, 66), height + 12 + STRIP];
  }
  return node.leaf ? [42, 36] : node.kind === "chance" ? [52, 52] : [76, 56];
}

/**
 * The lines beneath a node.
 * @param {TreeNode} node
 */
export function notesOf({ note, ucb }) {
  const [mean, bonus, score] = [ucb?.mean, ucb?.bonus, ucb?.score].map((term) =>
    term?.toFixed(2).replace("-", "−"),
  );
  return [note, ...(ucb ? [`Q ${mean} + U ${bonus}`, `UCB ${score}`] : [])].filter(Boolean);
}

/** @param {TreeNode} node */
function labelOf({ label, probability }) {
  const odds = probability === null ? "" : String(Number(probability.toFixed(3)));
  return label && odds ? `${label} (${odds})` : label || odds;
}

/**
 * @typedef {object} Folding
 * @property {(node: TreeNode) => boolean} isOpen
 * @property {(node: TreeNode) => boolean} isWide Whether all its children show, however many.
 * @property {(node: TreeNode) => boolean} matters
 */

/**
 * @param {Tree} tree
 * @param {TreeNode} node
 * @param {Folding} folding
 * @returns {TreeBox}
 */
function boxed(tree, node, folding) {
  const all = folding.isOpen(node) ? node.children.map((id) => tree.nodes[id]) : [];
  const stubs = all.filter((child) => child.cut && child.picture !== null);
  const merged = stubs.length > MOST_STUBS;
  const listed = merged ? all.filter((child) => !child.cut) : all;
  const width =
    folding.isWide(node) || listed.length <= MOST_SIBLINGS + 2 ? listed.length : MOST_SIBLINGS;
  const middle = listed.findIndex(folding.matters);
  const first = Math.max(0, Math.min(middle - (width >> 1), listed.length - width));
  const children = [
    ...ellipsis(listed.slice(0, first)),
    ...listed.slice(first, first + width).map((child) => boxed(tree, child, folding)),
    ...ellipsis(listed.slice(first + width)),
    ...(merged ? [bare(stubs[0], `${stubs.length} moves`, sizeOf(tree, stubs[0]))] : []),
  ];
  return { ...bare(node, labelOf(node), sizeOf(tree, node)), children };
}

/** @type {(node: TreeNode, label: string, size: Point) => TreeBox} */
function bare(node, label, [width, height]) {
  const notes = notesOf(node).map((note) => LETTER * note.length);
  const room = Math.max(width, LETTER * label.length, ...notes);
  return { node, label, width, height, room, children: [], x: 0, y: 0, foot: 0, more: false };
}

/**
 * One box that stands for some siblings.
 * @param {TreeNode[]} nodes
 */
const ellipsis = (nodes) =>
  nodes.length ? [{ ...bare(nodes[0], `${nodes.length} more`, [42, 30]), more: true }] : [];

/**
 * Packs a box's subtrees as close as their outlines allow, and returns its own outline, row by row.
 * Each child's `x` is left relative to its parent's.
 * @param {TreeBox} box
 * @returns {Point[]}
 */
function pack(box) {
  /** @type {Point[]} */
  const outline = [];
  for (const child of box.children) {
    const own = pack(child);
    child.x = Math.max(
      0,
      ...own.slice(0, outline.length).map(([left], row) => outline[row][1] + GAP - left),
    );
    for (const [row, [left, right]] of own.entries()) {
      outline[row] = [outline[row]?.[0] ?? left + child.x, right + child.x];
    }
  }
  const middle = (box.children.at(-1)?.x ?? 0) / 2;
  for (const child of box.children) child.x -= middle;
  const below = outline.map(
    ([left, right]) => /** @type {Point} */ ([left - middle, right - middle]),
  );
  return [[-box.room / 2, box.room / 2], ...below];
}

/**
 * @param {Tree} tree
 * @param {Folding} folding
 * @returns {TreeBox[]} Row by row, with the root at the origin.
 */
export function layOut(tree, folding) {
  const root = boxed(tree, tree.nodes[0], folding);
  pack(root);
  const boxes = [];
  let y = 0;
  for (let row = [root]; row.length; row = row.flatMap((box) => box.children)) {
    const noted = row.filter(({ node }) => node.note);
    const clear = Math.max(
      0,
      ...noted.map(({ node, height }) => height + NOTE_LINE * notesOf(node).length + 8),
    );
    for (const box of row) {
      box.y = y;
      box.foot = y + Math.max(box.height, clear);
      for (const child of box.children) child.x += box.x;
    }
    boxes.push(...row);
    y = Math.max(...row.map((box) => box.foot)) + EDGE;
  }
  return boxes;
}
