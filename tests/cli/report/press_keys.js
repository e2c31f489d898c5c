// Added to a report under test: presses each of `keys`, and records what the viewer shows.
{
  const find = (selector) => document.querySelector(selector);
  const state = () => ({
    heading: find("h1").textContent,
    title: find("#game").selectedOptions[0].text,
    caption: find("#caption").textContent,
    cells: Array.from(find("#board").children, (cell) => getComputedStyle(cell).backgroundImage),
  });
  find("#board").scrollIntoView();
  const seen = [state()];
  for (const key of keys) {
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
    seen.push(state());
  }
  document.body.append(Object.assign(document.createElement("xmp"), { id: "seen", textContent: JSON.stringify(seen) }));
}
