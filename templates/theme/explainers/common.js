// What the explainers share: elements, numbers as text, controls and a small SVG chart.
// Words and values reach the page as text nodes only, never as markup.
const Explainers = (() => {
  const WIDTH = 330;
  const LANGUAGE = document.documentElement.lang || "en";
  const colour = (name) => `var(--fig-${name})`;
  const [INK, MUTED, GRID, PAPER, CAUTION] = ["ink", "muted", "grid", "paper", "caution"].map(colour);
  const series = (index) => colour(`c${index}`);

  function build(element, attributes = {}, ...children) {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }
  const html = (tag, ...rest) => build(document.createElement(tag), ...rest);
  const shape = (tag, ...rest) => build(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

  // Calls `start` for each figure of this kind. It returns the controls, and shows its drawings through `view`.
  function define(kind, start) {
    for (const figure of document.querySelectorAll(`figure[data-explainer="${kind}"]`)) {
      const data = JSON.parse(figure.querySelector('script[type="application/json"]').textContent);
      const image = figure.querySelector(".figure-image");
      const say = (key, values) => data.words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
      function view(height, parts, alt = image.getAttribute("aria-label")) {
        const root = { viewBox: `0 0 ${WIDTH} ${height}`, "font-size": 10, fill: INK, "stroke-linejoin": "round" };
        image.replaceChildren(shape("svg", root, ...parts));
        image.setAttribute("aria-label", alt);
      }
      const controls = html("div", { class: "explainer-controls" }, ...start({ data, say, view, id: figure.id }));
      const fields = [...controls.querySelectorAll("input, select")];
      followRestoration(fields);
      image.after(controls);
    }
  }

  // After Back, a browser puts the reader's values into the fields again, but sends no event to say so.
  function followRestoration(fields) {
    const stateOf = (field) => `${field.checked} ${field.value}`;
    const initial = fields.map(stateOf);
    function announce() {
      const restored = fields.filter((field, index) => stateOf(field) !== initial[index]);
      for (const field of restored) field.dispatchEvent(new Event("input", { bubbles: true }));
    }
    addEventListener("pageshow", () => setTimeout(announce), { once: true });
  }

  // Numbers

  const sigmoid = (z) => 1 / (1 + Math.exp(-z));
  const spread = (low, high, count) => Array.from({ length: count }, (_, i) => low + ((high - low) * i) / (count - 1));
  // Four digits take no comma, so that a year looks like a year. What rounds to zero takes no sign.
  function format(value, options) {
    const digits = Math.abs(value).toLocaleString(LANGUAGE, { useGrouping: Math.abs(value) >= 1e4, ...options });
    return value < 0 && /[1-9]/.test(digits) ? `−${digits}` : digits;
  }
  const fixed = (value, places) => format(value, { minimumFractionDigits: places, maximumFractionDigits: places });
  const percent = (share, places = 1) => (Number.isNaN(share) ? "–" : `${fixed(100 * share, places)}%`);
  function significant(value, digits = 12) {
    const size = Math.abs(value);
    if (size && (size < 1e-4 || size >= 1e15)) return format(value, { notation: "scientific" });
    return format(value, { maximumSignificantDigits: Math.max(digits, Math.ceil(Math.log10(size))) });
  }

  // Controls

  function slider(label, attributes, changed) {
    const input = html("input", { type: "range", "aria-label": label, ...attributes });
    const shown = html("span", { class: "explainer-value", "aria-hidden": true });
    input.addEventListener("input", changed);
    return {
      input,
      shown,
      row: html("div", { class: "explainer-field" }, html("span", { "aria-hidden": true }, label), shown, input),
      show(text) {
        shown.textContent = text;
        input.setAttribute("aria-valuetext", text);
      },
    };
  }

  function button(label, pressed) {
    const element = html("button", { type: "button" }, label);
    element.addEventListener("click", pressed);
    return element;
  }

  const status = () => html("p", { class: "explainer-status", role: "status" });

  // Drawing

  const textWidth = (text) => [...text].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 10 : 5.6), 0);
  function shorten(text, room) {
    const letters = [...text];
    for (let kept = Math.min(letters.length - 1, 80); kept > 0 && textWidth(text) > room; kept--) {
      const tail = Math.floor(kept / 3);
      text = [...letters.slice(0, kept - tail), "…", ...letters.slice(letters.length - tail)].join("");
    }
    return text;
  }

  const text = (x, y, words, anchor = "start", attributes = {}) =>
    shape("text", { x, y, "text-anchor": anchor, ...attributes }, words);
  const stroke = (points, attributes) =>
    shape("polyline", { points: points.join(" "), fill: "none", stroke: INK, "stroke-width": 2, ...attributes });
  const GUIDE = { stroke: MUTED, "stroke-width": 1, "stroke-dasharray": "2 2" };
  const HALO = { stroke: PAPER, "stroke-width": 3, "paint-order": "stroke" };

  // Each class has a shape as well as a colour: circle, triangle, square, diamond, inverted triangle, pentagon.
  function marker(index, x, y, radius, attributes = {}) {
    const style = { fill: series(index), ...attributes };
    if (index === 0) return shape("circle", { cx: x, cy: y, r: radius, ...style });
    const [corners, turn] = [[3, 0], [4, 0.5], [4, 0], [3, 0.5], [5, 0]][index - 1];
    const angles = Array.from({ length: corners }, (_, i) => (2 * Math.PI * (i + turn)) / corners);
    const points = angles.map((angle) => [x + 1.3 * radius * Math.sin(angle), y - 1.3 * radius * Math.cos(angle)]);
    return shape("polygon", { points: points.join(" "), ...style });
  }

  // Entries are [name, (x, y) => sample]. They flow over as many lines as they need.
  function legend(entries) {
    let [x, y] = [2, 7];
    const parts = entries.flatMap(([name, sample]) => {
      const short = shorten(name, 150);
      const width = 22 + 0.9 * textWidth(short);
      if (x + width > WIDTH) [x, y] = [2, y + 14];
      const entry = [sample(x + 9, y), text(x + 22, y + 3, short, "start", { "font-size": 9 })];
      x += width + 8;
      return entry;
    });
    return { parts, height: entries.length ? y + 11 : 0 };
  }
  const lineSample = (attributes) => (x, y) => stroke([[x - 9, y], [x + 9, y]], attributes);

  function roundTicks([low, high], most, logged) {
    if (logged && high > 10 * low) {
      const [first, last] = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
      const powers = spread(first, last, last - first + 1).map((power) => 10 ** power);
      const ticks = powers.flatMap((power) => (high > 300 * low ? power : [power, 2 * power, 5 * power]));
      const inside = ticks.filter((tick) => tick >= low && tick <= high);
      return inside.filter((_, index) => index % Math.ceil(inside.length / (most + 2)) === 0);
    }
    const power = 10 ** Math.floor(Math.log10((high - low) / most));
    const step = power * [1, 2, 5, 10].find((size) => size * power * 1.001 >= (high - low) / most);
    return spread(0, most, most + 1).map((i) => (Math.ceil(low / step) + i) * step).filter((tick) => tick <= high);
  }

  function tickLabel(value, range) {
    const compact = Math.abs(value) >= 1e4 && range[1] - range[0] >= 5e4 && Math.abs(value) < 1e15;
    return compact ? format(value, { notation: "compact", maximumSignificantDigits: 10 }) : significant(value);
  }

  // An axis is { range, label, ticks? or most?, format?, logged? }. The box holds the labels as well as the plot.
  function chart({ left = 0, top = 0, right = WIDTH, bottom }, xAxis, yAxis) {
    const [xTicks, yTicks] = [xAxis, yAxis].map(({ range, ticks, logged, most = 6, format = tickLabel }) =>
      (ticks ?? roundTicks(range, most, logged)).map((tick) => [tick, format(tick, range)]),
    );
    const inset = 8 + Math.max(0, ...yTicks.map(([, label]) => textWidth(label)));
    const box = { left: left + inset, top: top + 19, right: right - 10, bottom: bottom - 31 };
    function scale({ range, logged }, from, to) {
      const warp = logged ? Math.log : Number;
      const [low, high] = range.map(warp);
      return (value) => Math.round(100 * (from + ((warp(value) - low) / (high - low)) * (to - from))) / 100;
    }
    const [x, y] = [scale(xAxis, box.left, box.right), scale(yAxis, box.bottom, box.top)];
    const place = (points) => points.map((point) => [x(point[0]), y(point[1])]);
    const rule = (points, shade) => stroke(points, { stroke: shade, "stroke-width": 0.6 });
    const [width, height] = [box.right - box.left, box.bottom - box.top];
    const small = { fill: MUTED, "font-size": 9 };
    const centred = (at, label) => Math.max(textWidth(label) / 2, Math.min(at, WIDTH - 0.45 * textWidth(label)));
    return {
      box,
      x,
      y,
      axes: () => [
        text(left + 1, top + 10, shorten(yAxis.label, right - left - 2)),
        text(box.left + width / 2, bottom - 4, shorten(xAxis.label, width + 10), "middle"),
        ...yTicks.flatMap(([tick, label]) => [
          rule([[box.left, y(tick)], [box.right, y(tick)]], GRID),
          text(box.left - 5, y(tick) + 3, label, "end", small),
        ]),
        ...xTicks.flatMap(([tick, label]) => [
          rule([[x(tick), box.bottom], [x(tick), box.bottom + 3]], MUTED),
          text(centred(x(tick), label), box.bottom + 13, label, "middle", small),
        ]),
        rule([[box.left, box.bottom], [box.right, box.bottom]], MUTED),
      ],
      line: (points, attributes) => stroke(place(points), attributes),
      area: (points, fill, opacity) => shape("polygon", { points: place(points).join(" "), fill, opacity }),
      dot: (point, fill = INK) =>
        shape("circle", { cx: x(point[0]), cy: y(point[1]), r: 4.5, fill, stroke: PAPER, "stroke-width": 1.5 }),
      // A nested svg clips without an id, which a copy of the figure would repeat.
      clipped: (...parts) =>
        shape("svg", { x: box.left, y: box.top, width, height, viewBox: [box.left, box.top, width, height] }, ...parts),
    };
  }

  return {
    LANGUAGE, define, html, slider, button, status,
    sigmoid, spread, fixed, percent, significant,
    chart, text, textWidth, shorten, marker, legend, lineSample, series, INK, MUTED, PAPER, CAUTION, GUIDE, HALO,
  };
})();
