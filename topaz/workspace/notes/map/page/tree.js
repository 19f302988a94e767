// The vault as a tree: a note stands under its parent, and in its folder if it has none.
// Only the rows in view are elements, and the whole tree is one stop for the Tab key.

// A branch is a folder, or a note with its children. Returns the top, and the branch of each note.
function growTree(notes) {
  const branchUnder = (parent, name, note) => {
    const branch = { parent, name, note, depth: parent ? parent.depth + 1 : -1, children: [], size: 0, isOpen: false };
    parent?.children.push(branch);
    return branch;
  };
  const top = branchUnder(null, "");
  const [folders, branches] = [new Map([["", top]]), new Map()];
  const folderAt = (path) => {
    const slash = path.lastIndexOf("/");
    if (!folders.has(path))
      folders.set(path, branchUnder(folderAt(path.slice(0, Math.max(slash, 0))), path.slice(slash + 1)));
    return folders.get(path);
  };
  // Parents that go round in a circle are under no note without parents, so the first of them stands in its folder.
  for (const root of [
    ...notes.filter((note) => !note.parents.length),
    ...notes.filter((note) => note.children.length),
  ]) {
    if (branches.has(root)) continue;
    branches.set(root, branchUnder(folderAt(root.folder), root.name, root));
    const family = [root];
    for (const note of family) {
      for (const child of note.children.filter((child) => !branches.has(child))) {
        branches.set(child, branchUnder(branches.get(note), child.name, child));
        family.push(child);
      }
    }
  }
  const names = new Intl.Collator(undefined, { numeric: true });
  for (const branch of [...folders.values(), ...branches.values()].reverse()) {
    branch.children.sort(
      (one, other) => Boolean(one.note) - Boolean(other.note) || names.compare(one.name, other.name),
    );
    if (branch.parent) branch.parent.size += branch.size + Boolean(branch.note);
  }
  return { top, branches };
}

class Tree {
  constructor(notes, onOpen) {
    Object.assign(this, growTree(notes), { onOpen, view: byId("tree"), selected: null });
    for (let branch = this.top; branch; branch = branch.children.length === 1 && branch.children[0])
      branch.isOpen = true;
    this.active = this.top.children[0];
    this.view.onscroll = () => this.draw();
    this.view.onkeydown = (event) => this.onKey(event);
    new ResizeObserver(() => this.draw()).observe(this.view);
    this.listRows();
  }

  get rowHeight() {
    return Number(getComputedStyle(this.view).getPropertyValue("--row"));
  }

  select(note) {
    this.selected = this.branches.get(note);
    for (let branch = this.selected?.parent; branch; branch = branch.parent) branch.isOpen = true;
    this.listRows();
    this.moveTo(this.selected);
  }

  listRows() {
    this.rows = [];
    const waiting = [...this.top.children].reverse();
    while (waiting.length) {
      const branch = waiting.pop();
      this.rows.push(branch);
      if (branch.isOpen) for (const child of [...branch.children].reverse()) waiting.push(child);
    }
    byId("tree-rows").style.height = `${this.rows.length * this.rowHeight + 8}px`;
    this.draw();
  }

  toggle(branch) {
    branch.isOpen = !branch.isOpen;
    this.listRows();
  }

  // It scrolls the tree alone: on a phone, the page must stay where the reader is.
  moveTo(branch) {
    if (!branch) return;
    this.active = branch;
    const [top, { scrollTop, clientHeight }] = [this.rows.indexOf(branch) * this.rowHeight, this.view];
    if (top < scrollTop || top + this.rowHeight > scrollTop + clientHeight)
      this.view.scrollTop = top - clientHeight / 2;
    this.draw();
  }

  draw() {
    const [height, spare] = [this.rowHeight, 10];
    const first = Math.max(0, Math.floor(this.view.scrollTop / height) - spare);
    const shown = this.rows.slice(first, first + Math.ceil(this.view.clientHeight / height) + 2 * spare);
    setChildren(
      byId("tree-rows"),
      shown.map((branch, place) => this.row(branch, first + place, height)),
    );
    this.view.setAttribute("aria-activedescendant", `row-${this.rows.indexOf(this.active)}`);
  }

  row(branch, place, height) {
    const { note, name, depth, children } = branch;
    const twisty = element("span", { class: "twisty" });
    const row = element(
      "div",
      {
        id: `row-${place}`,
        class: branch === this.active ? "row active" : "row",
        role: "treeitem",
        title: note ? note.path : name,
        "aria-level": depth + 1,
        "aria-selected": branch === this.selected,
        ...(children.length ? { "aria-expanded": branch.isOpen } : {}),
        style: `top: ${place * height}px; height: ${height}px; padding-left: ${10 * Math.min(depth, 10)}px`,
      },
      twisty,
      note && element("span", { class: "key", style: `--key: var(${note.colour})` }),
      element("span", { class: "clipped", dir: "auto" }, name),
      children.length > 0 && element("span", { class: "quiet" }, number(branch.size)),
    );
    row.onclick = (event) => {
      this.active = branch;
      if (children.length && event.target === twisty) this.toggle(branch);
      else this.open(branch);
    };
    return row;
  }

  open(branch) {
    if (branch.note) this.onOpen(branch.note);
    else this.toggle(branch);
  }

  onKey(event) {
    const { active, rows } = this;
    if (!active || event.altKey || event.ctrlKey || event.metaKey) return;
    const isBranching = active.children.length > 0;
    const action = {
      ArrowDown: () => this.moveTo(rows[rows.indexOf(active) + 1]),
      ArrowUp: () => this.moveTo(rows[rows.indexOf(active) - 1]),
      ArrowRight: () => (isBranching && !active.isOpen ? this.toggle(active) : this.moveTo(active.children[0])),
      ArrowLeft: () =>
        isBranching && active.isOpen ? this.toggle(active) : this.moveTo(active.depth && active.parent),
      Home: () => this.moveTo(rows[0]),
      End: () => this.moveTo(rows.at(-1)),
      Enter: () => this.open(active),
      " ": () => this.open(active),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
