// Shows what a run printed, returned, would change, or failed on.

import { h, table } from "../ui/dom.js";
import { brief, count, describeProblem, member } from "../ui/format.js";

/** @import { Change, Diff, Entity, Problem } from "../hatchery.js" */
/** @import { Run } from "../replies.js" */
/** @import { Session } from "../world/session.js" */

const MAX_ROWS = 60;
const MAX_RESULT_LENGTH = 20_000;

/** @param {Problem} problem */
export const describeFailure = (problem) =>
  h("pre", { className: "problem", title: problem.traceback ?? "" }, describeProblem(problem));

/** @param {Run} run @param {Session} session */
export function describeRun({ logs = [], errors = [], result, diff }, session) {
  const text = JSON.stringify(result ?? null, null, 2);
  return [
    ...logs.map((line) => h("pre", {}, line)),
    ...errors.map(describeFailure),
    text !== "null" &&
      h(
        "pre",
        { className: "result" },
        text.length > MAX_RESULT_LENGTH ? `${text.slice(0, MAX_RESULT_LENGTH)}…` : text,
      ),
    ...(diff ? describeDiff(diff, session) : []),
  ];
}

/** @param {Diff} diff @param {Session} session */
function describeDiff({ entered = [], changed = [], left = [], resources = {} }, session) {
  // While the clock runs, the entities on show are not the ones that the run started from.
  const settled = !session.summary.running && !session.inPast;
  const rows = [
    ...Object.entries(resources).map(([name, value]) => ["resource", name, "", brief(value, 36)]),
    ...entered
      .slice(0, MAX_ROWS)
      .map(({ id, tags, data }) => [`+ ${id}`, tags.join(" "), "", brief(data, 36)]),
    ...left.slice(0, MAX_ROWS).map((id) => [`− ${id}`, "deleted", "", ""]),
    ...changed
      .slice(0, MAX_ROWS)
      .flatMap((change) =>
        changeRows(change, settled ? session.feed.entities.get(change.id) : undefined),
      ),
  ];
  const list = table("Diff", "Entity", "Field", "Now", "Would be");
  list.body.append(
    ...rows
      .slice(0, MAX_ROWS)
      .map((cells) => h("tr", {}, ...cells.map((cell) => h("td", { className: "mono" }, cell)))),
  );
  const totals = `Dry run: ${count(changed.length)} changed, ${count(entered.length)} spawned, ${count(left.length)} deleted.`;
  return [h("p", { className: "totals" }, totals), rows.length > 0 && list.element];
}

/** @param {Change} change @param {Entity | undefined} old */
function changeRows({ id, tags, set = {}, unset = [] }, old) {
  const fields = [...Object.keys(set), ...unset];
  return [
    ...(tags ? [[String(id), "(tags)", old?.tags.join(" ") ?? "", tags.join(" ")]] : []),
    ...fields.map((field) => [
      String(id),
      field,
      brief(member(old?.data, field)),
      brief(member(set, field)) || "removed",
    ]),
  ];
}
