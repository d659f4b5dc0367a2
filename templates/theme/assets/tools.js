// Copy buttons on code; enlarging and saving on figures. Their markup and words come from post.html.
(() => {
  const SAVED_WIDTH = 2000;
  const SAVED_HEIGHT = 8000;
  const LEGIBLE_PIXELS_PER_POINT = 1.5;
  const ZOOM_STEP = 1.4;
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

  function enlarge(figure) {
    const viewer = document.body.appendChild(make(".viewer"));
    const stage = viewer.querySelector(".viewer-stage");
    const image = stage.appendChild(figure.querySelector(".figure-image").cloneNode(true));
    const caption = figure.querySelector("figcaption").cloneNode(true);
    caption.querySelectorAll(".hint, .figure-tools").forEach((part) => part.remove());
    viewer.ariaLabel = stage.ariaLabel = viewer.querySelector("p").textContent = caption.textContent.trim();
    image.classList.remove("enlargeable");
    viewer.addEventListener("close", () => viewer.remove());
    viewer.showModal();

    const drawn = image.querySelector("svg").viewBox.baseVal;
    const fitting = Math.min(stage.clientWidth - 32, ((stage.clientHeight - 32) * drawn.width) / drawn.height);
    let width = Math.max(fitting, drawn.width * LEGIBLE_PIXELS_PER_POINT);
    image.style.width = `${width}px`;

    function zoom(step) {
      const factor = Math.min(Math.max(width * step, fitting), Math.max(fitting, drawn.width * 6)) / width;
      const [x, y] = [stage.clientWidth / 2, stage.clientHeight / 2];
      const [left, top] = [(stage.scrollLeft + x) * factor - x, (stage.scrollTop + y) * factor - y];
      width *= factor;
      image.style.width = `${width}px`;
      stage.scrollTo(left, top);
    }
    viewer.querySelector(".zoom-in").addEventListener("click", () => zoom(ZOOM_STEP));
    viewer.querySelector(".zoom-out").addEventListener("click", () => zoom(1 / ZOOM_STEP));
  }

  // An image cannot see the page's stylesheets, so the copy carries its styles, resolved in the light colours.
  function standalone(svg) {
    const copy = svg.cloneNode(true);
    svg.style.colorScheme = "light";
    const copies = [copy, ...copy.querySelectorAll("*")];
    [svg, ...svg.querySelectorAll("*")].forEach((element, index) => {
      if (element.closest("defs")) return;
      const style = getComputedStyle(element);
      for (const name of PAINT) copies[index].style.setProperty(name, style.getPropertyValue(name));
    });
    svg.style.colorScheme = "";
    return copy;
  }

  async function save(figure) {
    const svg = figure.querySelector(".figure-image svg");
    const drawn = svg.viewBox.baseVal;
    const scale = Math.min(Math.max(SAVED_WIDTH / drawn.width, 3), SAVED_HEIGHT / Math.max(drawn.width, drawn.height));
    const canvas = document.createElement("canvas");
    const copy = standalone(svg);
    copy.setAttribute("width", (canvas.width = Math.round(drawn.width * scale)));
    copy.setAttribute("height", (canvas.height = Math.round(drawn.height * scale)));

    // A data URL, unlike a file or a blob, leaves the canvas readable under file://.
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
    await image.decode();
    const context = canvas.getContext("2d");
    context.fillStyle = "white";
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(image, 0, 0);

    const link = document.createElement("a");
    link.download = `${figure.id}-${document.documentElement.lang}.png`;
    link.href = canvas.toDataURL();
    link.click();
  }

  function addFigureTools(figure) {
    const tools = figure.querySelector("figcaption").appendChild(make(".figure-tools"));
    tools.querySelector(".save").addEventListener("click", () => save(figure));
    tools.querySelector(".enlarge").addEventListener("click", () => enlarge(figure));
    // A click on an explainer belongs to the explainer.
    if (figure.matches(".wide:not([data-explainer])")) {
      const image = figure.querySelector(".figure-image");
      image.classList.add("enlargeable");
      image.addEventListener("click", () => enlarge(figure));
    }
  }

  document.querySelectorAll(".code").forEach(addCopyButton);
  document.querySelectorAll("figure.figure").forEach(addFigureTools);
})();
