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
}

interface BoardHost {
  game: Game;
  play(action: string): void;
  /** Set while a position is being edited. Every tap then comes here. */
  paint?(spot: string): void;
  /** A tap on a board on which the person may not move. */
  inspect?(spot: string): void;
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
  fields(view: Json, changed: () => void, sides: string[]): Child;
  text(view: Json): string;
}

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
  /** The number of the first move played from a position. */
  firstMove?(position: string): number;
  /** Figures for the end of a game. */
  figures?(view: Json): Json;
  insight?: Insight;
}

/** What a game shows of an analysis besides its lines. */
interface Insight {
  options?: Json;
  panel?(report: Json, focus: Json | null, choose: (focus: Json | null) => void): Child;
  beneathLine?(candidate: Json, best: Json): Child;
  /** The part of a report that concerns a spot. */
  focusOn?(report: Json, spot: string): Json | null;
  /** Hints that each have a `text`, and can be a scene's focus. */
  hints?(report: Json): Json[];
  /** Judges an action from the report alone. */
  judge?(report: Json, action: string): { sound: boolean; words: string };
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
  /** What is there, for a screen reader. */
  describe(spot: string): string;
}
