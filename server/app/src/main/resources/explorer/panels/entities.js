// The table of the entities that match the query bar.

import { button, labelled, textInput } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h, liveList, setText, table } from "../ui/dom.js";
import { brief, count, member, parseValue } from "../ui/format.js";

/** @import { Entity } from "../hatchery.js" */
/** @import { Session } from "../world/session.js" */

const PAGE_ROWS = 50;
const MAX_COLUMNS = 16;

/** @param {Session} session */
export function entitiesPanel(session) {
  const list = table("Entities");
  const range = h("span", { className: "hint grow" });
  let offset = 0;
  /** @type {string[]} */
  let columns = [];

  /** @param {Entity} entity */
  const row = ({ id }) => {
    const select = () => session.select(id);
    const open = h("button", { className: "link", ariaLabel: `Inspect entity ${id}` }, String(id));
    const element = h(
      "tr",
      { className: "selectable", onclick: select },
      h("th", { scope: "row" }, open),
      h("td"),
    );
    /** @param {Entity} entity */
    const update = ({ tags, data }) => {
      const texts = [tags.join(" "), ...columns.map((field) => brief(member(data, field), 24))];
      while (element.cells.length > texts.length + 1) element.deleteCell(-1);
      texts.forEach((text, index) =>
        setText(
          element.cells[index + 1] ?? element.appendChild(h("td", { className: "mono number" })),
          text,
        ),
      );
      element.classList.toggle("selected", id === session.selected);
    };
    return { element, update };
  };
  const showRows = liveList(list.body, ({ id }) => id, row);

  const refresh = () => {
    const all = [...session.feed.entities.values()].sort((a, b) => a.id - b.id);
    if (offset >= all.length) offset = 0;
    const page = all.slice(offset, offset + PAGE_ROWS);
    const fields = page.flatMap(({ data }) => Object.keys(data)).sort();
    const position = session.summary.position.filter((field) => fields.includes(field));
    columns = [...new Set([...position, ...fields])].slice(0, MAX_COLUMNS);
    list.setColumns(["Id", "Tags", ...columns.map((field) => ({ number: field }))]);
    showRows(page);
    setText(
      range,
      page.length
        ? `${count(offset + 1)}–${count(offset + page.length)} of ${count(session.feed.total)}`
        : session.feed.loading
          ? "Loading…"
          : "No entities match.",
    );
    previous.disabled = offset === 0;
    next.disabled = offset + PAGE_ROWS >= all.length;
    spawn.disabled = session.inPast;
  };
  /** @param {number} rows */
  const turn = (rows) => () => {
    offset += rows;
    refresh();
  };
  const previous = button("Previous", turn(-PAGE_ROWS), { look: "quiet" });
  const next = button("Next", turn(PAGE_ROWS), { look: "quiet" });
  const spawn = button("Spawn", () => askToSpawn(session), { icon: "plus" });
  const element = h(
    "div",
    {},
    h("div", { className: "toolbar" }, range, previous, next, spawn),
    h("div", { className: "scroll" }, list.element),
  );
  return { title: "Entities", element, refresh };
}

/** @param {Session} session */
async function askToSpawn(session) {
  const tags = textInput("Tags", { placeholder: "red mov" });
  const data = textInput("Data", { className: "mono", value: '{"x": 0, "y": 0}' });
  /** @type {Entity | undefined} */
  let spawned;
  const action = async () => {
    const body = { tags: tags.value, data: parseValue(data.value.trim() || "{}") };
    spawned = await session.change(session.api.spawn(body));
  };
  await ask(
    { title: "Spawn an entity", verb: "Spawn", action },
    labelled("Tags", tags),
    labelled("Data", data),
  );
  if (spawned) session.select(spawned.id);
}
