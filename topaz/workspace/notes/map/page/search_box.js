// The search field and its list of matches. The focus stays in the field, while the arrow keys move through the list.

const MOST_MATCHES_LISTED = 60;

class SearchBox {
  constructor(vault, onMatches) {
    Object.assign(this, { vault, onMatches, field: byId("query"), list: byId("matches"), active: 0 });
    this.field.oninput = () => this.search();
    this.field.onkeydown = (event) => this.onKey(event);
    this.field.onfocus = this.field.onclick = () => this.setListing(true);
    this.list.onclick = (event) => {
      const row = event.target.closest("a");
      if (!row) return;
      this.activate([...this.list.children].indexOf(row));
      this.setListing(false);
    };
    addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target === this.field || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.field.focus();
      this.field.select();
    });
  }

  // On a narrow screen the list gives way to the note that was chosen from it.
  setListing(isListing) {
    byId("search").classList.toggle("listing", isListing);
  }

  search() {
    const words = wordsOf(this.field.value);
    const matches = words.length ? findNotes(this.vault.byWeight, words) : [];
    setChildren(
      this.list,
      matches.slice(0, MOST_MATCHES_LISTED).map((match, place) => matchRow(match, place, words)),
    );
    byId("search").classList.toggle("asked", words.length > 0);
    byId("search-status").textContent = words.length ? this.statusOf(matches.length) : "";
    this.field.setAttribute("aria-expanded", matches.length > 0);
    this.setListing(true);
    this.activate(0);
    this.onMatches(words.length ? matches.map((match) => match.note) : null);
  }

  statusOf(count) {
    if (count > MOST_MATCHES_LISTED)
      return `${counted(count, "note")} found. These are the first ${MOST_MATCHES_LISTED}.`;
    if (count) return `${counted(count, "note")} found.`;
    const searched = `a note's first ${number(this.vault.previewChars)} characters`;
    return `No note matches. Search wants every word, and reads titles, headings, properties and ${searched}.`;
  }

  activate(place) {
    const rows = [...this.list.children];
    this.active = Math.max(0, Math.min(place, rows.length - 1));
    rows.forEach((row, at) => row.setAttribute("aria-selected", at === this.active));
    this.field.setAttribute("aria-activedescendant", rows[this.active]?.id ?? "");
    rows[this.active]?.scrollIntoView({ block: "nearest" });
  }

  onKey(event) {
    if (event.isComposing) return;
    if (event.key === "ArrowDown") this.activate(this.active + 1);
    else if (event.key === "ArrowUp") this.activate(this.active - 1);
    else if (event.key === "Enter") this.list.children[this.active]?.click();
    else if (event.key === "Escape") {
      this.field.value = "";
      this.search();
    } else return;
    event.preventDefault();
  }
}

function matchRow(match, place, words) {
  const { note } = match;
  return element(
    "a",
    { id: `match-${place}`, href: note.address, title: note.path, role: "option", tabindex: -1 },
    element("div", { class: "clipped", dir: "auto" }, withMarks(note.name, words)),
    element("div", { class: "clipped quiet", dir: "auto" }, withMarks(reasonOf(match), words)),
  );
}

function withMarks(text, words) {
  const parts = [];
  let done = 0;
  for (const [start, end] of spansOf(text, words)) {
    if (end <= done) continue;
    parts.push(text.slice(done, start), element("mark", {}, text.slice(Math.max(start, done), end)));
    done = end;
  }
  return [...parts, text.slice(done)];
}
