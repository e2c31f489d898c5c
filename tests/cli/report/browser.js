// Runs in a page that holds a report in a frame: does each of `actions`, and records what the viewer shows.
// An action is a key, "click ID", "pick N", "leave and go back", "reload", "back" or "print".
const frame = document.querySelector("iframe");
const find = (selector) => frame.contentDocument.querySelector(selector);
const all = (selector) => Array.from(frame.contentDocument.querySelectorAll(selector));
const pause = () => new Promise((done) => setTimeout(done, 200));
const loaded = (navigate) =>
  new Promise((done) => {
    frame.onload = done;
    navigate();
  }).then(pause);

function state() {
  const style = (element) => frame.contentWindow.getComputedStyle(element);
  const visible = (element) => element.checkVisibility();
  const [title, page] = [find("#game-title"), frame.contentDocument.documentElement];
  return {
    heading: find("h1").textContent,
    title: title.textContent,
    picked: find("#game").selectedOptions[0].text,
    slider: find("#frame").valueAsNumber,
    overlay: [find("#overlay").checked, find("#cells").classList.contains("overlay")],
    caption: find("#caption").textContent,
    better: find("#better-caption").checkVisibility() ? find("#better-caption").textContent : "",
    territory: find(".territory").textContent,
    command: find("#command").textContent,
    key: all("#key li").map((entry) => entry.textContent),
    cells: all("#cells i").map((cell) => style(cell).backgroundImage),
    drawing: find("#drawing").innerHTML,
    shown: all("#viewer [id]").filter(visible).map((element) => element.id),
    shortcuts: all("#viewer kbd").filter(visible).map((key) => key.textContent).join(" "),
    titleLines: Math.round(title.offsetHeight / parseFloat(style(title).lineHeight)),
    overflows: all("#viewer, #viewer *").some((element) => element.getBoundingClientRect().right > page.clientWidth),
    printsColour: all("#cells i").every((cell) => style(cell).webkitPrintColorAdjust === "exact"),
  };
}

async function act(action) {
  const [verb, object] = action.split(" ");
  if (verb === "click") {
    find(`#${object}`).click();
  } else if (verb === "pick") {
    find("#game").selectedIndex = Number(object);
    find("#game").dispatchEvent(new Event("change"));
  } else if (verb === "leave") {
    await loaded(() => frame.contentWindow.location.assign("elsewhere.html"));
    await loaded(() => history.back());
  } else if (verb === "reload") {
    await loaded(() => frame.contentWindow.location.reload());
  } else if (verb === "back") {
    history.back();
    await pause();
  } else if (verb === "print") {
    const rules = Array.from(frame.contentDocument.styleSheets).flatMap((sheet) => Array.from(sheet.cssRules));
    rules.filter((rule) => rule.media?.mediaText === "print").forEach((rule) => (rule.media.mediaText = "all"));
  } else {
    find("#board").scrollIntoView();
    find("body").dispatchEvent(new KeyboardEvent("keydown", { key: action, bubbles: true, cancelable: true }));
  }
}

addEventListener("load", async () => {
  await pause();
  const seen = [state()];
  for (const action of actions) {
    await act(action);
    seen.push(state());
  }
  document.body.append(Object.assign(document.createElement("xmp"), { id: "seen", textContent: JSON.stringify(seen) }));
});
