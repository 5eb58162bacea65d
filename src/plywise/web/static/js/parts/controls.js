/** Buttons, fields and tables that look and behave alike on every page. */

import { h } from "../dom.js";
import { titled } from "../words.js";
import { icon } from "./icons.js";

/** @typedef {import("./icons.js").IconName} IconName */
/** @typedef {[value: string | number, label: string][]} Choices */

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Json & {icon?: IconName}} [more] Further attributes.
 */
export function button(label, onclick, { icon: name, ...more } = {}) {
  const attributes = { type: "button", "data-key": label, onclick: () => onclick(), ...more };
  return h("button", attributes, name && icon(name), label);
}

/**
 * A button that shows only its icon.
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Json} [more]
 */
export const tool = (name, label, onclick, more = {}) =>
  button("", onclick, {
    icon: name,
    class: "quiet",
    title: label,
    "aria-label": label,
    "data-key": label,
    ...more,
  });

/**
 * @param {string} label
 * @param {string} href
 * @param {IconName} name
 */
export const linkButton = (label, href, name) =>
  h("a", { class: "button", href, "data-key": label }, icon(name), label);

/**
 * @param {string} label
 * @param {Child} control
 * @param {string} [help]
 */
export const field = (label, control, help) =>
  h(
    "div",
    { class: "field" },
    h("label", {}, h("span", {}, label), control),
    help && h("small", {}, help),
  );

/**
 * @param {string} label
 * @param {Choices} choices
 * @param {string | number} chosen
 * @param {(value: string) => unknown} change
 */
export function menu(label, choices, chosen, change) {
  const options = choices.map(([value, words]) =>
    h("option", { value, selected: String(value) === String(chosen) }, words),
  );
  const select = h("select", { "aria-label": label, "data-key": label }, options);
  select.onchange = () => change(select.value);
  return select;
}

/** @type {(...given: [...Parameters<typeof menu>, help?: string]) => HTMLElement} */
export const menuField = (label, choices, chosen, change, help) =>
  field(label, menu(label, choices, chosen, change), help);

/**
 * One choice among a few that are all on show.
 * @param {string} label
 * @param {Choices} choices
 * @param {string | number} chosen
 * @param {(value: string) => unknown} change
 */
export function segments(label, choices, chosen, change) {
  const options = choices.map(([value, words]) => {
    const radio = h("input", {
      type: "radio",
      name: label,
      "data-key": `${label} ${value}`,
      checked: String(value) === String(chosen),
      onchange: () => change(String(value)),
    });
    return h("label", {}, radio, h("span", {}, words));
  });
  return h("fieldset", {}, h("legend", {}, label), h("div", { class: "segments" }, options));
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} change
 * @param {string} [help]
 */
export function toggle(label, checked, change, help) {
  const box = h("input", { type: "checkbox", role: "switch", checked, "data-key": label });
  box.onchange = () => change(box.checked);
  return h("label", { class: "toggle" }, box, h("span", {}, label, help && h("small", {}, help)));
}

/**
 * `change` hears only of values within the bounds.
 * @param {string} label
 * @param {number} value
 * @param {[number, number] | null} bounds
 * @param {(value: number) => unknown} change
 * @param {string} [help]
 */
export function numberField(label, value, bounds, change, help) {
  const [min, max] = bounds ?? [];
  const input = h("input", { type: "number", value, min, max, required: true, "data-key": label });
  input.onchange = () => input.reportValidity() && change(input.valueAsNumber);
  return field(label, input, help);
}

/**
 * @param {"info" | "good" | "warning"} tone
 * @param {Child[]} content
 */
export const callout = (tone, ...content) => h("div", { class: `callout ${tone}` }, content);

/** @param {Child[]} buttons */
export const row = (...buttons) => h("div", { class: "row" }, buttons);

/** @param {unknown} value */
function figure(value) {
  if (typeof value !== "number") return String(value ?? "–");
  return value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 1 ? 3 : 2 });
}

/**
 * Flat records side by side, a column each.
 * @param {Json[]} columns
 * @param {string[]} [headings]
 * @param {string} [caption] What the figures are of.
 */
export function figures(columns, headings, caption) {
  const keys = [...new Set(columns.flatMap(Object.keys))];
  const head = headings?.map((name) => h("th", { scope: "col" }, name));
  const rows = keys.map((key) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, titled(key)),
      columns.map((column) => h("td", {}, figure(column[key]))),
    ),
  );
  return h(
    "table",
    { class: "figures" },
    caption && h("caption", {}, caption),
    head && h("tr", {}, h("td"), head),
    rows,
  );
}

/**
 * Asks before a grave step. The answer is the label chosen, or "" for none.
 * @param {string} question
 * @param {string} verb
 * @param {string[]} [lesser] Further answers.
 * @returns {Promise<string>}
 */
export function confirmed(question, verb, lesser = []) {
  const buttons = row(
    h("button", { value: "" }, "Cancel"),
    lesser.map((value) => h("button", { value }, value)),
    h("button", { class: "danger", value: verb }, verb),
  );
  return ask(question, buttons);
}

/**
 * Asks for a line of text. The answer is "" if none is given.
 * @param {string} question
 * @param {string} usual
 * @param {string} verb
 */
export async function askedText(question, usual, verb) {
  const input = h("input", { value: usual, "aria-label": question, maxlength: 200 });
  input.onfocus = () => input.select();
  // Enter presses a form's first submit button, which must not be Cancel.
  const cancel = button("Cancel", () => input.closest("dialog")?.close());
  const buttons = row(cancel, h("button", { class: "primary", value: verb }, verb));
  return (await ask(question, [input, buttons])) && input.value.trim();
}

/**
 * Leaving the page closes the dialog unanswered.
 * @type {(question: string, content: Child) => Promise<string>}
 */
function ask(question, content) {
  const form = h("form", { method: "dialog" }, h("p", {}, question), content);
  const dialog = h("dialog", { "aria-label": question }, form);
  document.body.append(dialog);
  dialog.showModal();
  addEventListener("hashchange", () => dialog.close(), { once: true });
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

/**
 * A box in which to type a move, for those who would rather not point. A move that is refused stays.
 * @param {Game} game
 * @param {(text: string) => unknown} play
 */
export function moveBox(game, play) {
  const input = h("input", {
    "aria-label": "Type a move",
    placeholder: game.move_example ? `Type a move: ${game.move_example}` : "Type a move",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  const form = h("form", { class: "move-box" }, input);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const text = input.value.trim();
    input.value = "";
    try {
      if (text) await play(text);
    } catch (error) {
      input.value ||= text;
      input.select();
      throw error;
    }
  };
  return form;
}
