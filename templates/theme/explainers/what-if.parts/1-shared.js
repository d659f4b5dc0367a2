// The model's prediction for inputs of the reader's choice. The chart follows the input that was changed last.
// A value is a number, the index of a level or of a period ahead, or a date as days since 1970-01-01.
// `chosen` holds the values that the reader has set, and null for the rest. `values` holds those that are used.
// The files of this folder are joined in order into what-if.js, and share one scope.

const { button, chart, html, legend, lineSample, marker, percent, series, shorten, significant, slider } = Explainers;
const { spread, textWidth, CAUTION, GUIDE, LANGUAGE, PAPER } = Explainers;
const DAY = 86_400_000;
const toDate = (days) => new Date(days * DAY);
const dateText = (days, options) => toDate(days).toLocaleDateString(LANGUAGE, { timeZone: "UTC", ...options });
function valueText(input, value) {
  if (input.levels) return input.levels[value];
  return input.kind === "date" ? dateText(value, { dateStyle: "medium" }) : significant(value, 8);
}
