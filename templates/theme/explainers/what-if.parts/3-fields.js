// The fields. Each has its `row`, `show(value, isSet)`, and `mistake()`, the key of a sentence on text that it cannot
// use. A folded field can be left unset, and then chooses null. The panel restores them itself after Back.

// A comma parts thousands where it can, as in 1,234, and is otherwise the decimal mark, as in 45,5.
function parseNumber(typed) {
  const text = typed.normalize("NFKC").trim().replace(/^[−ー]/, "-").replace("。", ".").replaceAll("、", ",");
  const hasThousands = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text);
  const plain = hasThousands ? text.replaceAll(",", "") : text.replace(",", ".");
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
}

function levelField(input, choose, say) {
  const options = input.levels.map((level) => html("option", {}, level));
  const unset = html("option", { value: "" });
  const select = html("select", { autocomplete: "off" }, ...(input.folded ? [unset] : []), ...options);
  select.addEventListener("input", () => choose(unset.selected ? null : options.indexOf(select.selectedOptions[0])));

  function show(value, isSet) {
    unset.textContent = say("unset", { value: input.levels[value] });
    (isSet ? options[value] : unset).selected = true;
  }

  const row = html("label", { class: "explainer-field" }, html("span", {}, input.label), select);
  return { row, show, mistake: () => null };
}

// A slider that steps from one period to the next, beside a list of them.
function periodField({ label, levels }, choose, say) {
  const options = levels.map((level) => html("option", {}, level));
  const select = html("select", { autocomplete: "off", "aria-label": say("listed", { name: label }) }, ...options);
  const control = slider(label, { min: 0, max: levels.length - 1, autocomplete: "off" }, () => pick(+control.input.value));
  control.shown.replaceWith(select);
  select.addEventListener("input", () => pick(select.selectedIndex));

  function show(value) {
    select.selectedIndex = control.input.value = value;
    control.show(levels[value]);
  }

  function pick(value) {
    show(value);
    choose(value);
  }

  return { row: control.row, show, mistake: () => null };
}

function numberBox(input) {
  // A phone's decimal keypad has no minus sign.
  const box = html("input", { type: "text", inputmode: input.low < 0 ? "text" : "decimal" });
  const read = () => parseNumber(box.value);
  function mistake() {
    if (!(Math.abs(read()) < 1e100)) return "not_a_number";
    return input.positive && read() <= 0 ? "not_positive" : null;
  }
  return { box, read, mistake, write: (value) => (box.value = value) };
}

function dateBox() {
  const box = html("input", { type: "date", max: "9999-12-31" });
  return {
    box,
    read: () => box.valueAsNumber / DAY,
    mistake: () => (box.value ? null : "not_a_date"),
    write: (days) => (box.valueAsNumber = Math.round(days) * DAY),
  };
}

function sliderField(input, choose, say) {
  const { label: name, stops } = input;
  const { box, read, write, mistake: unreadable } = input.kind === "date" ? dateBox() : numberBox(input);
  const isUnset = () => input.folded && !box.value.trim() && !box.validity.badInput;
  const mistake = () => (isUnset() ? null : unreadable());
  const control = slider(name, { min: 0, max: stops.length - 1, autocomplete: "off" }, () => {
    show(stops[control.input.value], true);
    choose(read());
  });
  box.autocomplete = "off";
  box.className = "explainer-box";
  box.setAttribute("aria-label", say("exact", { name }));
  control.shown.replaceWith(box);

  function moveSlider(value) {
    const { first, second, share } = locate(stops, value);
    control.input.value = share < 0.5 ? first : second;
    control.show(valueText(input, value));
  }

  function show(value, isSet) {
    if (isSet) write(value);
    else box.value = "";
    box.placeholder = input.folded ? valueText(input, value) : "";
    moveSlider(value);
  }

  box.addEventListener("input", () => {
    if (!unreadable()) moveSlider(read());
    choose(isUnset() ? null : mistake() ? undefined : read());
  });
  // Writing the number back shows how it was read.
  if (input.kind === "number") box.addEventListener("change", () => unreadable() || write(read()));
  return { row: control.row, box, show, mistake };
}

function foldedFields(inputs, fields, say) {
  const MOST_NAMED = 4;
  const labels = inputs.filter((input) => input.folded).map((input) => input.label);
  if (!labels.length) return [];
  const names = labels.slice(0, MOST_NAMED).join(say("list_separator"));
  const count = labels.length - MOST_NAMED;
  const summary = html("summary", {}, say(count > 0 ? "more_many" : "more", { names, count }));
  const rows = fields.filter((_, index) => inputs[index].folded).map((field) => field.row);
  return [html("details", {}, summary, html("div", { class: "explainer-fields" }, ...rows))];
}
