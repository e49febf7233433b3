// A line chart of a few series over ticks.

import { fill, h, setText, svg } from "./dom.js";
import { brief, count } from "./format.js";
import { paletteColor, swatch } from "./palette.js";

const SIZE = 100;

/** @typedef {{tick: number, values: Map<string, number>}} Sample */

/** @param {string} label */
export function plot(label) {
  const lines = svg("svg", {
    viewBox: `0 -4 ${SIZE} ${SIZE + 8}`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": label,
  });
  const [top, bottom, first, last] = [h("span"), h("span"), h("span"), h("span")];
  const legend = h("div", { className: "series" });
  const element = h(
    "figure",
    { className: "plot" },
    h("div", { className: "y-axis" }, top, bottom),
    lines,
    h("div", { className: "x-axis" }, first, legend, last),
  );

  /** @param {Sample[]} samples by ascending tick; the newest one says which series there are */
  const update = (samples) => {
    const [oldest, newest] = [samples[0], samples.at(-1)];
    const names = [...(newest?.values.keys() ?? [])];
    // Settings are numbers too, and their flat lines would crowd out the rest.
    element.hidden = samples.every(({ values }) =>
      names.every((name) => values.get(name) === newest?.values.get(name)),
    );
    if (element.hidden || !oldest || !newest) return;
    const all = samples.flatMap(({ values }) => names.flatMap((name) => values.get(name) ?? []));
    const [min, max] = [Math.min(...all), Math.max(...all)];
    /** @param {number} tick @param {number | undefined} value */
    const point = (tick, value) => {
      if (value === undefined) return [];
      const x = (tick - oldest.tick) / (newest.tick - oldest.tick || 1);
      const y = max === min ? 0.5 : (max - value) / (max - min);
      return `${(x * SIZE).toFixed(2)},${(y * SIZE).toFixed(2)}`;
    };
    fill(
      lines,
      ...names.map((name, index) => {
        const points = samples
          .flatMap(({ tick, values }) => point(tick, values.get(name)))
          .join(" ");
        return svg("polyline", { points, stroke: paletteColor(index) });
      }),
    );
    fill(
      legend,
      ...names.map((name, index) => name && h("span", {}, swatch(paletteColor(index)), name)),
    );
    setText(top, brief(max));
    setText(bottom, brief(min));
    setText(first, `tick ${count(oldest.tick)}`);
    setText(last, count(newest.tick));
  };
  return { element, update };
}
