/** Moving a piece by two taps or by one drag. */

/**
 * @typedef {object} Moves
 * @property {(from: string) => string[]} targets Where the piece on a spot may go.
 * @property {(from: string, to: string) => void} move
 * @property {() => void} redraw
 * @property {(spot: string) => void} [again] A second tap on the chosen piece. It is put down.
 */

export class Picker {
  /** @type {string | null} */
  selected = null;
  /** Whether the press that is still going on chose the piece. */
  #fresh = false;
  #moves;

  /** @param {Moves} moves */
  constructor(moves) {
    this.#moves = moves;
  }

  get targets() {
    return this.selected === null ? [] : this.#moves.targets(this.selected);
  }

  /** @param {string} spot */
  grab(spot) {
    if (this.targets.includes(spot) || !this.#moves.targets(spot).length) return false;
    this.#fresh = spot !== this.selected;
    this.selected = spot;
    this.#moves.redraw();
    return true;
  }

  /** @param {string} spot */
  tap(spot) {
    const [from, targets, fresh] = [this.selected, this.targets, this.#fresh];
    this.#fresh = false;
    if (from === null || (spot === from && fresh)) return;
    this.selected = null;
    if (targets.includes(spot)) this.#moves.move(from, spot);
    else if (spot === from) this.#moves.again?.(spot);
    this.#moves.redraw();
  }
}
