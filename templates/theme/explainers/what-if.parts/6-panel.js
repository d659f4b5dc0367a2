// The panel, which ties the fields to the prediction and the chart.

Explainers.define("what-if", ({ data, say, view, id }) => {
  const { inputs } = data;
  let chosen, drawn;
  const usual = usualHeights(data);
  // The same in both languages, and different once the model's inputs have changed.
  const memoryKey = `${id} ${inputs.map((input) => [input.typical, input.low, input.levels?.length]).join(" ")}`;
  const fields = inputs.map((input, index) => {
    const makeField = { level: levelField, period: periodField }[input.kind] ?? sliderField;
    return makeField(input, (value) => choose(index, value), say);
  });
  const readout = html("div", { class: "explainer-prediction", role: "status" });
  const inUnits = html("div", { class: "explainer-prediction", role: "status" });
  const warning = html("div", { class: "explainer-warning", role: "status" });
  readout.classList.toggle("explainer-pinned", !(data.classes?.length > 3));

  // Text that cannot be used comes as undefined, and leaves the value as it was.
  function choose(index, value) {
    chosen[index] = value === undefined ? valuesOf(data, chosen)[index] : value;
    // A denominator changes no rate, so the chart stays on the input before it.
    if (index !== data.denominator?.input) drawn = index;
    update();
  }

  function update() {
    const values = valuesOf(data, chosen);
    inputs.forEach((input, at) => chosen[at] === null && fields[at].show(values[at], !input.folded));
    const prediction = predict(data, chosen);
    const [limitFlag, ...limitWarning] = atLimit(data, say, prediction);
    const unsupported = [...outsideTheData(data, say, values), ...unseenCombinations(data, say, values, chosen)];
    const doubt = unsupported.length ? rangeKey(data, "unsupported") : prediction.isLone && "unsupported_usual";
    const flag = limitFlag ?? (doubt ? say(doubt) : "");
    const texts = predictionTexts(data, say, prediction);
    const entry = ([name, text, kind = ""]) => html("p", { class: kind }, html("span", {}, name), " ", html("b", {}, text));
    const counts = data.denominator ? targetUnitTexts(data, say, values, prediction) : [];
    inUnits.replaceChildren(...counts.map(entry));
    readout.replaceChildren(...texts.map(entry), html("p", { class: "explainer-flag" }, flag));
    readout.classList.toggle("explainer-outside", Boolean(flag));
    const warnings = [...markFields(values), ...limitWarning, ...unsupported, ...(prediction.isLone ? [say("lone")] : [])];
    warning.replaceChildren(...warnings.map((text) => html("p", {}, text)));
    view(HEIGHT, drawChart(data, say, chosen, drawn, usual), say("live_alt", { name: inputs[drawn].label }));
    document.getElementById(id).dataset.state = describeCase(data, say, values, chosen, [...texts, ...counts], flag);
    window.kaikiMemory?.remember(memoryKey, { chosen, drawn });
  }

  // Colours the fields that are outside the data or hold a mistake, and returns a sentence for each mistake.
  function markFields(values) {
    return fields.flatMap((field, index) => {
      const [input, value, mistake] = [inputs[index], values[index], field.mistake()];
      field.row.classList.toggle("explainer-outside", isOutside(input, value));
      field.row.classList.toggle("explainer-unset", Boolean(input.folded) && chosen[index] === null);
      field.box?.setAttribute("aria-invalid", Boolean(mistake));
      return mistake ? [say(mistake, { name: input.label, value: valueText(input, value) })] : [];
    });
  }

  function restore(state) {
    chosen = state?.chosen ?? inputs.map(() => null);
    chosen.forEach((value, index) => value === null || fields[index].show(value, true));
    drawn = state?.drawn ?? 0;
    update();
  }

  restore(window.kaikiMemory?.recall(memoryKey));
  const rows = fields.filter((_, index) => !inputs[index].folded).map((field) => field.row);
  // The warnings come after the button, which they would otherwise move from under the pointer.
  return [
    readout,
    html("div", { class: "explainer-fields", role: "group", "aria-label": say("inputs") }, ...rows),
    ...(data.denominator ? [inUnits] : []),
    ...foldedFields(inputs, fields, say),
    html("div", { class: "explainer-buttons" }, button(say("reset"), () => restore())),
    warning,
    ...(data.note ? [html("p", { class: "explainer-note" }, data.note)] : []),
  ];
});
