// Reads the page's data, and turns the numbers by which notes name each other into the notes themselves.

const GROUP_COLOURS = 8;

function readVault(json) {
  const vault = JSON.parse(json);
  const { notes } = vault;
  for (const note of notes) {
    const slash = note.path.lastIndexOf("/");
    note.name = note.path.slice(slash + 1).replace(/(.)\.md$/i, "$1");
    note.folder = note.path.slice(0, Math.max(slash, 0));
    note.encodedPath = note.path.split("/").map(encodeURIComponent).join("/");
    note.address = `#${note.encodedPath}`;
    note.backlinks = [];
    note.children = [];
  }
  for (const note of notes) {
    note.links = note.links.map((other) => notes[other]);
    note.parents = note.parents.map((other) => notes[other]);
    for (const other of note.links) other.backlinks.push(note);
    for (const parent of note.parents) parent.children.push(note);
    for (const view of ["raw", "centred"]) {
      note[view] = (note[view] || []).map(([other, cosine]) => ({ note: notes[other], cosine }));
    }
  }
  titleNotes(notes);
  const weight = (note) => 3 * (note.backlinks.length + note.children.length) + note.links.length;
  return Object.assign(vault, {
    byPath: new Map(notes.map((note) => [note.path, note])),
    byWeight: [...notes].sort((one, other) => weight(other) - weight(one)),
    embedded: notes.filter((note) => note.byMeaning),
    linkCount: sum(notes.map((note) => note.links.length)),
    hasCores: notes.some((note) => note.core),
    groups: colourGroups(vault),
  });
}

// A title is the name, with the folder where several notes have that name, as `index` often does.
function titleNotes(notes) {
  const uses = tally(notes.map((note) => note.name));
  for (const note of notes) {
    const needsFolder = note.folder && uses.get(note.name) > 1;
    note.title = needsFolder ? `${note.folder.split("/").pop()}/${note.name}` : note.name;
  }
}

function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) || 0) + 1);
  return counts;
}

const tiesOf = (note) => [...new Set([...note.parents, ...note.links, ...note.backlinks, ...note.children])];

// Gives each note the colour of its group, as the name of a CSS variable, and returns the groups for the legend.
function colourGroups({ notes, cores }) {
  const groupOf = notes.some((note) => note.core)
    ? (note) => note.core && `${note.core} ${cores[note.core]}`.trim()
    : folderGrouping(notes);
  const sizes = tally(notes.map(groupOf).filter(Boolean));
  const largest = [...sizes.keys()].sort((one, other) => sizes.get(other) - sizes.get(one)).slice(0, GROUP_COLOURS);
  const groups = new Map(largest.map((name, place) => [name, { name, colour: `--group-${place}` }]));
  const other = { name: "other", colour: "--group-other" };
  for (const note of notes) note.colour = (groups.get(groupOf(note)) || other).colour;
  const needsOther = groups.size && notes.some((note) => note.colour === other.colour);
  return [...groups.values(), ...(needsOther ? [other] : [])];
}

// By the outermost folders that tell notes apart: where all lie in `docs`, by the folders in `docs`.
function folderGrouping(notes) {
  const folderAt = (depth) => (note) => note.folder.split("/")[depth] || "";
  const countAt = (depth) => new Set(notes.map(folderAt(depth)).filter(Boolean)).size;
  let depth = 0;
  while (countAt(depth) === 1) depth++;
  return folderAt(countAt(depth) ? depth : Math.max(depth - 1, 0));
}
