// Chooses the entities that the canvas and the table show.

import { button, form, textInput } from "../ui/controls.js";
import { h, setText } from "../ui/dom.js";
import { count, counted, describeError } from "../ui/format.js";
import { onKey } from "./keys.js";

/** @param {import("./session.js").Session} session */
export function queryBar(session) {
  const query = textInput("Query", {
    placeholder: "Tags:  red  !dead  egg|chick",
    className: "mono grow",
  });
  const where = textInput("Where", { placeholder: "Where:  e.hp < 10", className: "mono grow" });
  const matches = h("span", { className: "hint matches" });
  const problem = h("p", { className: "problem", role: "alert" });

  const apply = async () => {
    try {
      await session.setFilter({ query: query.value.trim(), where: where.value.trim() });
    } catch (error) {
      setText(problem, describeError(error));
    }
  };
  session.on(["filter"], () => {
    query.value = session.filter.query;
    where.value = session.filter.where;
    setText(problem, "");
  });
  session.on(["entities"], () => {
    const { entities, total, loading } = session.feed;
    const part = entities.size < total ? `First ${count(entities.size)} of ` : "";
    setText(matches, loading ? "Loading…" : part + counted(total, "match", "matches"));
  });
  onKey("/", session.signal, () => query.select());
  return form("query-bar", apply, query, where, button("Filter", apply), matches, problem);
}
