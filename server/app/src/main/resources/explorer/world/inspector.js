// The card that shows and edits the selected entity.

import { form, iconButton, textInput } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h, liveList, setText } from "../ui/dom.js";
import { isObject, member, parseValue } from "../ui/format.js";
import { valueInput } from "../ui/value-input.js";
import { showHistory } from "./history.js";
import { onKey } from "./keys.js";

/** @import { Entity, Json } from "../hatchery.js" */
/** @import { Session } from "./session.js" */

/** @param {Session} session */
export function inspector(session) {
  const element = h("aside", { className: "inspector", ariaLabel: "Inspector", tabIndex: -1 });
  /** @type {ReturnType<typeof card> | undefined} */
  let current;
  session.on(["selection"], () => {
    current = session.selected === undefined ? undefined : card(session, session.selected);
    element.replaceChildren(...(current?.parts ?? []));
    element.hidden = !current;
    current?.update();
    element.focus();
  });
  session.on(["entities", "time"], () => current?.update());
  onKey("Escape", session.signal, () => session.select(undefined));
  return element;
}

/** @param {Session} session @param {number} id */
function card(session, id) {
  const { api } = session;
  /** The last that was seen of it. @type {Entity | undefined} */
  let entity;
  /** @param {Promise<Entity>} change */
  const edit = async (change) => {
    entity = await session.change(change);
    update();
  };
  /** @param {string} field @param {Json} value */
  const setField = (field, value) =>
    edit(api.patch(id, { [field]: mergePatch(member(entity?.data, field), value) }));

  const tags = h("div", { className: "chips" });
  const showTags = liveList(
    tags,
    (/** @type {string} */ tag) => tag,
    (tag) => {
      const remove = iconButton("close", `Remove tag ${tag}`, () =>
        edit(api.retag(id, { remove: tag })),
      );
      return {
        element: h("span", { className: "chip" }, tag, remove),
        update: () => (remove.hidden = session.inPast),
      };
    },
  );
  const fields = h("div", { className: "fields" });
  const showFields = liveList(
    fields,
    (/** @type {[string, Json]} */ [field]) => field,
    ([field]) => {
      const input = valueInput(field, (value) => setField(field, value));
      const history = iconButton("history", `History of ${field}`, () =>
        showHistory(session, id, field),
      );
      const element = h("div", {}, h("span", { title: field }, field), input.element, history);
      return { element, update: ([, value]) => input.update(value, session.inPast) };
    },
  );

  const newTag = textInput("Add tags", { placeholder: "Add tags", required: true });
  const addTags = form(
    "",
    async () => {
      await edit(api.retag(id, { add: newTag.value }));
      addTags.reset();
    },
    newTag,
  );
  const newField = textInput("New field", { placeholder: "New field", required: true });
  const newValue = textInput("New value", {
    placeholder: "Value",
    required: true,
    className: "mono",
  });
  const addField = form(
    "new-field",
    async () => {
      await setField(newField.value, parseValue(newValue.value));
      addField.reset();
      if (document.activeElement === newValue) newField.focus();
    },
    newField,
    newValue,
  );

  const note = h("p", { className: "hint" });
  const remove = iconButton("trash", "Delete the entity", () => askToDelete(session, id));
  const close = iconButton("close", "Close the inspector", () => session.select(undefined));
  const title = h(
    "div",
    { className: "toolbar" },
    h("h2", { className: "grow" }, `Entity ${id}`),
    remove,
    close,
  );

  const update = () => {
    const shown = session.feed.entities.get(id);
    entity = shown ?? entity;
    const groups = entity?.groups ? `Groups: ${entity.groups.join(", ")}` : "";
    setText(note, shown ? groups : "Not among the matches: deleted, filtered out or not yet made.");
    showTags(entity?.tags ?? []);
    showFields(Object.entries(entity?.data ?? {}).sort(([a], [b]) => a.localeCompare(b)));
    addTags.hidden = addField.hidden = remove.hidden = session.inPast || !entity;
  };
  return { parts: [title, note, tags, addTags, fields, addField], update };
}

/** The merge patch that turns `old` into `value`. @param {Json | undefined} old @param {Json} value @returns {Json} */
function mergePatch(old, value) {
  if (!isObject(old) || !isObject(value)) return value;
  const names = [...Object.keys(old), ...Object.keys(value)];
  return Object.fromEntries(
    names.map((name) => [name, mergePatch(member(old, name), member(value, name) ?? null)]),
  );
}

/** @param {Session} session @param {number} id */
function askToDelete(session, id) {
  const action = async () => {
    await session.change(session.api.deleteEntity(id));
    session.select(undefined);
  };
  return ask({ title: `Delete entity ${id}?`, verb: "Delete", destructive: true, action });
}
