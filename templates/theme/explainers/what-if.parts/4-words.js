// The prediction and its warnings, in words.

// No model is certain, so a probability never rounds to 0% or 100%.
function probabilityText(probability, say) {
  if (probability > 0.999) return say("nearly_certain", { percent: percent(0.999) });
  if (probability < 0.001) return say("nearly_never", { percent: percent(0.001) });
  return percent(probability);
}

const intervalName = (data, say) => say(data.classes || data.isRate ? "probability_interval" : "interval");

// Each figure of the prediction, as its name and its text.
function predictionTexts(data, say, { estimates, ends }) {
  const { classes, outcome, digits } = data;
  const text = (value) => (classes ? probabilityText(value, say) : significant(value, digits));
  if (classes?.length > 2) return classes.map((name, index) => [name, text(estimates[index])]);
  const [low, high] = ends.map(text);
  const range = ends.length ? [[intervalName(data, say), say("range", { low, high }), "explainer-range"]] : [];
  return [[outcome, text(estimates.at(-1))], ...range];
}

function targetUnitTexts(data, say, values, prediction) {
  const { input, target: name } = data.denominator;
  const outcome = say("in_units", { name, denominator: data.inputs[input].label, size: significant(values[input], 8) });
  return predictionTexts({ outcome, digits: 4 }, say, inTargetUnits(data, values, prediction));
}

// The flag and the warning for a prediction that was held at a limit, or has passed one.
function atLimit(data, say, prediction) {
  if (prediction.capped) {
    const [side, [[, limit]]] = [prediction.capped > 0 ? "high" : "low", predictionTexts(data, say, prediction)];
    return [say(`at_${side}`), say(`capped_${side}`, { limit })];
  }
  const isAbove = prediction.estimates[0] > (data.ceiling ?? Infinity);
  return isAbove ? [say("impossible"), say("above_ceiling", { limit: significant(data.ceiling) })] : [];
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

// Only what the reader sees counts, and only once they have changed it. A number falls in one of several bins.
function unseenCombinations({ inputs, unseen = [], unseenIsExact }, say, values, chosen) {
  const MOST = 3;
  const counts = (index) => (chosen[index] !== null || !inputs[index].folded) && !isOutside(inputs[index], values[index]);
  const binOf = (value, edges) => (edges ? edges.filter((edge) => edge <= value).length : value);
  const found = unseen.filter(({ inputs: pair, edges, cells }) => {
    const [row, column] = pair.map((index, side) => binOf(values[index], edges[side]));
    return pair.every(counts) && pair.some((index) => chosen[index] !== null) && cells[row][column] === "1";
  });
  return found.slice(0, MOST).map(({ inputs: [i, j] }) =>
    say(unseenIsExact ? "unseen" : "unseen_usual", {
      first: inputs[i].label,
      first_level: valueText(inputs[i], values[i]),
      second: inputs[j].label,
      second_level: valueText(inputs[j], values[j]),
    }),
  );
}

// A saved image cannot show the fields, so it gets the case in words.
function describeCase({ inputs }, say, values, chosen, texts, flag) {
  const list = (pairs) => pairs.map(([name, value]) => say("pair", { name, value })).join(say("list_separator"));
  const given = inputs.flatMap((input, index) =>
    input.folded && chosen[index] === null ? [] : [[input.label, valueText(input, values[index])]],
  );
  return [list(given), list(texts), flag].join("\n");
}
