// The map itself: decides what the cloud shows for an arrangement, a selected note and a search.

const REACH_PIXELS = { mouse: 10, touch: 22 };
const DIMMED = { bySelection: 0.45, bySearch: 0.18 };

// The camera fills in the rest. Fractions from the start let the browser keep one quick form for all dots.
const newDot = (note, place) => ({ note, place, x: NaN, y: NaN, depth: NaN, isInView: false, isBright: false });

class Cloud {
  constructor(vault, onOpen) {
    const surface = byId("cloud");
    Object.assign(this, { vault, surface, selected: null, matches: null, hovered: null, frame: 0 });
    this.camera = new Camera(surface, () => this.redraw());
    this.painter = new Painter(byId("dots"), this.camera);
    this.labels = new Labels(byId("labels"), this.camera);

    choice(byId("drags"), (drag) => (this.camera.dragTurns = drag === "turn"))("turn");
    choice(byId("arrangements"), (name) => this.arrange(name))(vault.meaning ? "byMeaning" : "byLinks");
    if (!vault.meaning) byId("arrangements").replaceWith(element("strong", {}, "Notes by links and folders"));
    byId("zoom-in").onclick = () => this.camera.zoomBy(ZOOM_STEP);
    byId("zoom-out").onclick = () => this.camera.zoomBy(1 / ZOOM_STEP);
    byId("reset").onclick = () => this.camera.reset();

    surface.onpointermove = (event) => this.hover(event.buttons ? null : this.dotUnder(event));
    surface.onpointerleave = () => this.hover(null);
    surface.onclick = (event) => {
      const dot = this.dotUnder(event);
      if (dot) onOpen(dot.note);
    };
    new ResizeObserver(() => this.camera.fit()).observe(surface);
    matchMedia("(prefers-color-scheme: dark)").onchange = () => {
      this.painter.colours.clear();
      this.redraw();
    };
  }

  arrange(arrangement) {
    const { byWeight, groups } = this.vault;
    const notes = byWeight.filter((note) => note[arrangement]);
    this.arrangement = arrangement;
    this.dotOf = new Map(notes.map((note) => [note, newDot(note, note[arrangement])]));
    this.byWeight = [...this.dotOf.values()];
    const linesFrom = (note) => this.linesBetween(note, [...note.links, ...note.parents]);
    this.allLines = arrangement === "byLinks" ? notes.flatMap(linesFrom) : [];
    // In the order of their colours, so that the painter seldom changes its own.
    const dots = [...this.byWeight].sort((one, other) => one.note.colour.localeCompare(other.note.colour));
    this.camera.show(dots, arrangement === "byLinks" ? this.vault.gap : this.vault.meaning.gap);
    const colours = new Set(notes.map((note) => note.colour));
    const key = ({ name, colour }) => element("span", { class: "key clipped", style: `--key: var(${colour})` }, name);
    setChildren(byId("legend"), groups.filter((group) => colours.has(group.colour)).map(key));
    this.compose();
  }

  select(note) {
    this.selected = note;
    this.compose();
    if (this.dotOf.has(note)) this.camera.bringIntoView(this.dotOf.get(note));
  }

  // `notes` is null when nothing is searched for.
  mark(notes) {
    this.matches = notes;
    this.compose();
    this.camera.project();
    const { marked } = this.scene;
    if (marked.length && !marked.some((dot) => dot.isInView)) this.camera.bringIntoView(marked[0]);
  }

  dotsOf(notes) {
    return notes.map((note) => this.dotOf.get(note)).filter(Boolean);
  }

  linesBetween(note, others) {
    return this.dotsOf(others).map((dot) => [this.dotOf.get(note), dot]);
  }

  // All that stays the same from frame to frame.
  compose() {
    const [selected, marked] = [this.dotOf.get(this.selected), this.dotsOf(this.matches || [])];
    const neighbours = (view) =>
      this.linesBetween(
        this.selected,
        this.selected[view].map(({ note }) => note),
      );
    let lines = {};
    if (selected && this.arrangement === "byLinks")
      lines = { linked: this.linesBetween(this.selected, tiesOf(this.selected)) };
    else if (selected) lines = { raw: neighbours("raw"), centred: neighbours("centred") };
    const near = Object.values(lines)
      .flat()
      .map(([, dot]) => dot);
    this.scene = {
      selected,
      marked,
      lines: { background: this.allLines, ...lines },
      bright: [...new Set([selected, ...marked, ...near].filter(Boolean))],
      dimness: this.matches ? DIMMED.bySearch : selected ? DIMMED.bySelection : 1,
    };
    for (const dot of this.byWeight) dot.isBright = false;
    for (const dot of this.scene.bright) dot.isBright = true;
    this.explain(lines, selected, marked);
    this.redraw();
  }

  explain(lines, selected, marked) {
    const meanings = { linked: "linked with this note", raw: "nearest before centring", centred: "after centring" };
    const keys = Object.keys(lines).filter((name) => lines[name].length);
    let overall = "Notes that say similar things lie close.";
    if (this.arrangement === "byLinks") overall = "Linked notes, and notes of one folder, lie close.";
    if (this.allLines.length > MOST_BACKGROUND_LINES) overall = "Linked notes lie close. Zoom in to see the links.";
    const key = (name) => element("span", { class: `key line ${name}` }, meanings[name]);
    setChildren(byId("line-legend"), keys.length ? keys.map(key) : overall);

    const unseen = this.matches ? this.matches.length - marked.length : 0;
    let status = this.vault.notes.length ? "" : "This folder has no notes.";
    if (unseen) status = `${counted(unseen, "matching note")} can be seen only “By links”.`;
    if (this.selected && !selected) status = "This note has no vector, so it can be seen only “By links”.";
    byId("cloud-status").textContent = status;
  }

  // A label is a link of its own, and hides the dots beneath it.
  dotUnder(event) {
    if (event.target.closest("a")) return null;
    const [x, y] = d3.pointer(event, this.surface);
    return this.camera.nearestDot(x, y, REACH_PIXELS[event.pointerType] ?? REACH_PIXELS.touch);
  }

  hover(dot) {
    if (dot === this.hovered) return;
    this.hovered = dot;
    this.surface.classList.toggle("on-a-dot", Boolean(dot));
    this.redraw();
  }

  // However many events come, each frame is drawn once.
  redraw() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  draw() {
    const { scene, hovered } = this;
    this.camera.project();
    const named = this.labels.draw({
      wanted: scene.bright,
      others: this.matches ? [] : this.byWeight,
      selected: scene.selected,
      hovered,
    });
    this.painter.paint({ ...scene, named, ringed: [hovered, scene.selected].filter(Boolean) });
  }
}
