interface TreeNode {
  id: number;
  parent: number | null;
  children: number[];
  kind: "max" | "min" | "chance" | "step" | "passes";
  label: string;
  probability: number | null;
  picture: number | null;
  leaf: boolean;
  value: number | null;
  note: string;
  ucb?: { mean: number; bonus: number; score: number };
  cut: boolean;
  chosen: boolean;
  /** How many nodes were searched below it but not sent. */
  folded: number;
}

interface TreeStep {
  node: number;
  what: "visit" | "update" | "value" | "cut";
  sentence: string;
  text: string;
  alpha: number | null;
  beta: number | null;
}

interface Tree {
  algorithm: string;
  value: number;
  best: string | number | null;
  summary: Json;
  nodes: TreeNode[];
  steps: TreeStep[];
  pictures: { width: number; height: number; svg: string }[];
}

/** A node as it is laid out. `x` is its middle and `y` its top. */
interface TreeBox {
  node: TreeNode;
  label: string;
  width: number;
  height: number;
  /** The width that it keeps clear, with its words. */
  room: number;
  /** Where its edges fan out: below all the words of its row. */
  foot: number;
  /** Whether it stands for its node and the siblings after it. */
  more: boolean;
  children: TreeBox[];
  x: number;
  y: number;
}
