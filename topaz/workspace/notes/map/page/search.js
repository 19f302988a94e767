// Finds the notes that hold every word of a query, in any order, and whatever their case and accents.

const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{Mn}/gu, "")
    .toLowerCase()
    .replaceAll("ς", "σ");
const wordsOf = (query) =>
  folded(query)
    .replace(/\[\[|\]\]|["“”]/g, " ")
    .split(/\s+/)
    .filter(Boolean);

// Where a word can be, best first. The folder is last, or its name would bring all of its notes before any title.
const FIELDS = [
  (note) => [note.name],
  (note) => note.aliases,
  (note) => [...note.sections.map(([heading]) => heading), ...note.laterHeadings],
  (note) => [...note.tags.map((tag) => `#${tag}`), ...note.properties.map(([key, value]) => `${key}: ${value}`)],
  (note) => note.sections.map(([, text]) => text),
  (note) => [note.path],
];

// A match ranks by the worst field that it needs, and then by all of them. Short titles come before long ones.
function findNotes(notes, words) {
  const matches = [];
  for (const note of notes) {
    note.searched ??= FIELDS.map((field) => folded(field(note).join("\n")));
    const fields = words.map((word) => note.searched.findIndex((text) => text.includes(word)));
    if (fields.includes(-1)) continue;
    const field = Math.max(...fields);
    const titleWords = note.searched[0].split(/[^\p{L}\p{N}]+/u);
    const starts = words.filter((word) => titleWords.some((titleWord) => titleWord.startsWith(word))).length;
    const isTitle = note.searched[0] === words.join(" ");
    const rank = [field, sum(fields), -isTitle, -starts, field === 0 ? note.name.length : 0];
    matches.push({ note, field, word: words[fields.indexOf(field)], rank });
  }
  return matches.sort((one, other) => one.rank.map((value, place) => value - other.rank[place]).find(Boolean) || 0);
}

// The line that made a note match, from a little before the word. For a title, that says nothing new: it is the folder.
function reasonOf({ note, field, word }) {
  if (field === 0) return note.folder;
  const line = FIELDS[field](note)
    .join("\n")
    .split("\n")
    .find((text) => folded(text).includes(word));
  const [[start]] = spansOf(line, [word]);
  return start > 16
    ? "…" + [...line.slice(0, start)].slice(-12).join("") + line.slice(start, start + 120)
    : line.slice(0, 120);
}

// Where the words stand in a text as it is written. Folding can change its length, so each letter is traced back.
function spansOf(text, words) {
  const [starts, ends] = [[], []];
  let [plain, offset] = ["", 0];
  for (const letter of text) {
    plain += folded(letter);
    while (starts.length < plain.length) {
      starts.push(offset);
      ends.push(offset + letter.length);
    }
    offset += letter.length;
    if (ends.length) ends[ends.length - 1] = offset; // an accent belongs to the letter before it
  }
  const found = words.filter((word) => plain.includes(word));
  const spans = found.map((word) => [starts[plain.indexOf(word)], ends[plain.indexOf(word) + word.length - 1]]);
  return spans.sort((one, other) => one[0] - other[0]);
}
