// Short messages that go away by themselves.

import { h } from "./dom.js";
import { describeError } from "./format.js";

const MAX_SHOWN = 3;
const SHOWN_MS = { good: 3000, bad: 8000 };

export const toasts = h("div", { className: "toasts", role: "status" });

/** @param {string} text @param {keyof typeof SHOWN_MS} [tone] */
export function toast(text, tone = "good") {
  const element = h("div", { className: `toast ${tone}`, onclick: () => element.remove() }, text);
  toasts.append(element);
  if (toasts.childElementCount > MAX_SHOWN) toasts.firstElementChild?.remove();
  setTimeout(() => element.remove(), SHOWN_MS[tone]);
}

/** Does what the user asked for, and tells them if it fails. @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(describeError(error), "bad");
  }
}
