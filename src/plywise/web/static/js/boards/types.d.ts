/** A board knows no rules: it draws the server's view, and reports the move that a gesture means. */

/** A move to point at. The tones differ in shape as well as colour. */
interface Arrow {
  move: string;
  tone: "best" | "other" | "played";
}

interface Scene {
  view: Json;
  last?: Json | null;
  arrows?: Arrow[];
  flipped?: boolean;
  /** Whether the person may move. */
  active?: boolean;
  /** An analysis to lay over the board, and the part of it to single out. */
  report?: Json | null;
  focus?: Json | null;
  /** Whether the person has asked for such an analysis, in a game that is being played. */
  explaining?: boolean;
  /** The move that led here, on the analysis board. */
  after?: string;
  /** The server's time for the whole game, in seconds. */
  timer?(): number;
}

interface BoardHost {
  game: Game;
  play(action: string): void;
  /** Set while a position is being edited. Every tap then comes here. */
  paint?(spot: string): void;
  /** A tap on a board on which the person may not move. */
  inspect?(spot: string): void;
  /** Makes a part of the report the scene's focus. */
  single?(focus: Json | null): void;
  /** Set when the person is to find a move, so that the dice are not theirs to choose. */
  deciding?: boolean;
  /** Set when the board shows a game that is being played. */
  live?: boolean;
}

interface Board {
  element: HTMLElement;
  /** Buttons that belong to the move being made. They stand beneath the board. */
  tray?: HTMLElement;
  show(scene: Scene): void;
}

interface Editor {
  brushes: { value: string; label: string; picture?(): Node }[];
  /** `paint`, `clear` and the fields change the view that they are given. */
  paint(view: Json, spot: string, brush: string): void;
  clear(view: Json): void;
  fields(view: Json, changed: () => void, sides: string[], redraw: () => void): Child;
  text(view: Json): string;
}

type SizeFields = (game: Game, change: (name: string) => unknown) => Child;
type Caption = (view: Json, side: number) => string;

/** What a module in boards/ exports. All but `create` is optional. */
interface BoardKind {
  create(host: BoardHost): Board;
  editor?: Editor;
  flips?: boolean;
  clocks?: boolean;
  /** How many of the best moves get arrows, where three would be a tangle. */
  mostArrows?: number;
  /** Sizes to offer for a game's argument, or values for a text option, by its name. */
  presets?: Record<string, [value: string, label: string][]>;
  /** What stands beside a player's name: pips, stones, material. */
  caption?: Caption;
  /** Controls for what follows the colon in the game's name, in place of the usual ones. */
  sizeFields?: SizeFields;
  /** What marks a player as the one to act, where "to move" would not do. */
  turnLabel?(view: Json, side: number): string | false;
  /** Whether the result is a number of points. */
  forPoints?(view: Json): boolean;
  /** What a position settles of a game that starts from it, in words and as options. */
  terms?(view: Json, sides: string[]): { words: string; settled: string[] };
  /** The number of the first move played from a position. */
  firstMove?(position: string): number;
  /** Figures for the end of a game. */
  figures?(view: Json): Json;
  insight?: Insight;
}

/** What a game shows of an analysis besides its lines. */
interface Insight {
  options?: Json;
  /** Whether scores are given for the side to act, not for the first player. */
  scoresForMover?: boolean;
  panel?(report: Json, context: InsightContext): Child;
  beneathLine?(candidate: Json, whose: string): Child;
  /** The part of a report that concerns a spot. */
  focusOn?(report: Json, spot: string): Json | null;
  /** Hints that each have a `text`, and can be a scene's focus. */
  hints?(report: Json): Json[];
}

interface InsightContext {
  game: Game;
  view: Json;
  focus: Json | null;
  choose(focus: Json | null): void;
}

interface Spot {
  name: string;
  x: number;
  y: number;
  width: number;
  height: number;
}

type Point = [x: number, y: number];

interface Gestures {
  /** A press. Answers whether it picked up a piece, which is then drawn with the class "lifted". */
  grab?(spot: string): boolean;
  /** A click, a drop, or Enter. */
  tap(spot: string): void;
  /** A right click, a long press, or F. */
  mark?(spot: string): void;
  /** A click of the middle button. */
  chord?(spot: string): void;
  /** What is there, for a screen reader. */
  describe(spot: string): string;
}
