// The prediction and its warnings, in words.

// No model is certain, so a probability never rounds to 0% or 100%.
function probabilityText(probability, say) {
  if (probability > 0.999) return say("nearly_certain", { percent: percent(0.999) });
  if (probability < 0.001) return say("nearly_never", { percent: percent(0.001) });
  return percent(probability);
}

const intervalName = (data, say) => say(data.classes ? "probability_interval" : "interval");

function describePrediction(data, say, { estimates, ends }) {
  const { classes, outcome, digits } = data;
  const text = (value) => (classes ? probabilityText(value, say) : significant(value, digits));
  const entry = (name, shown, attributes) => html("p", attributes, html("span", {}, name), " ", html("b", {}, shown));
  if (classes?.length > 2) return classes.map((name, index) => entry(name, text(estimates[index])));
  const estimate = entry(outcome, text(estimates.at(-1)));
  if (!ends.length) return [estimate];
  // A log link cannot give 0, so an interval that reaches it starts at a tiny share of the prediction.
  const [low, high] = ends.map((end) => (data.link === "log" && end < 1e-5 * estimates[0] ? 0 : end)).map(text);
  return [estimate, entry(intervalName(data, say), say("range", { low, high }), { class: "explainer-range" })];
}

function impossibility({ floor, ceiling }, say, [estimate]) {
  if (estimate < (floor ?? -Infinity)) return [say("below_floor", { limit: significant(floor) })];
  if (estimate > (ceiling ?? Infinity)) return [say("above_ceiling", { limit: significant(ceiling) })];
  return [];
}

// For a table of people, `low` and `high` are not the data's extremes, and the words must not say that they are.
const rangeKey = (data, key) => (data.usualRanges ? `${key}_usual` : key);
const isOutside = (input, value) => !input.levels && (value < input.low || value > input.high);

function outsideTheData(data, say, values) {
  const outside = data.inputs.filter((input, index) => isOutside(input, values[index]));
  return outside.map((input) =>
    say(rangeKey(data, "outside"), {
      name: input.label,
      low: valueText(input, input.low),
      high: valueText(input, input.high),
    }),
  );
}

function unseenCombinations({ inputs, unseen = [] }, say, values) {
  return unseen.flatMap(({ inputs: [i, j], pairs }) => {
    if (!pairs.some(([one, other]) => one === values[i] && other === values[j])) return [];
    const levels = { first_level: inputs[i].levels[values[i]], second_level: inputs[j].levels[values[j]] };
    return [say("unseen", { first: inputs[i].label, second: inputs[j].label, ...levels })];
  });
}
