// Shows what a reference names beside it, when it is pointed at, focused or tapped.
{
  const REFERENCE = 'a:is(.reference.internal, .footnote-reference)[href*="#"]:not([href*="_modules/"])';
  const site = new URL(document.documentElement.dataset.content_root, location);
  const article = document.querySelector("article");
  const box = Object.assign(document.createElement("aside"), { id: "preview", popover: "auto" });
  box.ariaLabel = "Preview";
  article.append(box);

  const pages = new Map();
  let wanted, timer, touched;

  window.receivePreviews = (previews) => (document.currentScript.previews = previews);

  function previewsOn({ pathname }) {
    const src = new URL(`_previews/${pathname.slice(site.pathname.length).replace(/html$/, "js")}`, site);
    if (!pages.has(pathname)) {
      const script = Object.assign(document.createElement("script"), { src });
      const loading = new Promise((resolve) => {
        script.onload = () => resolve(script.previews);
        script.onerror = () => (pages.delete(pathname), resolve({}));
      });
      pages.set(pathname, loading);
      document.head.append(script);
    }
    return pages.get(pathname);
  }

  function fill(link, html) {
    const template = document.createElement("template");
    template.innerHTML = `<div tabindex="0">${html}</div><a class="go" href="${link.hash}">Go there</a>`;
    for (const name of ["href", "src"]) {
      for (const part of template.content.querySelectorAll(`[${name}]`)) {
        part.setAttribute(name, new URL(part.getAttribute(name), link.href));
      }
    }
    box.replaceChildren(template.content);
  }

  /** Below the link or above it, whichever has more room, and never over it. */
  function place(link) {
    const { top, bottom, left } = link.getBoundingClientRect();
    const below = innerHeight - bottom > top;
    box.style.maxHeight = `${(below ? innerHeight - bottom : top) - 16}px`;
    const rightmost = document.documentElement.clientWidth - box.offsetWidth - 8;
    box.style.left = `${scrollX + Math.max(8, Math.min(left - 40, rightmost))}px`;
    box.style.top = `${scrollY + (below ? bottom + 6 : top - 6 - box.offsetHeight)}px`;
  }

  /** Resolves to whether the link has a preview. */
  async function show(link) {
    wanted = link;
    const html = (await previewsOn(link))[decodeURIComponent(link.hash.slice(1))];
    if (html && wanted === link) {
      link.removeAttribute("title"); // whose tooltip would cover it
      fill(link, html);
      box.showPopover({ source: link }); // which puts it next in the order of Tab
      place(link);
    }
    return Boolean(html);
  }

  function hide() {
    wanted = null;
    box.hidePopover();
  }

  const referenceAt = ({ target }) => !box.contains(target) && target.closest(REFERENCE);

  document.addEventListener("pointerover", (event) => {
    if (event.pointerType === "touch") return;
    clearTimeout(timer);
    const link = article.contains(event.target) && referenceAt(event);
    if (link) timer = setTimeout(show, 150, link);
    else if (!box.contains(event.target) && !wanted?.matches(":focus-visible")) timer = setTimeout(hide, 250);
  });
  document.addEventListener("focusin", (event) => {
    if (box.contains(event.target) || event.target === wanted) return;
    hide();
    if (article.contains(event.target) && event.target.matches(":focus-visible") && referenceAt(event)) show(event.target);
  });
  article.addEventListener("pointerdown", (event) => (touched = event.pointerType === "touch"));
  article.addEventListener("click", async (event) => {
    const link = referenceAt(event);
    if (link && touched && event.detail) {
      event.preventDefault();
      if (!(await show(link))) location.assign(link.href);
    } else if (event.target.closest("a")) {
      clearTimeout(timer);
      hide();
    }
  });
}
