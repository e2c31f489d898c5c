// The downloads of report.html, and unfolding it for print.
(() => {
  function save(name, blob) {
    const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(blob) });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  }

  // The page's colours are in its style sheet, so a copy of the element is on white in any theme.
  const svgText = (svg) => new XMLSerializer().serializeToString(svg);

  async function png(svg) {
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(svgText(svg))}`;
    await image.decode();
    // 300 dots an inch, or as many as a phone's canvas holds.
    const zoom = Math.min(300 / 96, Math.sqrt(16e6 / (image.width * image.height)));
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [image.width * zoom, image.height * zoom].map(Math.round);
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return new Promise((done) => canvas.toBlob(done));
  }

  async function content(button) {
    const svg = button.closest("figure")?.querySelector("svg");
    if (!svg) return new Blob([button.dataset.text], { type: "application/octet-stream" });
    return button.dataset.file.endsWith(".png") ? png(svg) : new Blob([svgText(svg)], { type: "image/svg+xml" });
  }

  for (const button of document.querySelectorAll("button[data-file]")) {
    button.parentElement.hidden = false;
    button.addEventListener("click", async () => save(button.dataset.file, await content(button)));
  }

  let folded = [];
  addEventListener("beforeprint", () => {
    folded = Array.from(document.querySelectorAll("details:not([open])"));
    folded.forEach((details) => (details.open = true));
  });
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)));
})();
