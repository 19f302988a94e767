// What the panel says about one note.

// About six lines. A longer text is folded, so that the lists below it stay in reach.
const UNFOLDED_CHARS = 320;
const UNFOLDED_LINES = 7;
const MOST_BROKEN_LINKS = 30;

function panelOf(note, vault) {
  return [
    element("a", { href: "#", class: "quiet" }, "← About this map"),
    element("h2", { dir: "auto" }, note.name),
    remark(element("bdi", {}, note.path)),
    waysTo(note, vault),
    previewOf(note),
    propertiesOf(note),
    vault.meaning && neighboursOf(note, vault.meaning),
    linksOf(note),
  ];
}

function waysTo(note, { vaultAddress, isObsidian, title }) {
  const inObsidian = `obsidian://open?vault=${encodeURIComponent(title)}&file=${encodeURIComponent(note.path)}`;
  return element(
    "p",
    { class: "ways" },
    element("a", { href: vaultAddress + note.encodedPath, target: "_blank" }, "Open the file"),
    isObsidian && element("a", { href: inObsidian }, "Open in Obsidian"),
  );
}

function previewOf({ name, sections, goesOn, length }) {
  if (!sections.length) return remark("This note has no text to show.");
  const parts = sections.flatMap(([title, text], place) => [
    title && (place > 0 || title !== name || !text) && element("h4", { dir: "auto" }, title),
    ...text.split("\n\n").map((words) => words && element("p", { dir: "auto" }, words)),
  ]);
  const text = element("div", { class: "text" }, parts, goesOn && remark("The file goes on from here."));
  const lines = sum(sections.map(([, words]) => 1 + words.split("\n").length));
  if (length <= UNFOLDED_CHARS && lines <= UNFOLDED_LINES) return element("div", { class: "preview" }, text);
  const button = element("button", { class: "plain", "aria-expanded": false }, "Read more");
  const preview = element("div", { class: "preview folded" }, text, button);
  button.onclick = () => {
    const isFolded = preview.classList.toggle("folded");
    button.textContent = isFolded ? "Read more" : "Read less";
    button.setAttribute("aria-expanded", !isFolded);
  };
  return preview;
}

function propertiesOf({ tags, properties }) {
  const rows = [...(tags.length ? [["tags", tags.map((tag) => `#${tag}`).join(" ")]] : []), ...properties];
  const cells = rows.map(([key, value]) => [
    element("dt", { dir: "auto" }, key),
    element("dd", { dir: "auto" }, value),
  ]);
  return rows.length > 0 && element("dl", { class: "properties" }, cells);
}

function neighboursOf(note, { meanCosine }) {
  const title = heading("Nearest in meaning");
  if (!note.raw.length)
    return [title, remark(note.byMeaning ? "No other note has a vector." : "This note has no vector to compare.")];
  const list = (view, otherView, name) => {
    const alone = onlyIn(note[view], note[otherView]);
    const rows = note[view].map((entry) =>
      noteRow(entry.note, entry.cosine.toFixed(2), alone.includes(entry) ? { class: "alone" } : {}),
    );
    return [
      element("h4", { class: `key line ${view}` }, name),
      element("ol", { id: `${view}-neighbours`, class: "notes" }, rows),
    ];
  };
  const [listed, changed] = [note.raw.length, onlyIn(note.raw, note.centred).length];
  return [
    title,
    paragraph(
      "Centring takes away what all of these notes have in common. ",
      changed
        ? `It replaces ${changed} of this note's ${listed} nearest, shown in bold.`
        : `This note keeps the same ${listed} nearest.`,
    ),
    list("raw", "centred", "Before centring"),
    list("centred", "raw", "After centring"),
    remark(
      "Each number is a cosine, where 1 is the same meaning. Any two of these notes score about ",
      `${meanCosine.raw.toFixed(2)} before centring, and ${meanCosine.centred.toFixed(2)} after.`,
    ),
  ];
}

function linksOf({ parents, children, links, backlinks, broken }) {
  const section = (title, notes, whenEmpty) =>
    notes.length
      ? [heading(`${title} (${number(notes.length)})`), noteList(notes)]
      : whenEmpty && [heading(title), remark(whenEmpty)];
  const names = broken.slice(0, MOST_BROKEN_LINKS).map((name, place) => [place > 0 && ", ", element("bdi", {}, name)]);
  return [
    section("Parents", parents),
    section("Children", children),
    section("Links", links, "This note links to no other note on the map."),
    broken.length > 0 &&
      remark("Linked to, but not written: ", names, broken.length > names.length ? " and more." : "."),
    section("Backlinks", backlinks, "No note links to this one."),
  ];
}
