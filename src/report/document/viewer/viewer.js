// The replay viewer of report.html. It puts together the tiles and the SVG that the data names, and knows no game.
"use strict";

const FRAME_MS = 120;
const BOARD_PX = 520;
const LARGEST_CELL_PX = 36;
const RULED_CELL_PX = 10;

const element = (id) => document.getElementById(id);
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
const address = (svg) => "data:image/svg+xml," + encodeURIComponent(svg);
const data = JSON.parse(element("replay-data").textContent);
const [viewer, picker, slider, board, cells, overlay] = ["viewer", "game", "frame", "board", "cells", "overlay"].map(element);

// What is in view. The controls are set from it, and never the other way round.
let game = data.games[0];
let index = 0;
let timer = null;
const lastIndex = () => game.frames.length - 1;

// A frame holds the length of a list, then the place and new value of each item that changed.
function replayList(name) {
  const items = [];
  for (const frame of game.frames.slice(0, index + 1)) {
    const changes = frame[name];
    items.length = changes[0];
    for (let at = 1; at < changes.length; at += 2) items[changes[at]] = changes[at + 1];
  }
  return items;
}

function drawBoard() {
  const tiles = replayList("cells");
  if (cells.children.length !== tiles.length) cells.replaceChildren(...tiles.map(() => create("i")));
  tiles.forEach((tile, at) => (cells.children[at].className = `tile-${tile}`));
  board.classList.toggle("grid", tiles.length > 0);
  if (tiles.length > 0) {
    // Whole pixels leave no seams in a trail.
    const { columns } = game;
    const fitting = Math.min(Math.min(BOARD_PX, viewer.clientWidth) / columns, BOARD_PX / (tiles.length / columns));
    const side = Math.max(2, Math.min(LARGEST_CELL_PX, Math.floor(fitting)));
    cells.style.gridTemplateColumns = `repeat(${columns}, ${side}px)`;
    cells.classList.toggle("ruled", side >= RULED_CELL_PX);
  }
  element("drawing").innerHTML = replayList("svg").map((line) => data.lines[line]).join("\n");
}

function show(wanted) {
  index = Math.max(0, Math.min(lastIndex(), wanted));
  const { step, caption } = game.frames[index];
  drawBoard();
  slider.max = lastIndex();
  slider.value = index;
  element("caption").textContent = (lastIndex() > 0 ? `Step ${step} of ${game.frames.at(-1).step}. ` : "") + caption;
  element("back").ariaDisabled = index === 0;
  element("forward").ariaDisabled = index === lastIndex();
  if (index === lastIndex()) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  element("play").textContent = "Play";
}

function jump(wanted) {
  pause();
  show(wanted);
}

function togglePlay() {
  if (timer !== null) return pause();
  if (index === lastIndex()) show(0);
  timer = setInterval(() => show(index + 1), FRAME_MS);
  element("play").textContent = "Pause";
}

// Whether each feature works for the game in view. An element with data-needs is shown only if its feature does.
const FEATURES = {
  steps: () => lastIndex() > 0,
  games: () => data.games.length > 1,
  territory: () => game.territory,
  diagnosis: () => game.diagnosis !== undefined,
  mark: () => game.mark !== undefined,
};

function openGame(number) {
  picker.selectedIndex = (number + data.games.length) % data.games.length;
  game = data.games[picker.selectedIndex];
  element("game-title").textContent = game.title;
  element("diagnosis").textContent = game.diagnosis ?? "";
  element("losing-move").textContent = game.mark_name ?? "";
  const entry = ([tile, text]) => {
    const item = create("li", { textContent: text });
    item.prepend(create("i", { className: `tile-${tile}` }));
    return item;
  };
  element("key").replaceChildren(...game.key.map(entry));
  viewer.querySelectorAll("[data-needs]").forEach((control) => (control.hidden = !FEATURES[control.dataset.needs]()));
  jump(0);
}

const KEYS = {
  ArrowLeft: { needs: "steps", run: () => jump(index - 1) },
  ArrowRight: { needs: "steps", run: () => jump(index + 1) },
  Home: { needs: "steps", scrolls: true, run: () => jump(0) },
  End: { needs: "steps", scrolls: true, run: () => jump(Infinity) },
  " ": { needs: "steps", scrolls: true, run: togglePlay },
  m: { needs: "mark", run: () => jump(game.frames.findIndex(({ step }) => step === game.mark)) },
  n: { needs: "games", run: () => openGame(data.games.indexOf(game) + 1) },
  p: { needs: "games", run: () => openGame(data.games.indexOf(game) - 1) },
  v: { needs: "territory", run: () => overlay.click() },
};

function press(event) {
  const key = KEYS[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (!key || !FEATURES[key.needs]() || event.altKey || event.ctrlKey || event.metaKey) return;
  // A key that scrolls the page is taken only while the board is in sight.
  const { top, bottom } = board.getBoundingClientRect();
  if (key.scrolls && (top >= innerHeight || bottom <= 0)) return;
  if (event.target.matches?.(event.key === " " ? "button, select, #overlay" : ".scroll")) return;
  event.preventDefault();
  key.run();
}

const tileRules = data.tiles.map(
  ([plain, owned], tile) => `.tile-${tile} { --tile: url("${address(plain)}"); --owned: url("${address(owned)}"); }`,
);
document.head.append(create("style", { textContent: tileRules.join("\n") }));
picker.append(...data.games.map(({ title }) => new Option(title)));

picker.addEventListener("change", () => openGame(picker.selectedIndex));
slider.addEventListener("input", () => jump(slider.valueAsNumber));
overlay.addEventListener("change", () => cells.classList.toggle("overlay", overlay.checked));
element("back").addEventListener("click", KEYS.ArrowLeft.run);
element("forward").addEventListener("click", KEYS.ArrowRight.run);
element("losing-move").addEventListener("click", KEYS.m.run);
element("play").addEventListener("click", togglePlay);
// Buttons elsewhere on the page open a game at its losing move, if there was room for it in the data.
for (const button of document.querySelectorAll("button[data-game]")) {
  const place = data.games.findIndex(({ number }) => number === Number(button.dataset.game));
  button.hidden = place < 0;
  button.addEventListener("click", () => {
    openGame(place);
    KEYS.m.run();
    viewer.scrollIntoView();
    element("losing-move").focus({ preventScroll: true });
  });
}
document.addEventListener("keydown", press);
addEventListener("resize", drawBoard);
viewer.hidden = false;
openGame(0);
