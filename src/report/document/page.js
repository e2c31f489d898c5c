// The downloads of report.html, the sign that a table scrolls, and unfolding the page for print.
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
    return withResolution(await new Promise((done) => canvas.toBlob(done)), 96 * zoom);
  }

  // A canvas writes no physical size, so a document would take its picture for three times as large.
  function withResolution(blob, dotsPerInch) {
    const HEADER_END = 33;
    const chunk = new Uint8Array(21);
    const fields = new DataView(chunk.buffer);
    fields.setUint32(0, 9);
    chunk.set(new TextEncoder().encode("pHYs"), 4);
    for (const at of [8, 12]) fields.setUint32(at, Math.round(dotsPerInch / 0.0254));
    chunk[16] = 1; // The unit is the metre.
    let crc = ~0;
    for (const byte of chunk.subarray(4, 17)) {
      crc ^= byte;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    fields.setInt32(17, ~crc);
    return new Blob([blob.slice(0, HEADER_END), chunk, blob.slice(HEADER_END)], { type: "image/png" });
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

  // A phone shows no scroll bar, so nothing else would tell of the columns that are out of view.
  for (const frame of document.querySelectorAll(".scroll")) {
    const sign = frame.previousElementSibling;
    const update = () => {
      const edge = frame.getBoundingClientRect().left + frame.clientWidth - frame.scrollLeft + 1;
      const cut = Array.from(frame.querySelectorAll("th")).filter((th) => th.getBoundingClientRect().right > edge);
      sign.hidden = cut.length === 0;
      sign.textContent = `Scroll sideways for ${cut.length} more ${cut.length === 1 ? "column" : "columns"} →`;
    };
    new ResizeObserver(update).observe(frame);
    update();
  }

  let folded = [];
  addEventListener("beforeprint", () => {
    folded = Array.from(document.querySelectorAll("details:not([open])"));
    folded.forEach((details) => (details.open = true));
  });
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)));
})();
