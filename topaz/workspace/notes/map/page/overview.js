// What the panel says while no note is open: plain sentences about this very vault.

function overviewOf(vault) {
  const hasGeometry = vault.embedded.length > 2;
  return [
    element("h2", {}, "About this map"),
    introduction(vault),
    hasGeometry && [aboutTheSpectrum(vault), aboutCentring(vault)],
    aboutLinks(vault),
    aboutWhatIsMissing(vault),
  ];
}

function introduction({ meaning, embedded, groups, hasCores }) {
  const colours = groups.length ? `, in the colour of its ${hasCores ? "domain" : "folder"}` : "";
  const opening = `Each dot is a note${colours}. Open one to read it, and to see `;
  if (!meaning) return paragraph(opening, "what it links to and what links to it. A line is a link.");
  return [
    paragraph(opening, "the notes that are most like it."),
    paragraph(
      `A model has turned ${counted(embedded.length, "note")} `,
      `into vectors of ${counted(meaning.dimensions, "number")}. `,
      embedded.length > 2 &&
        `“By meaning” shows three directions, which hold ${percent(meaning.shownShare)} of how they differ. `,
      meaning.shownShare < 0.9 && "So two dots can look close by chance: turn the cloud to see whether they are.",
    ),
    embedded.length > 2 && aboutTheEnds(embedded),
    meaning.isLengthDepth &&
      paragraph(
        `What sets these notes apart most is their length, with a correlation of ${meaning.lengthCorrelation}. `,
        "That happens when short notes are little more than a shared template. ",
        "So length runs into the depth, and the front shows what else differs.",
      ),
  ];
}

function aboutTheEnds(embedded) {
  const across = [...embedded].sort((one, other) => one.byMeaning[0] - other.byMeaning[0]);
  const ends = [noteLink(across[0]), " on the left to ", noteLink(across.at(-1)), " on the right."];
  return paragraph("Before you turn it, the cloud runs from ", ends);
}

function aboutTheSpectrum({ meaning: { spectrum } }) {
  const [raw, centred] = [sharesOf(spectrum.raw), sharesOf(spectrum.centred)];
  let held = 0;
  const needed = centred.findIndex((share) => (held += share) >= 0.5) + 1;
  return [
    heading("The spectrum"),
    paragraph(
      "Each pair of bars is one direction of the vectors, and a taller bar is a stronger direction. ",
      `Here the strongest holds ${percent(raw[0])} of the whole. `,
      raw[0] > 2 * centred[0] && "It is mostly what all of these notes have in common, which cannot tell them apart. ",
      needed
        ? `After centring, the strongest holds ${percent(centred[0])}, ` +
            `and it takes ${counted(needed, "direction")} to hold half.`
        : "After centring nothing is left, since all of the vectors are the same.",
    ),
    spectrumChart(spectrum),
  ];
}

function aboutCentring({ meaning: { meanCosine }, embedded }) {
  const listed = embedded[0].raw.length;
  const changes = embedded.map((note) => onlyIn(note.centred, note.raw).length);
  const mostChanged = embedded[changes.indexOf(changes.reduce((most, count) => Math.max(most, count)))];
  return [
    heading("What centring does"),
    paragraph(
      "Centring subtracts the average note's vector from every vector, which leaves what is particular to each. ",
      "Likeness is a cosine: 1 for the same direction, 0 for unrelated ones. ",
      `Two of these notes score ${meanCosine.raw.toFixed(2)} on average before centring, `,
      `and ${meanCosine.centred.toFixed(2)} after.`,
    ),
    sum(changes)
      ? paragraph(
          `On average it replaces ${(sum(changes) / changes.length).toFixed(1)} of a note's ${listed} nearest notes. `,
          "To see it at its strongest, open ",
          noteLink(mostChanged),
          ".",
        )
      : paragraph("It replaces none of any note's nearest notes."),
  ];
}

function aboutLinks({ notes, linkCount }) {
  const linkedTo = notes.filter((note) => note.backlinks.length);
  const alone = notes.filter((note) => !tiesOf(note).length);
  if (!linkCount) return notes.length > 0 && [heading("Links"), paragraph("No note links to another in its text.")];
  linkedTo.sort((one, other) => other.backlinks.length - one.backlinks.length);
  return [
    heading("Most linked to"),
    noteList(linkedTo, (note) => counted(note.backlinks.length, "backlink")),
    alone.length > 0 && [heading(`With no link to or from another note (${number(alone.length)})`), noteList(alone)],
  ];
}

function aboutWhatIsMissing({ notes, embedded, meaning, whyNoMeaning, leftOut }) {
  const withoutVector = notes.filter((note) => !note.byMeaning);
  const blank = withoutVector.filter((note) => !note.sections.length).length;
  const sentences = Object.entries(leftOut).map(
    ([reason, count]) => `The map leaves out ${counted(count, "note")}: ${reason}.`,
  );
  if (!meaning) sentences.unshift(`The notes cannot be arranged by meaning: ${whyNoMeaning}.`);
  else if (embedded.length < notes.length) {
    const cause = blank === withoutVector.length ? " A note without text has none." : "";
    sentences.unshift(`Only “By links” shows the ${counted(withoutVector.length, "note")} without a vector.${cause}`);
  }
  return sentences.length > 0 && [heading("Not shown"), sentences.map((sentence) => paragraph(withCode(sentence)))];
}

// The command's own messages set commands and names between backticks.
const withCode = (message) => message.split("`").map((part, place) => (place % 2 ? element("code", {}, part) : part));

// The entries of one list of neighbours whose note is not in the other.
const onlyIn = (list, other) => list.filter(({ note }) => !other.some((entry) => entry.note === note));
