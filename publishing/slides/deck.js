// Typeset the mathematics, shrink any slide that is too full, then start reveal.js.

function overflows(body) {
  return body.scrollHeight > body.clientHeight || body.scrollWidth > body.clientWidth;
}

function fit(body) {
  let size = parseFloat(getComputedStyle(body).fontSize);
  while (overflows(body) && size > 10) body.style.fontSize = `${--size}px`;
}

// A line could otherwise break between a formula and the comma after it.
function keepPunctuation(math) {
  const text = math.nextSibling;
  const attached = text?.nodeValue?.match(/^\S+/);
  if (!attached) return;
  text.splitText(attached[0].length);
  math.append(text);
}

async function start() {
  await Promise.all([...document.fonts].map((font) => font.load()));
  for (const box of document.querySelectorAll("blockquote")) {
    box.dataset.kind = box.textContent.trim().split(/\s/)[0];
  }
  for (const math of document.querySelectorAll(".math")) {
    const display = !math.classList.contains("inline");
    math.replaceChildren(MathJax.tex2svg(math.textContent, { display }));
    if (!display) keepPunctuation(math);
  }
  MathJax.startup.document.updateDocument();
  await Promise.all([...document.images].map((image) => image.decode()));
  document.querySelectorAll(".body").forEach(fit);
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0.02,
    controls: false,
    center: false,
    display: "flex",
    hash: true,
    transition: "none",
    scrollActivationWidth: null,
  });
}

window.MathJax = {
  options: { enableMenu: false },
  tex: { packages: { "[-]": ["noundefined"] } },
  startup: { pageReady: start },
};
