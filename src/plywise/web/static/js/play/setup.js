/** The choices for a new game. They are remembered for the next one. */

import { fill, h } from "../dom.js";
import { field, menuField, numberField, segments, toggle } from "../parts/controls.js";
import { prefer, preference } from "../shell.js";
import { levelName, titled } from "../words.js";

/** @type {[string, string][]} */
const OPPONENTS = [
  ["engine", "The engine"],
  ["friend", "A friend"],
  ["watch", "Watch"],
];
/** @type {[string, string][]} */
const ALONE = [
  ["friend", "You"],
  ["watch", "Watch"],
];
const CLOCKS = ["1+0", "3+2", "5+3", "10+5", "15+10", "30+0"];
const MAX_DEPTH = 30;
const MAX_SECONDS = 60;
/** Options that tune an engine are left to the command line, and a rule is part of a game's name. */
const NOT_OFFERED = ["hash", "move_overhead", "nnue", "elo", "rule"];

/** @type {(name: string) => [string, string]} */
const twice = (name) => [name, name];

export class SetupForm {
  element = h("div", { class: "form" });
  #game;
  #kind;
  #options;
  #programs;
  /** @type {Json} */
  #choice;

  /**
   * @param {Game} game
   * @param {BoardKind} kind
   * @param {{settled: string[], players: string[]}} given The options that a starting position
   *   settles, and the players named when the server was started.
   */
  constructor(game, kind, { settled, players }) {
    this.#options = game.options.filter(
      ({ name, commands }) =>
        commands.includes("play") && ![...NOT_OFFERED, ...settled].includes(name),
    );
    this.#programs = players;
    this.#game = game;
    this.#kind = kind;
    this.#choice = {
      opponent: "engine",
      side: "0",
      level: Math.ceil(game.levels.length / 2),
      algorithms: ["engine", "engine"],
      depths: [3, 3],
      seconds: [1, 1],
      program: "",
      clock: "",
      tutor: false,
      options: {},
      ...preference(`setup.${game.family}`),
    };
    // What was chosen last time may not be on offer now.
    const choice = this.#choice;
    const offered = [...game.algorithms, ...players];
    choice.algorithms = choice.algorithms.map((/** @type {string} */ name) =>
      offered.includes(name) ? name : "engine",
    );
    if (!players.includes(choice.program)) choice.program = "";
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
    fill(
      this.element,
      this.#game.opponent ? this.#players() : this.#game.game_tree && this.#alone(),
      this.#options.map((option) => this.#option(option)),
    );
  }

  #alone() {
    const watching = this.#choice.opponent === "watch";
    return [
      segments(
        "Player",
        ALONE,
        watching ? "watch" : "friend",
        this.#setter(this.#choice, "opponent"),
      ),
      watching && this.#algorithm("Algorithm", 0),
    ];
  }

  #players() {
    const [choice, { sides, levels, ratings }] = [this.#choice, this.#game];
    const set = (/** @type {string} */ key) => this.#setter(choice, key);
    /** @type {[string, string][]} */
    const clocks = CLOCKS.map((clock) => [clock, `${clock.replace("+", " min + ")} s a move`]);
    const watching = choice.opponent === "watch";
    return [
      segments("Opponent", OPPONENTS, choice.opponent, set("opponent")),
      choice.opponent === "engine" && [
        this.#programs.length > 0 &&
          menuField(
            "Engine",
            [["", "Plywise"], ...this.#programs.map(twice)],
            choice.program,
            set("program"),
          ),
        !choice.program &&
          menuField(
            "Level",
            levels.map((name, index) => [index + 1, levelName(index + 1, name, ratings[index])]),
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
    const { algorithms, depths, seconds } = this.#choice;
    const all = [...this.#game.algorithms, ...this.#programs].map(twice);
    const deepens = this.#game.with_depth.includes(algorithms[side]);
    return h(
      "div",
      { class: "row", role: "group", "aria-label": `${name} settings` },
      menuField(name, all, algorithms[side], this.#setter(algorithms, side)),
      deepens && numberField("Depth", depths[side], [1, MAX_DEPTH], this.#keeper(depths, side)),
      numberField("Most seconds", seconds[side], [1, MAX_SECONDS], this.#keeper(seconds, side)),
    );
  }

  /**
   * @param {number} side
   * @returns {Seat}
   */
  #watched(side) {
    const { algorithms, depths, seconds } = this.#choice;
    const [name, limit] = [algorithms[side], { seconds: seconds[side] }];
    if (this.#programs.includes(name)) return { kind: "engine", player: name, ...limit };
    const depth = this.#game.with_depth.includes(name) ? depths[side] : null;
    return { kind: "engine", algorithm: name, depth, ...limit };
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
    const { opponent, side, level, program, clock, tutor, options: chosen } = this.#choice;
    const game = this.#game;
    prefer(`setup.${game.family}`, this.#choice);
    const options = Object.fromEntries(this.#options.map(({ name }) => [name, chosen[name]]));
    const watching = opponent === "watch" && game.game_tree;
    if (!game.opponent) {
      return { game: game.name, seats: [watching ? this.#watched(0) : { kind: "human" }], options };
    }
    const mine = side === "any" ? Math.round(Math.random()) : Number(side);
    /** @type {Seat[]} */
    const seats = [0, 1].map((seat) => {
      if (watching) return this.#watched(seat);
      if (opponent === "friend" || seat === mine) return { kind: "human" };
      return program
        ? { kind: "engine", player: program }
        : { kind: "engine", level: Number(level) };
    });
    const [minutes, increment] = clock.split("+").map(Number);
    return {
      game: game.name,
      seats,
      options,
      clock: clock ? { initial: 60 * minutes, increment } : null,
      tutor: tutor && !watching,
    };
  }
}
