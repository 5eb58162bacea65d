/** The choices for a new game. They are remembered for the next one. */

import { fill, h } from "../dom.js";
import { prefer, preference } from "../shell.js";
import { titled } from "../words.js";
import { field, menuField, numberField, row, segments, toggle } from "./controls.js";

/** @type {[string, string][]} */
const OPPONENTS = [
  ["engine", "The engine"],
  ["friend", "A friend"],
  ["watch", "Watch"],
];
const CLOCKS = ["1+0", "3+2", "5+3", "10+5", "15+10", "30+0"];
const MAX_DEPTH = 30;
/** Options that tune an engine, and are left to the command line. */
const TUNING = ["hash", "move_overhead"];

export class SetupForm {
  element = h("div", { class: "form" });
  #game;
  #kind;
  /** @type {Json} */
  #choice;

  /**
   * @param {Game} game
   * @param {BoardKind} kind
   */
  constructor(game, kind) {
    this.#game = game;
    this.#kind = kind;
    this.#choice = {
      opponent: "engine",
      side: "0",
      level: Math.ceil(game.levels.length / 2),
      algorithms: ["engine", "engine"],
      depths: [3, 3],
      clock: "",
      tutor: false,
      options: {},
      ...preference(`setup.${game.family}`),
    };
    this.#draw();
  }

  /**
   * @param {Json} holder
   * @param {string | number} key
   */
  #setter = (holder, key) => (/** @type {unknown} */ value) => {
    holder[key] = value;
    this.#draw();
  };

  /**
   * For a field that is typed in: drawing the form again would swallow the click that left it.
   * @param {Json} holder
   * @param {string | number} key
   */
  #keeper = (holder, key) => (/** @type {unknown} */ value) => {
    holder[key] = value;
  };

  #draw() {
    const options = this.#game.options.filter(
      ({ name, commands }) => commands.includes("play") && !TUNING.includes(name),
    );
    fill(
      this.element,
      this.#game.opponent && this.#players(),
      options.map((option) => this.#option(option)),
    );
  }

  #players() {
    const [choice, { sides, levels }] = [this.#choice, this.#game];
    const set = (/** @type {string} */ key) => this.#setter(choice, key);
    /** @type {[string, string][]} */
    const clocks = CLOCKS.map((clock) => [clock, `${clock.replace("+", " min + ")} s a move`]);
    const watching = choice.opponent === "watch";
    return [
      segments("Opponent", OPPONENTS, choice.opponent, set("opponent")),
      choice.opponent === "engine" && [
        menuField(
          "Level",
          levels.map((name, index) => [index + 1, `${index + 1} · ${name}`]),
          choice.level,
          set("level"),
        ),
        segments("Your side", [...sides.entries(), ["any", "Random"]], choice.side, set("side")),
      ],
      watching && sides.map((name, side) => this.#algorithm(name, side)),
      this.#kind.clocks &&
        menuField("Clock", [["", "None"], ...clocks], choice.clock, set("clock")),
      !watching &&
        toggle(
          "Tutor",
          choice.tutor,
          set("tutor"),
          "Warns of a blunder and offers to take it back.",
        ),
    ];
  }

  /**
   * @param {string} name
   * @param {number} side
   */
  #algorithm(name, side) {
    const { algorithms, depths } = this.#choice;
    /** @type {[string, string][]} */
    const all = this.#game.algorithms.map((algorithm) => [algorithm, algorithm]);
    return row(
      menuField(name, all, algorithms[side], this.#setter(algorithms, side)),
      algorithms[side] !== "engine" &&
        numberField(`${name}'s depth`, depths[side], [1, MAX_DEPTH], this.#keeper(depths, side)),
    );
  }

  /** @param {GameOption} option */
  #option({ name, kind, choices, bounds, help, default: usual }) {
    const { options } = this.#choice;
    const [label, value] = [titled(name), options[name] ?? usual];
    const [set, keep] = [this.#setter(options, name), this.#keeper(options, name)];
    if (kind === "bool") return toggle(label, value, set, help);
    if (kind !== "str") return numberField(label, value, bounds, keep, help);
    if (choices.length) {
      const control = segments(
        label,
        choices.map((each) => [each, titled(each)]),
        value,
        set,
      );
      return h("div", { class: "field" }, control, h("small", {}, help));
    }
    const input = h("input", { value, "data-key": `typed ${name}`, spellcheck: "false" });
    input.oninput = () => keep(input.value);
    const presets = this.#kind.presets?.[name];
    if (!presets) return field(label, input, help);
    const custom = !presets.some(([preset]) => preset === value);
    return [
      menuField(label, [...presets, ["", "Custom"]], custom ? "" : value, set),
      custom && field(`Custom ${name}`, input, help),
    ];
  }

  /** @returns {Setup} */
  accept() {
    const { opponent, side, level, algorithms, depths, clock, tutor, options } = this.#choice;
    const { name, family, opponent: contested } = this.#game;
    prefer(`setup.${family}`, this.#choice);
    if (!contested) return { game: name, seats: [{ kind: "human" }], options };
    const mine = side === "any" ? Math.round(Math.random()) : Number(side);
    /** @type {Seat[]} */
    const seats = [0, 1].map((seat) => {
      if (opponent === "watch") {
        const algorithm = algorithms[seat];
        return { kind: "engine", algorithm, depth: algorithm === "engine" ? null : depths[seat] };
      }
      const human = opponent === "friend" || seat === mine;
      return human ? { kind: "human" } : { kind: "engine", level: Number(level) };
    });
    const [minutes, increment] = clock.split("+").map(Number);
    return {
      game: name,
      seats,
      options,
      clock: clock ? { initial: 60 * minutes, increment } : null,
      tutor: tutor && opponent !== "watch",
    };
  }
}
