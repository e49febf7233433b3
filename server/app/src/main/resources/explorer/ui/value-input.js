// An input that follows a changing JSON value, except while the user is in it.

import { textInput } from "./controls.js";
import { parseValue } from "./format.js";
import { attempt } from "./toast.js";

/** @import { Json } from "../hatchery.js" */

/** Enter saves and Escape gives up. @param {string} label @param {(value: Json) => unknown} save */
export function valueInput(label, save) {
  const element = textInput(label, { className: "value" });
  let current = "";
  let edited = false;
  const follow = () => {
    edited = false;
    element.value = current;
  };
  element.oninput = () => (edited = true);
  element.onblur = follow;
  element.onkeydown = (event) => {
    if (event.key === "Enter" && edited) {
      attempt(async () => {
        await save(parseValue(element.value));
        edited = false;
      });
    } else if (event.key === "Escape" && edited) {
      event.stopPropagation();
      follow();
    }
  };
  /** @param {Json} value @param {boolean} readOnly */
  const update = (value, readOnly) => {
    current = JSON.stringify(value);
    element.readOnly = readOnly;
    if (document.activeElement !== element) follow();
  };
  return { element, update };
}
