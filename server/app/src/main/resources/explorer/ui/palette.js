// The colours that tell things apart on a dark ground.

const COLORS = [
  "#ffc247",
  "#5ab8ff",
  "#ff7a85",
  "#5fd6a4",
  "#c39bff",
  "#ff9d57",
  "#62dbe6",
  "#f58fd0",
  "#b9d960",
  "#a9b4c8",
];

/** @param {number} index */
export const paletteColor = (index) => /** @type {string} */ (COLORS[index % COLORS.length]);

/** @param {string} color */
export function swatch(color) {
  const element = document.createElement("span");
  element.className = "swatch";
  element.style.backgroundColor = color;
  return element;
}
