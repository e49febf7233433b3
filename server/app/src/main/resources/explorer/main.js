// The frame around the pages, and the switch between them.

import { access } from "./api.js";
import { routedWorld, WORLDS_ROUTE } from "./routes.js";
import { signIn } from "./sign-in.js";
import { button, iconButton } from "./ui/controls.js";
import { fill, h } from "./ui/dom.js";
import { toasts } from "./ui/toast.js";
import { worldPage } from "./world/page.js";
import { worldsPage } from "./worlds/page.js";

const heading = h("div", { className: "heading" });
const content = h("main");
/** Aborted when the page is left; all that a page starts ends with it. */
let visit = new AbortController();

function leave() {
  visit.abort();
  visit = new AbortController();
  fill(heading);
}

function showPage() {
  leave();
  const world = routedWorld();
  document.title = world ? `${world} · Hatchery` : "Hatchery";
  fill(content, world ? worldPage(world, heading, visit.signal) : worldsPage(visit.signal));
  access.addEventListener("unauthorized", showLockedPage, { signal: visit.signal });
}

function showLockedPage() {
  leave();
  fill(
    content,
    h(
      "div",
      { className: "empty" },
      h("h1", {}, "This server needs a token"),
      button("Enter a token", changeToken, { look: "primary" }),
    ),
  );
  changeToken();
}

async function changeToken() {
  if (await signIn()) showPage();
}

fill(
  document.body,
  h(
    "header",
    {},
    h(
      "a",
      { className: "brand", href: WORLDS_ROUTE },
      h("img", { src: "explorer/icon.svg", alt: "" }),
      "Hatchery",
    ),
    heading,
    h("a", { href: "docs", target: "_blank" }, "API"),
    iconButton("key", "Change the token", changeToken),
  ),
  content,
  toasts,
);
addEventListener("hashchange", showPage);
showPage();
