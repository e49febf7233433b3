// The list of worlds.

import { listWorlds, WorldApi } from "../api.js";
import { worldRoute } from "../routes.js";
import { button, iconButton } from "../ui/controls.js";
import { fill, h, liveList, setText, table } from "../ui/dom.js";
import { count, describeError } from "../ui/format.js";
import { every } from "../ui/poll.js";
import { askToCreate, askToDelete, askToImport, download } from "./actions.js";
import { clockBadge } from "./clock-badge.js";

/** @import { Summary } from "../replies.js" */

const REFRESH_MS = 1000;
/** More rows than this would make each refresh slow; the search box finds the others. */
const MAX_ROWS = 200;

/** @param {AbortSignal} signal */
export function worldsPage(signal) {
  const list = table(
    "Worlds",
    "Name",
    "Clock",
    { number: "Entities" },
    { number: "Tick" },
    "Node",
    "",
  );
  const showRows = liveList(list.body, (/** @type {Summary} */ { name }) => name, worldRow);
  const search = h("input", {
    type: "search",
    ariaLabel: "Find a world",
    placeholder: "Find a world",
  });
  const problem = h("p", { className: "problem", role: "alert" });
  const more = h("p", { className: "hint" });
  const empty = h(
    "div",
    { className: "empty", hidden: true },
    h("h2", {}, "No worlds yet"),
    h("p", {}, "Create one, import a world document, or start the server with --demo."),
  );
  list.element.hidden = true;

  /** @type {Summary[]} */
  let worlds = [];
  const render = () => {
    const found = worlds.filter(({ name }) =>
      name.toLowerCase().includes(search.value.toLowerCase()),
    );
    showRows(found.slice(0, MAX_ROWS));
    setText(
      more,
      found.length > MAX_ROWS ? `The first ${MAX_ROWS} of ${count(found.length)}.` : "",
    );
    list.element.classList.toggle("one-node", !worlds.some(({ node }) => node));
    list.element.hidden = !worlds.length;
    empty.hidden = !list.element.hidden;
  };
  search.oninput = render;
  every(REFRESH_MS, signal, async () => {
    try {
      ({ worlds } = await listWorlds());
      setText(problem, "");
      render();
    } catch (error) {
      setText(problem, describeError(error));
    }
  });

  return h(
    "div",
    { className: "worlds" },
    h(
      "div",
      { className: "toolbar" },
      h("h1", { className: "grow" }, "Worlds"),
      search,
      button("Import", askToImport, { icon: "upload" }),
      button("New world", askToCreate, { icon: "plus", look: "primary" }),
    ),
    problem,
    list.element,
    more,
    empty,
  );
}

/** @param {Summary} summary */
function worldRow({ name }) {
  const api = new WorldApi(name);
  const [clock, node] = [h("td"), h("td", { className: "mono" })];
  const [entities, tick] = [h("td", { className: "number" }), h("td", { className: "number" })];
  const element = h(
    "tr",
    {},
    h("th", { scope: "row" }, h("a", { href: worldRoute(name) }, name)),
    clock,
    entities,
    tick,
    node,
    h(
      "td",
      { className: "number" },
      iconButton("download", `Export ${name}`, () => download(api)),
      iconButton("trash", `Delete ${name}`, () => askToDelete(api)),
    ),
  );
  /** @param {Summary} summary */
  const update = (summary) => {
    fill(clock, clockBadge(summary));
    setText(entities, count(summary.entityCount));
    setText(tick, count(summary.tick));
    setText(node, summary.node ?? "");
  };
  return { element, update };
}
