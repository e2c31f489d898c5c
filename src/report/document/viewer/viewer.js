// The replay viewer of report.html. It puts together the tiles and the SVG that the data names, and knows no game.
"use strict";

const FRAME_MS = 120;
const BOARD_PX = 520;
const LARGEST_CELL_PX = 36;
const RULED_CELL_PX = 10;

const element = (id) => document.getElementById(id);
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
const imageAddress = (svg) => "data:image/svg+xml," + encodeURIComponent(svg);
const data = JSON.parse(element("replay-data").textContent);
const [viewer, picker, slider, board, overlay] = ["viewer", "game", "frame", "board", "overlay"].map(element);
const [playedLine, betterLine] = viewer.querySelectorAll(".line");

// What is in view. The controls are set from it, and never the other way round.
let game = data.games[0];
// The plies at which the game, or its better line, has a frame; and the index of the one in view.
let plies = [];
let index = 0;
let timer = null;
const lastIndex = () => plies.length - 1;
const indexOf = (ply) => plies.findLastIndex((known) => known <= ply);
const soFar = (frames) => frames.filter(({ ply }) => ply <= plies[index]);

// A frame holds the length of a list, then the place and new value of each item that changed.
function replayList(frames, name) {
  const items = [];
  for (const frame of frames) {
    const changes = frame[name];
    items.length = changes[0];
    for (let at = 1; at < changes.length; at += 2) items[changes[at]] = changes[at + 1];
  }
  return items;
}

// Draws the last of `frames`, of a line that ends at the step `end`.
function drawLine(line, frames, end) {
  const { step, caption, columns, territory } = frames.at(-1);
  const [tiles, cells] = [replayList(frames, "cells"), line.querySelector(".cells")];
  if (cells.children.length !== tiles.length) cells.replaceChildren(...tiles.map(() => create("i")));
  tiles.forEach((tile, at) => (cells.children[at].className = `tile-${tile}`));
  cells.classList.toggle("overlay", overlay.checked);
  cells.parentElement.classList.toggle("grid", tiles.length > 0);
  if (tiles.length > 0) {
    // Whole pixels leave no seams in a trail.
    const fitting = Math.min(Math.min(BOARD_PX, line.clientWidth) / columns, BOARD_PX / (tiles.length / columns));
    const side = Math.max(1, Math.min(LARGEST_CELL_PX, Math.floor(fitting)));
    cells.style.gridTemplateColumns = `repeat(${columns}, ${side}px)`;
    cells.classList.toggle("ruled", side >= RULED_CELL_PX);
  }
  line.querySelector(".drawing").innerHTML = replayList(frames, "svg").map((number) => data.lines[number]).join("\n");
  const counts = territory?.map((count, player) => `${count} for ${game.players[player]}`);
  line.querySelector(".territory").textContent = counts ? `Territory: ${counts.join(", ")}` : "";
  line.querySelector(".caption").textContent = (end > 0 ? `Step ${step} of ${end}. ` : "") + caption;
}

function keyEntry([tile, text]) {
  const item = create("li", { textContent: text });
  item.prepend(create("i", { className: `tile-${tile}` }));
  return item;
}

// The page lies in the run's folder. On a web server, that folder's place on the reader's disk is unknown.
function folder() {
  if (location.protocol !== "file:") return "FOLDER";
  const path = decodeURIComponent(location.pathname).replace(/\/[^/]*$/, "");
  if (/^\/[A-Za-z]:/.test(path)) return `"${path.slice(1)}"`;
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

function draw() {
  const played = soFar(game.frames);
  drawLine(playedLine, played, game.frames.at(-1).step);
  if (game.better) {
    const { frames } = game.better;
    drawLine(betterLine, plies[index] < game.mark ? played : soFar(frames), frames.at(-1).step);
  }
  element("key").replaceChildren(...(played.findLast(({ key }) => key)?.key ?? []).map(keyEntry));
  const { ply, open } = played.at(-1);
  element("play-on").hidden = !open || !data.opponent;
  element("command").textContent = `lab play ${folder()} --game ${game.number} --ply ${ply} --bots human ${data.opponent}`;
}

function show(wanted) {
  index = Math.max(0, Math.min(lastIndex(), wanted));
  draw();
  slider.max = lastIndex();
  slider.value = index;
  element("back").ariaDisabled = index === 0;
  element("forward").ariaDisabled = index === lastIndex();
}

// Puts the position in view into the page's address. With `isNewPlace`, Back returns to the one before.
function remember(isNewPlace = false) {
  const address = `#game=${game.number}&ply=${plies[index]}${overlay.checked ? "&territory" : ""}`;
  try {
    history[isNewPlace ? "pushState" : "replaceState"](null, "", address);
  } catch {
    // A browser may refuse this in a frame, or when it comes too often. The viewer works all the same.
  }
}

function pause() {
  clearInterval(timer);
  timer = null;
  element("play").textContent = "Play";
}

function jump(wanted, isNewPlace) {
  pause();
  show(wanted);
  remember(isNewPlace);
}

function togglePlay() {
  if (timer !== null) return jump(index);
  if (index === lastIndex()) show(0);
  timer = setInterval(() => (index + 1 < lastIndex() ? show(index + 1) : jump(index + 1)), FRAME_MS);
  element("play").textContent = "Pause";
}

// Whether each feature works for the game in view. An element with data-needs is shown only if its feature does.
const FEATURES = {
  steps: () => lastIndex() > 0,
  games: () => data.games.length > 1,
  territory: () => game.frames.some(({ territory }) => territory),
  diagnosis: () => game.diagnosis !== null,
  mark: () => game.mark !== null,
  better: () => game.better !== undefined,
  faults: () => game.faults.length > 0,
};

function faultButton({ ply, bot, kind }) {
  const button = create("button", { textContent: `Fault at ply ${ply}: ${bot}, ${kind}` });
  button.addEventListener("click", () => jump(indexOf(ply)));
  return button;
}

function nextFault() {
  const places = game.faults.map(({ ply }) => indexOf(ply));
  jump(places.find((place) => place > index) ?? places[0]);
}

// Readies the controls for the game at `place` in the list. A position of it is still to be shown.
function load(place) {
  picker.selectedIndex = (place + data.games.length) % data.games.length;
  game = data.games[picker.selectedIndex];
  plies = [...new Set([...game.frames, ...(game.better?.frames ?? [])].map(({ ply }) => ply))].sort((a, b) => a - b);
  element("game-title").textContent = game.title;
  element("diagnosis").textContent = game.diagnosis ?? "";
  element("better-title").textContent = game.better?.title ?? "";
  element("faults").replaceChildren(...game.faults.map(faultButton));
  element("missing").hidden = true;
  viewer.querySelectorAll("[data-needs]").forEach((control) => (control.hidden = !FEATURES[control.dataset.needs]()));
}

function openGame(place) {
  load(place);
  jump(0, true);
}

const placeOf = (number) => data.games.findIndex((known) => known.number === Number(number));

// Shows the position in the page's address; without one, the start of the first game.
function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const [number, ply] = ["game", "ply"].map((name) => Number.parseInt(address.get(name)));
  const place = placeOf(number);
  pause();
  load(Math.max(0, place));
  overlay.checked = address.has("territory") && FEATURES.territory();
  show(place < 0 ? 0 : indexOf(ply));
  if (Number.isNaN(number)) return;
  element("missing").hidden = place >= 0;
  element("missing").textContent = `Game ${number} is not among these replays. See it with: lab replay ${folder()} --game ${number}`;
  viewer.scrollIntoView();
}

const KEYS = {
  ArrowLeft: { needs: "steps", run: () => jump(index - 1) },
  ArrowRight: { needs: "steps", run: () => jump(index + 1) },
  Home: { needs: "steps", scrolls: true, run: () => jump(0) },
  End: { needs: "steps", scrolls: true, run: () => jump(Infinity) },
  " ": { needs: "steps", scrolls: true, run: togglePlay },
  m: { needs: "mark", run: () => jump(indexOf(game.mark)) },
  f: { needs: "faults", run: nextFault },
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

const tileRules = data.tiles.map(([plain, owned], tile) =>
  `.tile-${tile} { --tile: url("${imageAddress(plain)}"); --owned: url("${imageAddress(owned)}"); }`,
);
document.head.append(create("style", { textContent: tileRules.join("\n") }));
picker.append(...data.games.map(({ title, faults }) => new Option(faults.length > 0 ? `${title} (with a fault)` : title)));

picker.addEventListener("change", () => openGame(picker.selectedIndex));
slider.addEventListener("input", () => {
  pause();
  show(slider.valueAsNumber);
});
slider.addEventListener("change", () => remember());
overlay.addEventListener("change", () => {
  draw();
  remember();
});
element("back").addEventListener("click", KEYS.ArrowLeft.run);
element("forward").addEventListener("click", KEYS.ArrowRight.run);
element("losing-move").addEventListener("click", KEYS.m.run);
element("play").addEventListener("click", togglePlay);
// Buttons elsewhere on the page open a game at its losing move, if there was room for it in the data.
for (const button of document.querySelectorAll("button[data-game]")) {
  const place = placeOf(button.dataset.game);
  button.hidden = place < 0;
  button.addEventListener("click", () => {
    load(place);
    overlay.checked = true;
    jump(indexOf(game.mark), true);
    viewer.scrollIntoView();
    element("losing-move").focus({ preventScroll: true });
  });
}
document.addEventListener("keydown", press);
addEventListener("resize", draw);
// A link to another part of the page leaves the viewer as it is.
addEventListener("hashchange", () => {
  if (!element(location.hash.slice(1))) followAddress();
});
viewer.hidden = false;
followAddress();
