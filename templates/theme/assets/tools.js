// Copy buttons on code; enlarging and saving on figures. Their markup and words come from post.html.
const FigureTools = (() => {
  const SAVED_WIDTH = 2000;
  const SAVED_HEIGHT = 8000;
  const LEGIBLE_PIXELS_PER_POINT = 1.5;
  const ZOOM_STEP = 1.4;
  const STAGE_PADDING = 32;
  const SCROLL_KEYS = /^(Arrow|Page|Home|End)/;
  // In points, like the figure.
  const CAPTION = { size: 9, leading: 13, margin: 10, minWidth: 330 };
  const PAINT = [
    "color", "display", "visibility", "opacity", "fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity",
    "stroke-dasharray", "stroke-linecap", "stroke-linejoin", "paint-order", "stop-color", "font-family", "font-size",
    "font-style", "font-weight", "text-anchor", "dominant-baseline",
  ];

  const parts = document.getElementById("kaiki-tools").content;
  const make = (selector) => document.importNode(parts.querySelector(selector), true);

  function addCopyButton(block) {
    const button = block.appendChild(make(".copy"));
    const code = block.querySelector("pre");
    const label = button.textContent;
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(code.textContent.replace(/\n$/, ""));
        button.textContent = button.dataset.copied;
      } catch {
        // Plain http has no clipboard.
        getSelection().selectAllChildren(code);
        button.textContent = button.dataset.selected;
      }
      setTimeout(() => (button.textContent = label), 2000);
    });
  }

  // The caption and the hint as plain text.
  function captionOf(figure) {
    const caption = figure.querySelector("figcaption").cloneNode(true);
    caption.querySelectorAll(".item-number, .figure-tools, .definition, annotation").forEach((part) => part.remove());
    const hint = caption.querySelector(".hint");
    hint?.remove();
    return { caption: caption.textContent.trim(), hint: hint?.textContent.trim() ?? "" };
  }

  // Enlarging

  // Shows `content` over the whole window. Without `zoom` there are no zoom buttons.
  function openViewer(figure, content, zoom) {
    const viewer = document.body.appendChild(make(".viewer"));
    const stage = viewer.querySelector(".viewer-stage");
    const { caption } = captionOf(figure);
    viewer.querySelector("p").textContent = caption;
    for (const part of [viewer, stage]) part.setAttribute("aria-label", caption);
    for (const [selector, step] of [[".zoom-in", ZOOM_STEP], [".zoom-out", 1 / ZOOM_STEP]]) {
      const button = viewer.querySelector(selector);
      if (zoom) button.addEventListener("click", () => zoom(step));
      else button.remove();
    }
    stage.append(content);
    viewer.addEventListener("keydown", ({ key }) => SCROLL_KEYS.test(key) && stage.focus());
    viewer.addEventListener("close", () => {
      viewer.remove();
      document.documentElement.classList.toggle("viewing", Boolean(document.querySelector(".viewer")));
    });
    closeOnBack(viewer);
    document.documentElement.classList.add("viewing");
    viewer.showModal();
    stage.focus();
    return stage;
  }

  // An open viewer has a history entry of its own. The time tells it from the entries before it.
  function closeOnBack(viewer) {
    const opened = Date.now();
    const isInHistory = () => history.state?.viewerOpened >= opened;
    const closeIfLeft = () => isInHistory() || viewer.close();
    try {
      history.pushState({ viewerOpened: opened }, "");
    } catch {
      return; // A notebook's sandboxed frame may have no history.
    }
    addEventListener("popstate", closeIfLeft);
    viewer.addEventListener("close", () => {
      removeEventListener("popstate", closeIfLeft);
      if (isInHistory()) history.back();
    });
  }

  function enlarge(figure) {
    const image = figure.querySelector(".figure-image").cloneNode(true);
    image.className = "figure-image";
    image.removeAttribute("tabindex");
    const stage = openViewer(figure, image, zoom);
    const drawn = image.querySelector("svg").viewBox.baseVal;
    const room = [stage.clientWidth - STAGE_PADDING, stage.clientHeight - STAGE_PADDING];
    const fitting = Math.min(room[0] / drawn.width, room[1] / drawn.height);
    let scale;

    function setScale(pixelsPerPoint) {
      scale = Math.min(Math.max(pixelsPerPoint, fitting), Math.max(fitting, 6));
      image.style.width = `${drawn.width * scale}px`;
      image.style.setProperty("--point", `${scale}px`);
    }

    function zoom(step) {
      const [before, x, y] = [scale, stage.clientWidth / 2, stage.clientHeight / 2];
      const middle = [stage.scrollLeft + x, stage.scrollTop + y];
      setScale(scale * step);
      stage.scrollTo((middle[0] * scale) / before - x, (middle[1] * scale) / before - y);
    }

    setScale(LEGIBLE_PIXELS_PER_POINT);
  }

  // Saving

  // An image cannot see the page's stylesheets, so the copy carries its styles, resolved in the light colours.
  function standalone(svg) {
    const copy = svg.cloneNode(true);
    const { dataset } = document.documentElement;
    const scheme = dataset.scheme;
    dataset.scheme = "light";
    const copies = [copy, ...copy.querySelectorAll("*")];
    [svg, ...svg.querySelectorAll("*")].forEach((element, index) => {
      if (element.closest("defs")) return;
      element.classList.remove("cut");
      const style = getComputedStyle(element);
      for (const name of PAINT) copies[index].style.setProperty(name, style.getPropertyValue(name));
    });
    dataset.scheme = scheme;
    return copy;
  }

  async function toImage(svg, width, height) {
    const copy = standalone(svg);
    copy.setAttribute("width", width);
    copy.setAttribute("height", height);
    // A data URL, unlike a file or a blob, leaves the canvas readable under file://.
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
    await image.decode();
    return image;
  }

  // A line may break after a word, or after a Japanese character together with the marks that cling to it.
  function wrap(text, fits) {
    const words = text.match(/[（「]*(?:[^\s\u2e80-\uffef]+|.)[、。）」ー]*\s*/gu) ?? [];
    const lines = [];
    for (const piece of words.flatMap((word) => (fits(word) ? word : [...word]))) {
      if (lines.length && fits(lines.at(-1) + piece.trimEnd())) lines[lines.length - 1] += piece;
      else lines.push(piece);
    }
    return lines;
  }

  // The picture has the caption and the hint under it, so that it can be understood on a slide.
  async function save(figure) {
    const svg = figure.querySelector(".figure-image > svg");
    const drawn = svg.viewBox.baseVal;
    const scale = Math.min(Math.max(SAVED_WIDTH / drawn.width, 3), SAVED_HEIGHT / Math.max(drawn.width, drawn.height));
    const [width, height] = [Math.round(drawn.width * scale), Math.round(drawn.height * scale)];
    const image = await toImage(svg, width, height);

    // The caption grows with a wide figure, which is shown smaller.
    const unit = scale * Math.sqrt(Math.max(drawn.width / CAPTION.minWidth, 1));
    const [margin, leading] = [CAPTION.margin * unit, CAPTION.leading * unit];
    const font = `${CAPTION.size * unit}px ${getComputedStyle(figure).fontFamily}`;
    const canvas = document.createElement("canvas");
    const context = canvas.getContext("2d");
    context.font = font;
    const fits = (line) => context.measureText(line).width <= width;
    const { caption, hint } = captionOf(figure);
    // An explainer says in `data-state` what its controls are set to.
    const captionLines = [caption, ...(figure.dataset.state ?? "").split("\n")].flatMap((text) => wrap(text, fits));
    const lines = [...captionLines, ...wrap(hint, fits)];

    canvas.width = width + 2 * margin;
    canvas.height = height + 2.5 * margin + lines.length * leading;
    context.fillStyle = "white";
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(image, Math.round(margin), Math.round(margin));
    context.font = font;
    lines.forEach((line, index) => {
      context.fillStyle = index < captionLines.length ? "#1f2933" : "#5a6573";
      context.fillText(line, margin, height + 1.5 * margin + (index + 0.8) * leading);
    });

    const link = document.createElement("a");
    link.download = `${figure.id}-${document.documentElement.lang}.png`;
    link.href = canvas.toDataURL();
    link.click();
  }

  function addFigureTools(figure) {
    const tools = figure.querySelector("figcaption").appendChild(make(".figure-tools"));
    tools.querySelector(".save").addEventListener("click", () => save(figure));
    tools.querySelector(".enlarge").addEventListener("click", () => enlarge(figure));
    // A click on an explainer belongs to the explainer, and one on a panel to panels.js.
    if (figure.matches(".wide:not([data-explainer])")) {
      const image = figure.querySelector(".figure-image");
      image.classList.add("enlargeable");
      image.addEventListener("click", (event) => event.defaultPrevented || enlarge(figure));
    }
  }

  document.querySelectorAll(".code").forEach(addCopyButton);
  document.querySelectorAll("figure.figure").forEach(addFigureTools);
  return { openViewer };
})();
