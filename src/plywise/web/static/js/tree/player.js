/** Steps or plays through a recorded search. */

import { fill, h, s } from "../dom.js";
import { tool } from "../parts/controls.js";
import { shortcuts } from "../shell.js";
import { counted } from "../words.js";
import { drawTree, shape } from "./drawing.js";
import { layOut } from "./layout.js";
import { Viewport } from "./viewport.js";

const STEP_MS = 800;
/** A tree with more ends than this starts folded, but for the line that matters. */
const MOST_OPEN_ENDS = 28;
const READABLE_SCALE = 0.62;
const ZOOM = 1.3;
const KINDS = { max: "MAX", min: "MIN", chance: "Chance" };

export class TreePlayer {
  #viewport = new Viewport();
  #sentence = h("p", { class: "sentence", "aria-live": "polite" });
  #buttons = h("div", { class: "row" });
  #slider = h("input", { type: "range", min: 1, "aria-label": "Step" });
  #counter = h("span", { class: "number" });
  #legend = h("div", { class: "legend" });
  /** @type {Tree | undefined} */
  #tree;
  /** @type {TreeBox[]} */
  #boxes = [];
  /** @type {Map<number, boolean>} What the person has folded or opened. */
  #opened = new Map();
  #widened = new Set();
  #allOpen = false;
  /** How many steps have been taken. One more than there are shows the conclusion. */
  #taken = 0;
  /** @type {number | undefined} */
  #timer;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    const view = this.#viewport;
    const zoom = h(
      "div",
      { class: "zoom" },
      tool("tree", "Unfold or fold everything", () => this.#foldAll()),
      tool("plus", "Zoom in", () => view.zoom(ZOOM)),
      tool("minus", "Zoom out", () => view.zoom(1 / ZOOM)),
      tool("fit", "Fit the whole tree", () => view.fit()),
    );
    const transport = h("div", { class: "transport" }, this.#buttons, this.#slider, this.#counter);
    const window = h("div", { class: "window-frame" }, view.element, this.#legend, zoom);
    this.element = h("div", { class: "tree-player" }, window, this.#sentence, transport);
    this.#slider.oninput = () => this.#go(this.#slider.valueAsNumber);
    shortcuts(
      {
        Home: () => this.#go(1),
        ArrowLeft: () => this.#go(this.#taken - 1),
        ArrowRight: () => this.#go(this.#taken + 1),
        End: () => this.#go(this.#end),
        p: () => this.#toggle(),
        "+": () => view.zoom(ZOOM),
        "-": () => view.zoom(1 / ZOOM),
      },
      signal,
    );
    signal.addEventListener("abort", () => this.#pause());
  }

  get #end() {
    return (this.#tree?.steps.length ?? 0) + 1;
  }

  /** @param {Tree} tree */
  load(tree) {
    this.#tree = tree;
    this.#widened.clear();
    this.#opened.clear();
    this.#allOpen = tree.nodes.filter((node) => !node.children.length).length <= MOST_OPEN_ENDS;
    this.#slider.max = String(this.#end);
    const kinds = Object.entries(KINDS).filter(([kind]) =>
      tree.nodes.some((node) => node.kind === kind && !node.leaf),
    );
    const keys = kinds.map(([kind, name]) =>
      h(
        "span",
        {},
        s("svg", { viewBox: "0 0 16 16", class: `node ${kind}` }, shape(kind, 8, 2, 14, 12)),
        name,
      ),
    );
    fill(
      this.#legend,
      keys,
      tree.nodes.some((node) => node.cut) && h("span", {}, h("b", {}, "✕"), "Cut"),
    );
    this.#go(this.#end);
    const chosen = this.#boxes.filter((box) => box.node.chosen).map((box) => box.x);
    this.#viewport.fit(
      this.#allOpen ? undefined : READABLE_SCALE,
      (Math.min(...chosen) + Math.max(...chosen)) / 2 || 0,
    );
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #toggle() {
    if (this.#timer) return this.#go(this.#taken);
    this.#timer = setInterval(() => this.#show(this.#taken + 1), STEP_MS);
    this.#show(this.#taken === this.#end ? 1 : this.#taken + 1);
  }

  /** @param {number} taken */
  #go(taken) {
    this.#pause();
    this.#show(taken);
  }

  /** @param {number} taken */
  #show(taken) {
    this.#taken = Math.max(1, Math.min(this.#end, taken));
    if (this.#taken === this.#end) this.#pause();
    const current = this.#draw();
    const box = this.#boxes.find(({ node }) => node.id === current);
    if (box) this.#viewport.reveal(box);
  }

  #foldAll() {
    this.#allOpen = !this.#allOpen;
    this.#widened.clear();
    this.#opened.clear();
    this.#draw();
    this.#viewport.fit();
  }

  /** @param {TreeBox} box */
  #fold({ node, children, x, more }) {
    if (more) this.#widened.add(node.parent);
    else this.#opened.set(node.id, !children.length);
    this.#draw();
    this.#viewport.follow((this.#boxes.find((box) => box.node === node)?.x ?? x) - x);
  }

  /**
   * @param {Tree} tree
   * @returns {import("./drawing.js").Moment}
   */
  #moment({ nodes, steps }) {
    const past = steps.slice(0, this.#taken);
    const current = this.#taken === this.#end ? null : past[past.length - 1].node;
    const latest = new Map(past.map((step) => [step.node, step]));
    const values = new Map(past.filter(({ text }) => text).map(({ node, text }) => [node, text]));
    const cut = new Set();
    for (const { id, parent, cut: never } of nodes) {
      const decided =
        current === null || cut.has(parent) || latest.get(parent ?? -1)?.what === "cut";
      if (never && decided) cut.add(id);
    }
    const path = new Set();
    for (let id = current; id !== null; id = nodes[id].parent) path.add(id);
    return { latest, values, cut, path, current };
  }

  #draw() {
    const tree = this.#tree;
    if (!tree) return null;
    const moment = this.#moment(tree);
    const { current, path } = moment;
    /** @param {TreeNode} node */
    const matters = ({ id, chosen, parent }) =>
      current === null
        ? !id || (chosen && tree.nodes[parent ?? 0].kind !== "chance")
        : path.has(id);
    this.#boxes = layOut(tree, {
      isOpen: (node) => this.#opened.get(node.id) ?? (this.#allOpen || matters(node)),
      isWide: (node) => this.#allOpen || this.#widened.has(node.id),
      matters,
    });
    fill(
      this.#viewport.content,
      drawTree(tree, this.#boxes, moment, (box) => this.#fold(box)),
    );
    fill(
      this.#sentence,
      tree.steps[this.#taken - 1]?.sentence ?? conclusion(tree, moment.values.get(0)),
    );
    this.#slider.value = String(this.#taken);
    fill(this.#counter, `${counted(this.#taken)} / ${counted(this.#end)}`);
    const [atStart, atEnd] = [{ disabled: this.#taken === 1 }, { disabled: current === null }];
    const playing = Boolean(this.#timer);
    fill(
      this.#buttons,
      tool("first", "First step", () => this.#go(1), atStart),
      tool("back", "Previous step", () => this.#go(this.#taken - 1), atStart),
      tool(playing ? "pause" : "play", playing ? "Pause" : "Play", () => this.#toggle(), {
        class: "primary",
        "data-key": "play",
      }),
      tool("forward", "Next step", () => this.#go(this.#taken + 1), atEnd),
      tool("last", "Last step", () => this.#go(this.#end), atEnd),
    );
    return current;
  }
}

/**
 * @param {Tree} tree
 * @param {string | undefined} shown The root's value as its last step wrote it.
 */
function conclusion({ nodes, best, value }, shown) {
  const line = nodes.find(
    (node) => node.chosen && node.parent !== null && nodes[node.parent].kind !== "passes",
  );
  const name = nodes[0].kind === "step" ? best : line?.label || `branch ${best}`;
  const choice = best === null ? "" : `, and the best move is ${name}`;
  const worth =
    nodes[0].kind === "max" || nodes[0].kind === "min" ? shown : Number(value.toFixed(3));
  return `The search is over. The root is worth ${worth}${choice}. Press play to watch it from the start.`;
}
