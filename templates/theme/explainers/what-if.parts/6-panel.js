// The panel, which ties the fields to the prediction and the chart.

Explainers.define("what-if", ({ data, say, view }) => {
  const { inputs } = data;
  const values = [];
  const usual = usualHeights(data);
  const fields = inputs.map((input, index) => {
    const makeField = { level: levelField, period: periodField }[input.kind] ?? sliderField;
    return makeField(input, (value) => choose(index, value), say);
  });
  const readout = html("div", { class: "explainer-prediction", role: "status" });
  const warning = html("div", { class: "explainer-warning", role: "status" });
  readout.classList.toggle("explainer-pinned", !(data.classes?.length > 3));

  // Text that cannot be used comes as null, and leaves the value as it was.
  function choose(index, value) {
    values[index] = value ?? values[index];
    const prediction = predict(data, values);
    const impossible = impossibility(data, say, prediction.estimates);
    const unsupported = [...outsideTheData(data, say, values), ...unseenCombinations(data, say, values)];
    const mistakes = markFields();
    const doubt = unsupported.length ? say(rangeKey(data, "unsupported")) : "";
    const flag = impossible.length ? say("impossible") : doubt;
    readout.replaceChildren(...describePrediction(data, say, prediction), html("p", { class: "explainer-flag" }, flag));
    readout.classList.toggle("explainer-outside", Boolean(flag));
    warning.replaceChildren(...[...mistakes, ...impossible, ...unsupported].map((text) => html("p", {}, text)));
    view(HEIGHT, drawChart(data, say, values, index, usual), say("live_alt", { name: inputs[index].label }));
  }

  // Colours the fields that are outside the data or hold a mistake, and returns a sentence for each mistake.
  function markFields() {
    return fields.flatMap((field, index) => {
      const [input, value, mistake] = [inputs[index], values[index], field.mistake()];
      field.row.classList.toggle("explainer-outside", isOutside(input, value));
      field.box?.setAttribute("aria-invalid", Boolean(mistake));
      return mistake ? [say(mistake, { name: input.label, value: valueText(input, value) })] : [];
    });
  }

  function reset() {
    inputs.forEach((input, index) => {
      values[index] = input.typical;
      fields[index].show(input.typical);
    });
    choose(0, values[0]);
  }

  reset();
  const rows = fields.filter((_, index) => !inputs[index].folded).map((field) => field.row);
  // The warnings come after the button, which they would otherwise move from under the pointer.
  return [
    readout,
    html("div", { class: "explainer-fields", role: "group", "aria-label": say("inputs") }, ...rows),
    ...foldedFields(inputs, fields, say),
    html("div", { class: "explainer-buttons" }, button(say("reset"), reset)),
    warning,
    ...(data.note ? [html("p", { class: "explainer-note" }, data.note)] : []),
  ];
});
