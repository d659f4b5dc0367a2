// The reader's colour scheme and language. This runs before the first paint, so a dark page never flashes white.
(() => {
  const root = document.documentElement;
  const systemDark = matchMedia("(prefers-color-scheme: dark)");

  // Storage throws where the reader has blocked it. The choice then lasts for this page.
  function recall(name) {
    try {
      return localStorage.getItem(`kaiki-${name}`);
    } catch {
      return null;
    }
  }

  function remember(name, value) {
    try {
      localStorage.setItem(`kaiki-${name}`, value);
    } catch {}
  }

  const isDark = () => (root.dataset.scheme ? root.dataset.scheme === "dark" : systemDark.matches);
  const showScheme = () => document.querySelector(".scheme")?.setAttribute("aria-pressed", isDark());

  function toggleScheme() {
    const dark = !isDark();
    // Choosing what the system shows anyway goes back to following the system.
    root.dataset.scheme = dark === systemDark.matches ? "" : dark ? "dark" : "light";
    remember("scheme", root.dataset.scheme);
    showScheme();
  }

  function restoreScheme() {
    root.dataset.scheme = recall("scheme") ?? root.dataset.scheme ?? "";
    showScheme();
  }

  window.kaikiLanguage = (offered) => {
    const wanted = [recall("language"), ...navigator.languages.map((tag) => tag.split("-")[0]), "en"];
    return wanted.find((language) => offered.includes(language)) ?? offered[0];
  };

  root.classList.add("scripted");
  restoreScheme();
  // The choice may change in another tab, or while this page waits in the cache for Back.
  addEventListener("storage", restoreScheme);
  addEventListener("pageshow", restoreScheme);
  systemDark.addEventListener("change", showScheme);
  addEventListener("DOMContentLoaded", showScheme);
  addEventListener("click", ({ target }) => {
    if (target.matches(".scheme")) toggleScheme();
    if (target.matches(".language")) remember("language", target.hreflang);
  });
})();
