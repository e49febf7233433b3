// Answers "who set this field, and when?".

import { show } from "../ui/dialog.js";
import { h, table } from "../ui/dom.js";
import { brief, count, counted } from "../ui/format.js";

/** The server replays these ticks to answer, so the window is kept short. */
const WINDOW_TICKS = 300;

/** @param {import("./session.js").Session} session @param {number} id @param {string} field */
export async function showHistory(session, id, field) {
  const to = session.tick;
  const from = Math.max(session.summary.oldestTick, to - WINDOW_TICKS);
  const { changes } = await session.api.history(id, { field, from, to: session.at });
  const list = table("Changes", { number: "Tick" }, "By", "Old", "New");
  list.body.append(
    ...changes
      .toReversed()
      .map((change) =>
        h(
          "tr",
          {},
          h("td", { className: "number" }, count(change.tick)),
          h("td", {}, change.by),
          h("td", { className: "mono" }, brief(change.old)),
          h("td", { className: "mono" }, brief(change.new)),
        ),
      ),
  );
  show(
    `History of ${field} of entity ${id}`,
    h("p", {}, `${counted(changes.length, "change")} from tick ${count(from)} to ${count(to)}.`),
    changes.length > 0 && h("div", { className: "scroll", tabIndex: 0 }, list.element),
  );
}
