/** The board that the server has found in a game's text. Cells are known by their place in `cells`. */
interface GridBoard {
  /** `x` and `y` are in cells. `row` and `column` are what people call them. */
  cells: { x: number; y: number; mark: string; row: string; column: string }[];
  /** By mark. An empty cell's mark is not here. */
  pieces: Record<string, GridPiece>;
  style: "plain" | "checkered" | "drop" | "hexagonal" | "lines";
  /** Pairs of cells that a line of the board joins. */
  links: [number, number][];
  labelled: [rows: boolean, columns: boolean];
  colours: string[];
  /** On a checkered board, the parity of x + y on the dark squares. */
  dark: number;
  /** The player whose pieces start at the bottom, if the players have ends. */
  nearest: number | null;
  highlights: number[];
  captions: string[];
}

interface GridPiece {
  colour: string | null;
  text: string;
  player?: number;
  scenery?: boolean;
  /** For a line that a player has drawn through the cell. */
  line?: "across" | "down";
}

interface GridMove {
  move: string;
  label: string;
  /** The cells to click. A move without any has a button. */
  path?: number[];
  /** Those that may be skipped. */
  via?: number[];
  unordered?: boolean;
  changes?: Record<string, string>;
}
