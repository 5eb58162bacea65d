/** The coach: a player's own games, what they show, and what to practise. */

import { catalogue } from "../api.js";
import { errorList, gameList } from "../coach/games.js";
import { importPanel } from "../coach/importing.js";
import { insightsView } from "../coach/insights.js";
import { Overview } from "../coach/overview.js";
import { practiceStage } from "../coach/practice.js";
import { storedReview } from "../coach/stored.js";
import { fill, h, stylesheet } from "../dom.js";
import { menu } from "../parts/controls.js";
import { go, link, prefer, preference } from "../shell.js";
import { gameTitle } from "../words.js";

const TABS = { insights: "Insights", practice: "Practice", games: "My games", import: "Import" };

const STEPS = [
  ["Bring your games", "Download them from where you play, or finish a game here."],
  ["See what costs you most", "Every move is judged, and the patterns are put in plain words."],
  ["Practise your own errors", "They come back as puzzles, until you no longer make them."],
];

/** @param {Visit} visit */
export async function open({ params, signal, show }) {
  const [{ games }, overview] = await Promise.all([
    catalogue(),
    Overview.load(signal),
    stylesheet("coach"),
  ]);
  const view = params.get("view") ?? "insights";
  if (view === "review") return show("Review", await storedReview(params, signal));

  const families = overview.state.games.map(({ game }) => game);
  const game = [params.get("game"), preference("coached"), ...families].find((name) =>
    families.includes(name),
  );
  if (!game || view === "import") {
    const steps = STEPS.map(([title, words]) =>
      h("li", {}, h("strong", {}, title), h("small", {}, words)),
    );
    const heading = h("div");
    const head = () => fill(heading, overview.state.games.length ? header("import") : welcome);
    const welcome = h(
      "div",
      { class: "form" },
      h("h1", {}, "Your coach"),
      h("ol", { class: "coach-steps" }, steps),
    );
    overview.addEventListener("change", head);
    head();
    return show("Coach", frame(heading, importPanel(overview, signal)));
  }
  prefer("coached", game);

  /** @param {string} tab */
  function header(tab) {
    const tabs = Object.entries(TABS).map(([name, label]) =>
      h(
        "a",
        {
          href: link("coach", { view: name, game: name === "games" ? null : game }),
          "aria-current": name === tab ? "page" : null,
        },
        label,
      ),
    );
    /** @type {[string, string][]} */
    const choices = families.map((name) => [name, gameTitle(name, games)]);
    const picker =
      ["insights", "practice"].includes(tab) &&
      menu("Game", choices, game, (name) => go(link("coach", { view: tab, game: name })));
    return h("header", {}, h("nav", { class: "coach-tabs", "aria-label": "Coach" }, tabs), picker);
  }

  /** @param {Child} top @param {Child[]} content */
  function frame(top, ...content) {
    return h("section", { class: "content coach form" }, top, overview.progress(), content);
  }

  const search = Object.fromEntries([...params].filter(([name]) => name !== "view"));
  const ask = overview.namesPanel(game);
  if (view === "practice") {
    const around = (/** @type {Child} */ content) => frame(header(view), ask, content);
    return show("Practice", practiceStage({ ...search, game }, around, signal));
  }
  if (view === "games") {
    return show("My games", frame(header(view), ask, await gameList(search, overview, signal)));
  }
  const content =
    view === "errors"
      ? await errorList({ ...search, game }, signal)
      : await insightsView({ ...search, game }, overview, signal);
  show("Insights", frame(header("insights"), ask, content));
}
