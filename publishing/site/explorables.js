// Fetches an explorable's script when it comes near the screen. Unlike fetch(),
// a script element also works when the site is opened from disk.
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

function load(root) {
  const src = `${document.documentElement.dataset.content_root}_static/explorables/${root.dataset.key}.js`;
  const script = create("script", { src });
  script.onload = script.onerror = () => {
    if (root.classList.contains("ready")) return;
    const message = create("p", { role: "alert", textContent: "The controls of this figure could not be loaded. " });
    const retry = create("button", { textContent: "Try again", onclick: () => (message.remove(), load(root)) });
    message.append(retry);
    root.append(message);
  };
  document.head.append(script);
}

const observer = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    observer.unobserve(target);
    load(target);
  }
}, { rootMargin: "600px" });
document.querySelectorAll(".explorable").forEach((root) => observer.observe(root));
