// Small comforts: the reader's place, the menus, and boxes that scroll sideways.
{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const folds = all("article details");
  const openFolds = () => folds.map((fold) => fold.open);
  const setFolds = (open) => folds.forEach((fold, i) => (fold.open = open[i]));

  // Back returns to the same place, with the same folds open.
  addEventListener("pagehide", () =>
    sessionStorage.setItem(location.href, JSON.stringify({ open: openFolds(), top: scrollY })),
  );
  const left = JSON.parse(sessionStorage.getItem(location.href));
  if (left?.open.length === folds.length && performance.getEntriesByType("navigation")[0].type !== "navigate") {
    setFolds(left.open);
    addEventListener("pageshow", () => scrollTo({ top: left.top, behavior: "instant" }), { once: true });
  }

  // Paper cannot be unfolded.
  addEventListener("beforeprint", () => {
    const before = openFolds();
    all("details.admonition").forEach((fold) => (fold.open = true));
    addEventListener("afterprint", () => setFolds(before), { once: true });
  });

  // Save the notebook, which some hosts would have the browser show as raw JSON.
  document.querySelector(".btn-download-source-button")?.setAttribute("download", "");

  // A menu closes on a choice, and shows the current page however far down it is.
  function showCurrentPage() {
    const [menu, current] = [".bd-sidebar-primary", ".bd-links a.current"].map((s) => document.querySelector(s));
    const { top, bottom } = current?.getBoundingClientRect() ?? {};
    if (top < 0 || bottom > innerHeight) menu.scrollTop += top - innerHeight / 2;
  }
  addEventListener("load", showCurrentPage);
  for (const menu of all("dialog[id$=sidebar-modal]")) {
    menu.addEventListener("click", ({ target }) => target.closest("a") && menu.close());
    menu.addEventListener("focusin", showCurrentPage);
  }

  // Let the keyboard reach, and so scroll, whatever is too wide for its box.
  const scrollers = new ResizeObserver((entries) => {
    const wide = entries.map(({ target }) => target.scrollWidth > target.clientWidth + 1);
    entries.forEach(({ target }, i) => (target.tabIndex = wide[i] ? 0 : -1));
  });
  document.fonts.ready.then(() =>
    all("pre, .text_html, .pst-scrollable-table-container, .formula, span.wide").forEach((box) => scrollers.observe(box)),
  );
}
