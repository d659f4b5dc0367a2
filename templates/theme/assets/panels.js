// A grid of panels, such as a pair plot or a heat map: its names stay in view, and a tap shows one panel large.
(() => {
  // The enlarged panel, in the units of its own picture.
  const SIDE = 260;
  const TICK_ROOM = { left: 42, right: 14, top: 8, bottom: 22 };

  function shape(tag, attributes, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  function cropped(svg, x, y, width, height) {
    const copy = svg.cloneNode(true);
    copy.setAttribute("viewBox", [x, y, width, height].join(" "));
    copy.querySelectorAll(".cut").forEach((label) => label.classList.remove("cut"));
    return copy;
  }

  function pinnedCopy(className, style, names) {
    names.replaceChildren(...[...names.children].filter((part) => part.querySelector("text")));
    const pinned = Object.assign(document.createElement("div"), { className });
    pinned.style.cssText = style;
    pinned.append(names);
    return pinned;
  }

  function pinnedNames(svg, { columns, rows }) {
    const [right, top, end] = [columns[0].start, rows[0].start, rows.at(-1).end];
    const { width, height } = svg.viewBox.baseVal;
    return [
      pinnedCopy("pinned-names", `--right:${right};--top:${top}`, cropped(svg, 0, top, right, end - top)),
      pinnedCopy("pinned-columns", "", cropped(svg, 0, end, width, Math.max(height - end, 1))),
    ];
  }

  // A box that scrolls sideways cannot hold a sticky child, so the columns' names are lifted to the screen's edge.
  function liftColumnNames() {
    for (const names of document.querySelectorAll(".figure > .figure-image > .pinned-columns")) {
      const { top, bottom } = names.parentElement.getBoundingClientRect();
      const isCut = bottom > innerHeight && top < innerHeight / 2;
      names.classList.toggle("lifted", isCut);
      if (isCut) names.style.bottom = `${bottom - innerHeight}px`;
    }
  }

  function enlargedPanel(svg, column, row) {
    const [across, down] = [column.end - column.start, row.end - row.start];
    const scale = SIDE / Math.max(across, down);
    const [width, height] = [across * scale, down * scale];
    const { left, right, top, bottom } = row.ticks.length ? TICK_ROOM : { left: 0, right: 0, top: 0, bottom: 0 };
    const tick = (x, y, label, anchor) =>
      shape("text", { x, y, "text-anchor": anchor, "font-size": 12, fill: "var(--fig-muted)" }, label);
    // A column against itself is a histogram, whose height is not the column's value.
    const isHistogram = row.name === column.name && row.ticks.length > 0;
    const xTicks = column.ticks.map(([x, label]) => tick((x - column.start) * scale, height + 16, label, "middle"));
    const yTicks = row.ticks.map(([y, label]) => tick(-5, (y - row.start) * scale + 4, label, "end"));
    const picture = shape(
      "svg",
      { viewBox: [-left, -top, left + width + right, top + height + bottom].join(" "), "aria-hidden": true },
      shape("svg", { width, height }, cropped(svg, column.start, row.start, across, down)),
      ...xTicks,
      ...(isHistogram ? [] : yTicks),
    );
    const name = (band) => Object.assign(document.createElement("p"), { textContent: band.name });
    const panel = Object.assign(document.createElement("div"), { className: "panel" });
    panel.append(...(isHistogram ? [] : [name(row)]), picture, name(column));
    return panel;
  }

  // It serves the figure in the page and its copy in the enlarged view.
  function showTappedPanel(event) {
    const svg = event.target.closest("[data-panels] > svg");
    if (!svg) return;
    const panels = JSON.parse(svg.parentElement.dataset.panels);
    const figure = document.getElementById(svg.parentElement.dataset.figure);
    const box = svg.getBoundingClientRect();
    const scale = svg.viewBox.baseVal.width / box.width;
    const bandAt = (bands, place) => bands.find(({ start, end }) => start <= place && place <= end);
    const column = bandAt(panels.columns, (event.clientX - box.left) * scale);
    const row = bandAt(panels.rows, (event.clientY - box.top) * scale);
    if (!column || !row) return;
    event.preventDefault();
    FigureTools.openViewer(figure, enlargedPanel(svg, column, row));
  }

  for (const image of document.querySelectorAll(".figure-image[data-panels]")) {
    const [figure, panels] = [image.closest("figure"), JSON.parse(image.dataset.panels)];
    image.dataset.figure = figure.id;
    image.classList.add("enlargeable");
    if (figure.matches(".wide")) image.append(...pinnedNames(image.querySelector("svg"), panels));
  }
  addEventListener("scroll", liftColumnNames, { passive: true });
  addEventListener("click", showTappedPanel, { capture: true });
})();
