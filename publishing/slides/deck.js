// Shrink any slide that is too full, then start reveal.js.

function fit(body) {
  const overflows = () => body.scrollHeight > body.clientHeight || body.scrollWidth > body.clientWidth;
  body.style.fontSize = "";
  let size = parseFloat(getComputedStyle(body).fontSize);
  while (overflows() && size > 10) body.style.fontSize = `${--size}px`;
}

// A click moves on, unless it began on something with a use of its own or selected words.
function advanceOnClick() {
  let free;
  addEventListener("pointerdown", ({ target }) => {
    free = !target.closest(".explorable, a, summary, button") && !Reveal.isOverview() && !Reveal.isPaused();
  });
  addEventListener("click", () => {
    if (free && getSelection().isCollapsed) Reveal.next();
    free = false;
  });
}

// A control keeps the arrow keys only if the keyboard reached it; a clicker's keys always page.
function shareKeys(explorable) {
  let pointed;
  const release = ({ target }) => pointed && target.blur();
  explorable.dataset.preventSwipe = "";
  explorable.addEventListener("pointerdown", () => (pointed = true));
  explorable.addEventListener("change", release);
  explorable.addEventListener("click", (event) => event.target.matches("input") && release(event));
  explorable.addEventListener("keydown", (event) => {
    pointed = false;
    if (event.key.startsWith("Page")) event.target.blur();
    else event.stopPropagation();
  });
}

addEventListener("load", async () => {
  await Promise.all([...document.fonts].map((font) => font.load()));
  for (const box of document.querySelectorAll("blockquote")) {
    box.dataset.kind = box.textContent.trim().split(/\s/)[0];
  }
  for (const body of document.querySelectorAll(".body")) {
    fit(body);
    body.addEventListener("toggle", () => fit(body), { capture: true });
  }
  document.querySelectorAll(".explorable").forEach(shareKeys);
  advanceOnClick();
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0.02,
    controlsLayout: "edges",
    controlsTutorial: false,
    center: false,
    display: "flex",
    hash: true,
    transition: "none",
    scrollActivationWidth: null,
  });
});
