// Runs in a page that holds a report in a frame. Records its layout on the screen, what each download button
// saves, and its layout on paper.
const frame = document.querySelector("iframe");
const all = (selector, within = frame.contentDocument) => Array.from(within.querySelectorAll(selector));
const shown = (selector, within) => all(selector, within).filter((element) => element.checkVisibility());
const style = (element) => frame.contentWindow.getComputedStyle(element);
const box = (element) => element.getBoundingClientRect();

function luminance(colour) {
  const linear = (channel) => (channel <= 10 ? channel / 3295 : ((channel + 14) / 269) ** 2.4);
  const [red, green, blue] = colour.match(/[\d.]+/g).map(Number).map(linear);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function contrast(element, property) {
  let behind = element;
  while (style(behind).backgroundColor === "rgba(0, 0, 0, 0)") behind = behind.parentElement;
  const both = [style(element)[property], style(behind).backgroundColor].map((colour) => luminance(colour) + 0.05);
  return Math.max(...both) / Math.min(...both);
}

function layout() {
  const page = frame.contentDocument.documentElement;
  const isCut = (cell) => box(cell).right > box(cell.closest(".scroll")).right + 1;
  const texts = shown("#findings figure text");
  const table = (element) => ({
    id: element.id,
    top: box(element).top,
    rows: element.tBodies[0].rows.length,
    cut: shown("td", element).filter(isCut).map((cell) => element.rows[0].cells[cell.cellIndex].textContent),
  });
  return {
    answer: box(all("#answer")[0]).top,
    chart: box(shown("#findings figure svg")[0]).top,
    chartText: Math.min(...texts.map((text) => parseFloat(style(text).fontSize) * text.closest("svg").getScreenCTM().a)),
    overflows: page.scrollWidth > page.clientWidth,
    tables: shown("table").map(table),
    buttons: shown("button[data-file]").length,
    paper: luminance(style(all("body")[0]).backgroundColor),
    contrast: Math.min(
      ...texts.map((text) => contrast(text, "fill")),
      ...shown("#answer, td, .note, .warning").map((element) => contrast(element, "color")),
    ),
    best: all("#table-results tr.best").map((row) => row.cells[0].textContent),
    failed: shown("#findings tr.failed").map((row) => row.cells[0].textContent),
  };
}

async function download(button) {
  const blob = await new Promise((done) => {
    const create = URL.createObjectURL;
    let made;
    frame.contentWindow.URL.createObjectURL = (blob) => create((made = blob));
    frame.contentWindow.HTMLAnchorElement.prototype.click = function () {
      done(Object.assign(made, { file: this.download }));
    };
    button.click();
  });
  if (blob.type !== "image/png") return [blob.file, await blob.text()];
  const picture = await createImageBitmap(blob);
  const canvas = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
  canvas.drawImage(picture, 0, 0);
  const reds = canvas.getImageData(0, 0, picture.width, picture.height).data.filter((_, at) => at % 4 === 0);
  return [blob.file, { width: picture.width, corner: reds[0], dark: reds.filter((red) => red < 100).length }];
}

// Chromium lays out a printed page only inside its PDF, so the frame becomes A4 and takes the rules for print.
function print() {
  frame.width = 718;
  frame.contentWindow.dispatchEvent(new Event("beforeprint"));
  for (const { media } of Array.from(frame.contentDocument.styleSheets).flatMap((sheet) => Array.from(sheet.cssRules))) {
    if (media?.mediaText.startsWith("screen")) media.mediaText = "not all";
    if (media?.mediaText === "print") media.mediaText = "all";
  }
}

addEventListener("load", async () => {
  all("body")[0].style.fontFamily = "DejaVu Sans";
  const screen = layout();
  all("details").forEach((details) => (details.open = true));
  const unfolded = layout();
  all("details").forEach((details) => (details.open = false));
  const files = [];
  // Virtual time would run out while a picture is encoded on another thread, but it waits for a file to load.
  const stalling = setInterval(() => (new Image().src = `driver.html?${performance.now()}`), 1);
  for (const button of withDownloads ? all("button[data-file]") : []) files.push(await download(button));
  clearInterval(stalling);
  print();
  const seen = JSON.stringify([screen, unfolded, Object.fromEntries(files), layout()]).replaceAll("<", "\\u003c");
  document.body.append(Object.assign(document.createElement("xmp"), { id: "seen", textContent: seen }));
});
