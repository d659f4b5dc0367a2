// Runs in the iris post, and posts what it finds to the test. It leaves the page once and comes back.
const problems = [];
addEventListener("error", ({ message }) => problems.push(message));
// This keeps the page out of the back/forward cache, so that the browser has to restore the fields.
addEventListener("unload", () => {});

addEventListener("load", () =>
  setTimeout(() => {
    const panel = document.querySelector('[data-explainer="sigmoid"] .explainer-controls');
    const status = () => panel.querySelector('[role="status"]').textContent;
    if (!sessionStorage.moved) {
      const weight = panel.querySelector("input");
      weight.value = 2;
      weight.dispatchEvent(new Event("input"));
      sessionStorage.moved = status();
      location.href = "turn-back.html";
      return;
    }
    const strokeOf = (line) => getComputedStyle(line).stroke;
    const lines = [...document.querySelectorAll('.figure-image path[style*="stroke:"]')];
    const light = [...new Set(lines.map(strokeOf))];
    document.documentElement.dataset.scheme = "dark";
    const dark = [...new Set(lines.map(strokeOf))];
    const [numerator, denominator] = [...document.querySelector(".formula mfrac").children];
    const findings = {
      problems,
      light,
      dark,
      explainers: document.querySelectorAll(".explainer-controls").length,
      isFractionStacked: numerator.getBoundingClientRect().bottom <= denominator.getBoundingClientRect().top,
      moved: sessionStorage.moved,
      afterBack: status(),
      weightAfterBack: Number(panel.querySelector("input").value),
    };
    fetch("/findings", { method: "POST", body: JSON.stringify(findings) });
  }, 300),
);
