// The replay viewer of report.html. It puts tiles where the data says, and knows no game.
"use strict";

const FRAME_MS = 120;
const BOARD_PX = 520;
const LARGEST_CELL_PX = 36;
const RULED_CELL_PX = 10;

const element = (id) => document.getElementById(id);
const data = JSON.parse(element("replay-data").textContent);
const [games, slider, board, overlay] = ["game", "frame", "board", "overlay"].map(element);
const address = (svg) => "data:image/svg+xml," + encodeURIComponent(svg);
const frames = () => data.games[games.selectedIndex].frames;
let timer = null;

function drawGrid(index) {
  const [width, count] = frames()[index].size;
  const tiles = [];
  for (const { changes } of frames().slice(0, index + 1)) {
    for (let at = 0; at < changes.length; at += 2) tiles[changes[at]] = changes[at + 1];
  }
  if (board.querySelectorAll("i").length !== count) {
    board.replaceChildren(...Array.from({ length: count }, () => document.createElement("i")));
  }
  const fitting = Math.floor(BOARD_PX / Math.max(width, count / width));
  const side = Math.max(2, Math.min(LARGEST_CELL_PX, fitting));
  board.style.gridTemplateColumns = `repeat(${width}, minmax(0, ${side}px))`;
  board.classList.toggle("ruled", side >= RULED_CELL_PX);
  Array.from(board.children).forEach((cell, at) => (cell.className = `tile-${tiles[at]}`));
}

function drawPicture(svg) {
  board.style.gridTemplateColumns = "";
  board.replaceChildren(Object.assign(new Image(), { src: address(svg), alt: "" }));
}

function show(wanted) {
  const last = frames().length - 1;
  const index = Math.max(0, Math.min(last, wanted));
  const frame = frames()[index];
  slider.max = last;
  slider.value = index;
  if (frame.svg) drawPicture(frame.svg);
  else drawGrid(index);
  element("caption").textContent = `Step ${frame.ply} of ${frames()[last].ply}. ${frame.caption}`;
  if (index === last) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  element("play").textContent = "Play";
}

function jump(index) {
  pause();
  show(index);
}

function togglePlay() {
  if (timer !== null) return pause();
  if (slider.value === slider.max) show(0);
  timer = setInterval(() => show(slider.valueAsNumber + 1), FRAME_MS);
  element("play").textContent = "Pause";
}

function changeGame(by) {
  games.selectedIndex = (games.selectedIndex + by + games.length) % games.length;
  jump(0);
}

const KEYS = {
  ArrowLeft: () => jump(slider.valueAsNumber - 1),
  ArrowRight: () => jump(slider.valueAsNumber + 1),
  n: () => changeGame(1),
  p: () => changeGame(-1),
  v: () => overlay.click(),
};
// These scroll the page, so the viewer takes them only while it is in sight.
const KEYS_IN_SIGHT = { Home: () => jump(0), End: () => jump(Infinity), " ": togglePlay };

function press(event) {
  const { top, bottom } = board.getBoundingClientRect();
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const action = KEYS[key] ?? (top < innerHeight && bottom > 0 ? KEYS_IN_SIGHT[key] : undefined);
  const owner = key === " " ? "button, select, #overlay" : ".scroll";
  if (!action || event.altKey || event.ctrlKey || event.metaKey || event.target.matches?.(owner)) return;
  event.preventDefault();
  action();
}

const tileRules = data.tiles.map(
  ([plain, owned], index) => `.tile-${index} { --tile: url("${address(plain)}"); --owned: url("${address(owned)}"); }`,
);
document.head.append(Object.assign(document.createElement("style"), { textContent: tileRules.join("\n") }));
games.append(...data.games.map((game) => new Option(game.title)));
element("overlay-label").hidden = !data.territory;

games.addEventListener("change", () => jump(0));
slider.addEventListener("input", () => jump(slider.valueAsNumber));
overlay.addEventListener("change", () => board.classList.toggle("overlay", overlay.checked));
element("back").addEventListener("click", KEYS.ArrowLeft);
element("forward").addEventListener("click", KEYS.ArrowRight);
element("play").addEventListener("click", togglePlay);
document.addEventListener("keydown", press);
show(0);
