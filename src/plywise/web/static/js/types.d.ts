/** What the API answers, as web/schemas.py declares it. */

// biome-ignore lint/suspicious/noExplicitAny: a game's view and report are its board's own affair
type Json = Record<string, any>;
type Child = Node | string | number | false | null | undefined | Child[];

interface GameOption {
  name: string;
  kind: "bool" | "int" | "float" | "str";
  default: boolean | number | string | null;
  help: string;
  commands: string[];
  choices: string[];
  bounds: [number, number] | null;
}

interface GameInfo {
  name: string;
  title: string;
  sample: string;
  argument: string;
  players: number;
  game_tree: boolean;
  opponent: boolean;
  levels: string[];
  options: GameOption[];
  view: string;
  built_in: boolean;
}

interface Catalogue {
  games: GameInfo[];
  traced: Record<string, string>;
  featured: string | null;
  notice: string | null;
}

interface Game extends GameInfo {
  family: string;
  sides: string[];
  algorithms: string[];
  chance: boolean;
  move_example: string;
  about: string;
}

interface Ending {
  score: number;
  winner: number | null;
  reason: string;
}

interface Step {
  player: number;
  move: string;
  label: string;
}

interface Position {
  position: string;
  view: Json;
  last: Json | null;
  turn: number | null;
  result: Ending | null;
  steps: Step[];
}

interface Seat {
  kind: "human" | "engine";
  algorithm?: string;
  level?: number | null;
  depth?: number | null;
}

interface Setup {
  game: string;
  seats: Seat[];
  start?: string | null;
  seed?: number | null;
  options?: Json;
  clock?: { initial: number; increment: number } | null;
  tutor?: boolean;
}

interface GameSummary {
  id: number;
  revision: number;
  game: string;
  players: string[];
  played: number;
  result: Ending | null;
  updated: number;
}

interface GameState extends GameSummary, Position {
  setup: Setup;
  shown: number;
  events: string[];
  clocks: number[] | null;
  seconds: number;
}

interface Line {
  steps: Step[];
  value: string;
  advantage: number;
}

interface AnalysisUpdate {
  done: boolean;
  report: Json;
  lines: Line[];
  advantage: number | null;
}

type Verdict = "inaccuracy" | "mistake" | "blunder";

interface Judgement {
  label: string;
  best: string;
  best_label: string;
  loss: number;
  verdict: Verdict | null;
}

interface ReviewedMove {
  move: string | number | number[];
  best: string | number | number[] | null;
  loss: number;
  verdict: Verdict | null;
  player: number;
  label: string;
  position: string;
  advantage: number;
  best_label: string;
  comment: string;
  xgid?: string;
}

interface ReviewedGame {
  game: string;
  players: string[];
  moves: ReviewedMove[];
  summary: Json[];
  final: string;
  title: string;
}

interface ReviewUpdate {
  fraction: number | null;
  game: ReviewedGame | null;
  annotated: string | null;
  suffix: string | null;
  problems: string[];
  totals: Json;
  done: boolean;
}

/** What the router gives a page. `signal` is aborted when the page is left. */
interface Visit {
  params: URLSearchParams;
  signal: AbortSignal;
  show(title: string, content: Node): void;
}
