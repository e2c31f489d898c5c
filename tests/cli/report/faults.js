// Runs in a page that holds a report in a frame: goes to every fault of every game in the viewer, and to each game's end.
addEventListener("load", () => {
  const page = document.querySelector("iframe").contentDocument;
  const text = (id) => page.getElementById(id).textContent;
  const press = (key) => page.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const seen = Array.from(page.getElementById("game").options, () => {
    const buttons = Array.from(page.querySelectorAll("#faults button")).filter((button) => button.checkVisibility());
    const faults = buttons.map((button) => {
      button.click();
      const command = page.getElementById("play-on").hidden ? "" : text("command");
      return { button: button.textContent, caption: text("caption"), command };
    });
    page.getElementById("board").scrollIntoView();
    press("End");
    const game = { title: text("game-title"), faults, end: text("caption") };
    press("n");
    return game;
  });
  document.body.append(Object.assign(document.createElement("xmp"), { id: "seen", textContent: JSON.stringify(seen) }));
});
