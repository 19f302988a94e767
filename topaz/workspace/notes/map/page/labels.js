// Names as many dots as there is room for. A label is a real link above the canvas, so it opens its own note.
//
// The screen is a grid of small cells. Labels are tried in order of importance, on each side of their dot, and take a
// side whose cells no other label has. Of several such sides, the one that covers the fewest dots wins.

const LABEL_HEIGHT = 18;
const LABEL_PADDING = 3;
const LONGEST_LABEL = 30;
const CELL_PIXELS = 6;
const PIXELS_PER_LABEL = 6500;
// In a crowd every label covers dots. Some do so all the same, or it would have no names at all.
const [CROWD, LABELS_OVER_DOTS] = [60, 8];
const MOST_TRIED = 200;
const [FREE, HAS_DOT, TAKEN] = [0, 1, 1000];

class Labels {
  constructor(layer, camera) {
    Object.assign(this, { layer, camera, links: new Map(), shown: new Set() });
    this.ruler = document.createElement("canvas").getContext("2d");
    this.ruler.font = `12px ${getComputedStyle(layer).fontFamily}`;
  }

  // `wanted` are the dots that matter now, and `others` are named, more faintly, where that hides nothing.
  // Returns the dots that have a label.
  draw({ wanted, others, selected, hovered }) {
    const placed = this.place(wanted, others);
    const isPassing = hovered && !placed.has(hovered);
    if (isPassing) placed.set(hovered, this.sidesOf(hovered)[0]);
    const shown = new Set();
    for (const [dot, box] of placed) {
      if (!box) continue;
      const link = this.linkOf(dot.note);
      const looks = [
        dot === selected && "selected",
        dot === hovered && (isPassing ? "hovered passing" : "hovered"),
        box.isFaint && "faint",
      ];
      link.className = looks.filter(Boolean).join(" ");
      link.style.transform = `translate(${Math.round(box.x)}px, ${Math.round(box.y)}px)`;
      link.hidden = false;
      shown.add(link);
    }
    // Hidden and not removed: a drag that began on a label would end with it.
    for (const link of this.shown) link.hidden = !shown.has(link);
    this.shown = shown;
    return [...placed.keys()];
  }

  place(wanted, others) {
    const { width, height, dots, dotRadius } = this.camera;
    const grid = new Grid(width, height);
    for (const dot of dots) if (dot.isInView) grid.markDot(dot, 0.8 * dotRadius);
    const [inView, placed] = [(dot) => dot.isInView, new Map()];
    const { offsetLeft: x, offsetTop: y } = byId("zooming");
    grid.fill({ x, y, width, height }, TAKEN);
    const mostOverDots = dots.filter(inView).length < CROWD ? 0 : LABELS_OVER_DOTS;
    const most = Math.max(14, (width * height) / PIXELS_PER_LABEL);
    const first = wanted.filter(inView).slice(0, most);
    for (const dot of first) grid.fill(boxAround(dot, dotRadius / 2), TAKEN);
    for (const [rank, dot] of [...first, ...others.filter(inView).slice(0, MOST_TRIED)].entries()) {
      if (placed.size >= most) break;
      const isWanted = rank < first.length;
      const mayCover = isWanted || placed.size < first.length + mostOverDots;
      if (placed.has(dot) || (!isWanted && grid.cost(boxAround(dot, 0)) >= TAKEN)) continue;
      // A label that touched another dot would seem to be that dot's.
      const withMargin = (box) => {
        const [left, right] = [box.x < dot.x, box.x + box.width > dot.x].map((isFarEnd) =>
          isFarEnd ? 2 * dotRadius : 0,
        );
        return { ...box, x: box.x - left, width: left + box.width + right };
      };
      const sides = this.sidesOf(dot).map((box) => ({ ...box, cost: grid.cost(withMargin(box)) }));
      const [best] = sides.sort((one, other) => one.cost - other.cost);
      if (!best || best.cost >= (rank === 0 ? Infinity : mayCover ? TAKEN : HAS_DOT)) continue;
      placed.set(dot, { ...best, isFaint: !isWanted && wanted.length > 0 });
      grid.fill(best, TAKEN);
      grid.fill(boxAround(dot, dotRadius / 2), TAKEN);
    }
    return placed;
  }

  // Beside the dot, then over and under it, as far as they are on the screen.
  sidesOf({ note, x, y }) {
    note.labelWidth ??= this.ruler.measureText(labelOf(note)).width + 2 * LABEL_PADDING;
    const [width, height, gap] = [note.labelWidth, LABEL_HEIGHT, 0.8 * this.camera.dotRadius + CELL_PIXELS];
    const centred = Math.max(0, Math.min(x - width / 2, this.camera.width - width - 1));
    const beside = [x + gap, x - gap - width].map((left) => [left, y - height / 2]);
    const overAndUnder = [centred, x - gap, x + gap - width].flatMap((left) => [
      [left, y - gap - height],
      [left, y + gap],
    ]);
    const fits = (box) =>
      box.x >= 0 && box.y >= 0 && box.x + width < this.camera.width && box.y + height < this.camera.height;
    return [...beside, ...overAndUnder].map(([left, top]) => ({ x: left, y: top, width, height })).filter(fits);
  }

  linkOf(note) {
    if (!this.links.has(note)) {
      const link = element(
        "a",
        { href: note.address, title: note.path, tabindex: -1, draggable: false },
        labelOf(note),
      );
      this.links.set(note, this.layer.appendChild(link));
    }
    return this.links.get(note);
  }
}

const boxAround = ({ x, y }, radius) => ({ x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius });

function labelOf(note) {
  const letters = [...note.title];
  return letters.length > LONGEST_LABEL
    ? letters
        .slice(0, LONGEST_LABEL - 1)
        .join("")
        .trimEnd() + "…"
    : note.title;
}

class Grid {
  constructor(width, height) {
    [this.columns, this.rows] = [width, height].map((length) => Math.floor(length / CELL_PIXELS) + 1);
    this.cells = new Uint16Array(this.columns * this.rows).fill(FREE);
  }

  markDot({ x, y }, radius) {
    const cell = Math.floor(y / CELL_PIXELS) * this.columns + Math.floor(x / CELL_PIXELS);
    // There may be thousands of small ones, and a single cell is quick.
    if (2 * radius < CELL_PIXELS) this.cells[cell] = HAS_DOT;
    else this.fill(boxAround({ x, y }, radius), HAS_DOT);
  }

  fill(box, value) {
    this.visit(box, (cell) => (this.cells[cell] = Math.max(this.cells[cell], value)));
  }

  cost(box) {
    let cost = 0;
    this.visit(box, (cell) => (cost += this.cells[cell]));
    return cost;
  }

  visit({ x, y, width, height }, action) {
    const [left, right] = [Math.max(x / CELL_PIXELS, 0), Math.min((x + width) / CELL_PIXELS, this.columns - 1)];
    const [top, bottom] = [Math.max(y / CELL_PIXELS, 0), Math.min((y + height) / CELL_PIXELS, this.rows - 1)];
    for (let row = Math.floor(top); row <= bottom; row++) {
      for (let column = Math.floor(left); column <= right; column++) action(row * this.columns + column);
    }
  }
}
