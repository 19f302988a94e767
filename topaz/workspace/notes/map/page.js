"use strict";
// Text from notes is only ever assigned to `textContent` or `title`, or drawn on a canvas.
const data = JSON.parse(document.getElementById("data").textContent);
const notes = data.notes;
const placed = notes.filter((note) => note.at);
const PALETTE = ["#2e8b57", "#9c4dcc", "#d1495b", "#b8960c", "#00929e", "#8d6e63", "#e673b5", "#5c6bc0"];
const NO_GROUP = "#8b939b";
const ROWS_AT_ONCE = 200;
const MOST_BARS = 60;
let selected = null;
let hovered = null;

const byId = (id) => document.getElementById(id);
const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function noteButton(note) {
  const button = element("button", note.name);
  button.title = note.path;
  button.onclick = () => select(note);
  button.ariaCurrent = String(note === selected);
  return button;
}

function linkNotes() {
  for (const note of notes) {
    note.name = note.path.split("/").pop().replace(/\.md$/i, "");
    note.children = [];
  }
  for (const note of notes) for (const parent of note.parents) notes[parent].children.push(note);
}

// The notes without parents, and one from each cycle that none of those leads to.
function findRoots() {
  const roots = [];
  const reached = new Set();
  const tops = notes.filter((note) => !note.parents.length).sort((a, b) => b.children.length - a.children.length);
  for (const top of [...tops, ...notes.filter((note) => note.children.length)]) {
    if (reached.has(top)) continue;
    roots.push(top);
    const family = new Set([top]);
    for (const note of family) {
      reached.add(note);
      for (const child of note.children) if (!reached.has(child)) family.add(child);
    }
  }
  return roots;
}

// Branches are built as they are opened, so a large vault, or a cycle, costs only what is looked at.
function addRows(list, rows, openLevels) {
  for (const note of rows.slice(0, ROWS_AT_ONCE)) {
    const item = list.appendChild(element("li"));
    if (!note.children.length) {
      item.append(noteButton(note));
      continue;
    }
    const branch = item.appendChild(element("details"));
    branch.appendChild(element("summary")).append(noteButton(note), element("span", note.children.length, "quiet"));
    const inner = branch.appendChild(element("ul"));
    const fill = () => inner.firstChild || addRows(inner, note.children, openLevels - 1);
    branch.ontoggle = fill;
    if (openLevels > 0 && rows.length * note.children.length <= ROWS_AT_ONCE) {
      fill();
      branch.open = true;
    }
  }
  if (rows.length > ROWS_AT_ONCE) {
    const more = list.appendChild(element("li"));
    more.appendChild(element("button", `${rows.length - ROWS_AT_ONCE} more…`, "quiet")).onclick = () => {
      more.remove();
      addRows(list, rows.slice(ROWS_AT_ONCE), 0);
    };
  }
}

function showTree() {
  const wanted = byId("filter").value.trim().toLowerCase();
  byId("tree").replaceChildren();
  addRows(byId("tree"), wanted ? notes.filter((note) => note.path.toLowerCase().includes(wanted)) : roots, wanted ? 0 : 2);
}

// By domain where notes have one, and otherwise by top folder.
function colourNotes() {
  const hasCores = placed.some((note) => note.core);
  const folderOf = (note) => (note.path.includes("/") ? note.path.split("/")[0] + "/" : "");
  const groupOf = (note) => (hasCores ? note.core && `${note.core} ${data.cores[note.core]}`.trim() : folderOf(note));
  const sizes = new Map();
  for (const group of placed.map(groupOf)) if (group) sizes.set(group, (sizes.get(group) || 0) + 1);
  const groups = [...sizes.keys()].sort((a, b) => sizes.get(b) - sizes.get(a)).slice(0, PALETTE.length);
  for (const note of placed) note.colour = PALETTE[groups.indexOf(groupOf(note))] || NO_GROUP;
  const keys = groups.map((group, place) => [group, PALETTE[place]]);
  if (groups.length && placed.some((note) => note.colour === NO_GROUP)) keys.push(["other", NO_GROUP]);
  for (const [label, colour] of keys) {
    byId("legend").appendChild(element("span", label, "key")).style.setProperty("--key", colour);
  }
}

function clearedCanvas(id) {
  const canvas = byId(id);
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  return { pen, width, height };
}

function axis(which, length) {
  let [low, high] = [Infinity, -Infinity];
  for (const note of placed) [low, high] = [Math.min(low, note.at[which]), Math.max(high, note.at[which])];
  return (note) => 16 + (length - 32) * (high > low ? (note.at[which] - low) / (high - low) : 0.5);
}

function drawScatter() {
  const { pen, width, height } = clearedCanvas("scatter");
  const [xOf, yOf] = [axis(0, width), axis(1, height)];
  for (const note of placed) [note.x, note.y] = [xOf(note), yOf(note)];
  const neighbours = (view) => (selected?.[view] || []).map(([number]) => notes[number]);
  for (const [view, dashes, lineWidth] of [["centred", [], 1], ["raw", [3, 5], 2]]) {
    Object.assign(pen, { strokeStyle: themed(`--${view}`), lineWidth }).setLineDash(dashes);
    pen.beginPath();
    for (const other of neighbours(view)) {
      pen.moveTo(selected.x, selected.y);
      pen.lineTo(other.x, other.y);
    }
    pen.stroke();
  }
  pen.setLineDash([]);
  const radius = placed.length > 2000 ? 1.6 : placed.length > 200 ? 3 : 5;
  const dot = (note, size, colour) => {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(note.x, note.y, size, 0, 2 * Math.PI);
    pen.fill();
  };
  for (const note of placed) dot(note, radius, note.colour);
  const marked = [hovered, selected].filter((note) => note?.at);
  for (const note of marked) {
    dot(note, radius + 4, themed("--ink"));
    dot(note, radius + 2, note.colour);
  }
  const others = placed.length <= 150 ? placed : placed.filter((note) => note.level === 1);
  drawLabels(pen, width, new Set([...marked, ...neighbours("centred"), ...neighbours("raw"), ...others]));
}

// The earlier of two labels that would overlap is the one drawn.
function drawLabels(pen, width, labelled) {
  const taken = [];
  Object.assign(pen, { strokeStyle: themed("--card"), lineWidth: 3, lineJoin: "round" });
  for (const note of labelled) {
    const letters = [...note.name];
    const text = letters.length > 32 ? letters.slice(0, 31).join("") + "…" : note.name;
    const length = pen.measureText(text).width;
    const x = note.x + 11 + length > width ? note.x - 11 - length : note.x + 11;
    if (taken.some((box) => Math.abs(box.y - note.y) < 14 && x < box.x + box.length && box.x < x + length)) continue;
    taken.push({ x, y: note.y, length });
    pen.fillStyle = themed("--ink");
    pen.strokeText(text, x, note.y);
    pen.fillText(text, x, note.y);
  }
}

function drawSpectrum() {
  const { pen, width, height } = clearedCanvas("bars");
  const count = Math.min(MOST_BARS, data.spectrum.raw.length);
  const [left, top, bottom] = [42, 7, height - 18];
  const [step, largest] = [(width - left) / count, data.spectrum.raw[0] || 1];
  pen.textAlign = "right";
  for (const share of [0, 0.5, 1]) {
    const y = bottom - share * (bottom - top);
    pen.fillStyle = themed("--line");
    pen.fillRect(left, y, width - left, 1);
    pen.fillStyle = themed("--quiet");
    pen.fillText(String(Number((share * largest).toPrecision(3))), left - 6, y);
  }
  pen.textAlign = "center";
  for (let rank = 0; rank < count; rank++) {
    ["raw", "centred"].forEach((view, side) => {
      const bar = (data.spectrum[view][rank] / largest) * (bottom - top);
      pen.fillStyle = themed(`--${view}`);
      pen.fillRect(left + (rank + 0.1 + 0.4 * side) * step, bottom - bar, 0.4 * step, bar);
    });
    pen.fillStyle = themed("--quiet");
    if (count <= 12 || rank === 0 || rank % 5 === 4) pen.fillText(rank + 1, left + (rank + 0.5) * step - 1, height - 7);
  }
}

function select(note) {
  selected = note;
  byId("note-name").textContent = note.name;
  const parents = note.parents.map((number) => notes[number].name).join(", ");
  const facts = [note.path, note.level !== null && `level ${note.level}`, note.sign && `sign ${note.sign}`];
  facts.push(parents && `under ${parents}`, note.tags.map((tag) => "#" + tag).join(" "));
  byId("note-facts").textContent = facts.filter(Boolean).join(" · ");
  byId("note-excerpt").textContent = note.excerpt;
  for (const [view, otherView] of [["raw", "centred"], ["centred", "raw"]]) {
    const rows = (note[view] || []).map(([number, cosine]) => {
      const row = element("li", "", note[otherView].some(([other]) => other === number) ? "" : "alone");
      row.append(noteButton(notes[number]), element("span", cosine.toFixed(3)));
      return row;
    });
    byId(`${view}-neighbours`).replaceChildren(...(note.at ? rows : [element("li", "This note has no vector.", "quiet")]));
  }
  for (const button of byId("tree").querySelectorAll("button")) {
    button.ariaCurrent = String(button.title === note.path);
  }
  if (placed.length) drawScatter();
}

function noteUnder(event) {
  const distance = (note) => Math.hypot(note.x - event.offsetX, note.y - event.offsetY);
  const nearest = placed.reduce((best, note) => (distance(note) < distance(best) ? note : best));
  return distance(nearest) < 14 ? nearest : null;
}

function hover(note) {
  if (note === hovered) return;
  hovered = note;
  byId("scatter").style.cursor = note ? "pointer" : "";
  drawScatter();
}

function showMeaning() {
  const share = (values, count) => {
    const energy = (some) => some.reduce((sum, value) => sum + value * value, 0);
    return `${Math.round((100 * energy(values.slice(0, count))) / (energy(values) || 1))}%`;
  };
  const { raw, centred } = data.spectrum;
  byId("facts").textContent += ` · ${placed.length.toLocaleString("en")} with a vector of ${counted(data.dimensions, "dimension")}`;
  byId("meaning-about").textContent =
    `The two directions in which the notes differ most. They hold ${share(centred, 2)} of the variance, so notes ` +
    "that look close may not be: click one to see its true neighbours.";
  byId("spectrum-about").textContent =
    `The first direction holds ${share(raw, 1)} of the raw vectors' energy, and ${share(centred, 1)} once their mean ` +
    `is taken away. The mean cosine of two notes goes from ${data.meanCosine.raw} to ${data.meanCosine.centred}.` +
    (raw.length > MOST_BARS ? ` These are the first ${MOST_BARS} of ${raw.length} values.` : "");
  colourNotes();
  const scatter = byId("scatter");
  scatter.onmousemove = (event) => hover(noteUnder(event));
  scatter.onmouseleave = () => hover(null);
  scatter.onclick = (event) => select(noteUnder(event) || selected);
  const draw = () => [drawScatter, drawSpectrum].forEach((part) => part());
  new ResizeObserver(draw).observe(scatter);
  matchMedia("(prefers-color-scheme: dark)").onchange = draw;
}

linkNotes();
const roots = findRoots();
document.title = byId("title").textContent = `Map of ${data.title}`;
byId("facts").textContent = counted(notes.length, "note");
byId("filter").oninput = showTree;
showTree();
if (placed.length) {
  showMeaning();
} else {
  byId("meaning-about").textContent = `No note has a vector: ${data.whyNoMeaning}.`;
  for (const part of document.querySelectorAll(".needs-vectors")) part.hidden = true;
}
if (notes.length) select(roots.find((note) => note.at) || placed[0] || roots[0]);
