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
  ratings: number[];
  options: GameOption[];
  view: string;
  built_in: boolean;
}

interface Catalogue {
  games: GameInfo[];
  traced: Record<string, string>;
  players: string[];
  featured: string | null;
  notice: string | null;
}

interface Game extends GameInfo {
  family: string;
  sides: string[];
  algorithms: string[];
  with_depth: string[];
  variations: boolean;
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
  seconds?: number;
  player?: string | null;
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
  helped: string[];
  updated: number;
}

interface GameState extends GameSummary, Position {
  setup: Setup;
  shown: number;
  events: string[];
  clocks: number[] | null;
  seconds: number;
  elapsed: number;
  timer: number | null;
  running: boolean;
  hold: "pause" | "tutor" | "warning" | null;
  warning: Judgement | null;
  traceback: string;
}

interface Line {
  steps: Step[];
  value: string;
  first_value: string;
  note: string;
  advantage: number;
}

interface AnalysisUpdate {
  done: boolean;
  report: Json;
  lines: Line[];
  advantage: number | null;
  side: number | null;
  note: string;
}

type Verdict = "inaccuracy" | "mistake" | "blunder";

interface Judgement {
  label: string;
  best: string;
  best_label: string;
  loss: number;
  verdict: Verdict | null;
  comment: string;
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
  book?: boolean;
}

interface ReviewedGame {
  game: string;
  players: string[];
  moves: ReviewedMove[];
  summary: Json[];
  final: string;
  reading?: string | null;
  opening?: { eco: string; name: string } | null;
  variations?: StoredTree | null;
  title: string;
}

interface UploadState {
  id: string;
  name: string;
  expected: number;
  games: { players: string[] }[];
  fraction: number | null;
  done: boolean;
  problems: string[];
  totals: Json;
  error: string | null;
}

interface MoveNode extends Step {
  parent: number;
  comment?: string;
  starting_comment?: string;
  glyphs?: number[];
}

interface StoredTree {
  game: string;
  start: string | null;
  nodes: MoveNode[];
  tags: Record<string, string>;
}

interface StoredAnalysis {
  id: number;
  revision: number;
  title: string | null;
  tree: StoredTree;
}

interface AnalysisSummary {
  id: number;
  game: string;
  title: string | null;
  opening: string;
  moves: number;
  updated: number;
}

interface PanelHost {
  game: Game;
  signal: AbortSignal;
  play(move: string): unknown;
}

/** A further panel on the analysis board. `place` is the request that gave the board. */
interface AnalysisPanel {
  element: HTMLElement;
  /** Whether it stands under the moves, and not among the engine's findings. */
  ownRow?: boolean;
  show(place: { game: string; position?: string; moves: string[] }, board: Position): unknown;
}

/** What the router gives a page. `signal` is aborted when the page is left. */
interface Visit {
  params: URLSearchParams;
  signal: AbortSignal;
  show(title: string, content: Node): void;
}
