// The addresses of the explorer's pages. They live in the fragment, so the server has one page.

export const WORLDS_ROUTE = "#";

/** @param {string} world */
export const worldRoute = (world) => `#${new URLSearchParams({ world })}`;

export const routedWorld = () => new URLSearchParams(location.hash.slice(1)).get("world");

/** @param {string} world */
export function openWorld(world) {
  location.hash = worldRoute(world);
}
