// The sets of tags in the world, largest first. Choosing one filters by its tags.

import { button } from "../ui/controls.js";
import { h, liveList, setText, table } from "../ui/dom.js";
import { count, counted } from "../ui/format.js";

/** @import { Archetype } from "../replies.js" */

const MAX_ROWS = 200;

/** @param {import("../world/session.js").Session} session */
export function archetypesPanel(session) {
  const list = table("Archetypes", "Tags", "Share", { number: "Entities" });
  const total = h("span", { className: "hint grow" });

  /** @param {Archetype} archetype */
  const row = ({ tags }) => {
    const query = tags.join(" ");
    const filter = button(query || "no tags", () => session.setFilter({ query, where: "" }), {
      look: "link",
    });
    const [share, size] = [h("progress"), h("td", { className: "number" })];
    /** @param {Archetype} archetype */
    const update = (archetype) => {
      share.value = archetype.count / (session.summary.entityCount || 1);
      setText(size, count(archetype.count));
    };
    return {
      element: h("tr", {}, h("th", { scope: "row" }, filter), h("td", {}, share), size),
      update,
    };
  };
  const showRows = liveList(list.body, ({ tags }) => tags.join(" "), row);

  const refresh = async () => {
    const { archetypes } = await session.api.archetypes();
    showRows(archetypes.sort((a, b) => b.count - a.count).slice(0, MAX_ROWS));
    const cut = archetypes.length > MAX_ROWS ? `; the largest ${MAX_ROWS} are listed` : "";
    setText(total, `${counted(archetypes.length, "archetype")} now${cut}`);
  };
  const element = h(
    "div",
    {},
    h("div", { className: "toolbar" }, total),
    h("div", { className: "scroll" }, list.element),
  );
  return { title: "Archetypes", element, refresh };
}
