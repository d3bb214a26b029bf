// Opens a still figure over the page, large enough to read its smallest words.
{
  const ENLARGEMENT = 1.3; // of the width that the figure was drawn for
  const dialog = Object.assign(document.createElement("dialog"), { id: "zoom", ariaLabel: "Enlarged figure" });
  const article = document.querySelector("article");
  article.append(dialog);
  dialog.addEventListener("click", () => dialog.close());

  article.addEventListener("click", (event) => {
    const picture = event.target.closest("a.image-reference")?.querySelector("img");
    if (!picture || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const large = Object.assign(picture.cloneNode(), { loading: "eager" });
    large.style.width = `${ENLARGEMENT * (parseFloat(picture.style.width.match(/.*px/)) || picture.naturalWidth || picture.width)}px`;
    dialog.innerHTML = '<button type="button">Close</button><div tabindex="0"></div>';
    const view = dialog.lastChild;
    view.classList.toggle("cell_output", Boolean(picture.closest(".cell_output")));
    view.append(large);
    dialog.showModal();
    // Start on the part that was tapped.
    const { left, width } = picture.getBoundingClientRect();
    view.scrollLeft = ((event.clientX - left) / width) * large.offsetWidth - view.clientWidth / 2;
  });
}
