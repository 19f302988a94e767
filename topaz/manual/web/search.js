// The search box. `search.py` writes SEARCH_INDEX, in which each term has a score for each section that holds it.
//
// A section's score is the sum over the query's words, and up to twice that if its heading or another of its names
// stands in the query as a phrase, which tells "int to float" from "float to int".
// An exact name comes before any score.
"use strict";

const ROOT = new URL("..", document.currentScript.src);
const MOST_RESULTS = 12;
const MOST_MEMBERS = 5;
// The completion of a word that is still being typed, or the correction of a slip, counts for less than a word does.
const GUESS_WEIGHT = 0.6;
const SHORTEST_SLIP = 4;

const box = document.getElementById("site-search");
const input = box.querySelector("input");
const panel = box.querySelector(".found");
const list = document.getElementById("site-results");
let index = null;

function prepared({ token, filler, sections, members, terms, scores }) {
  const termOf = new Map([...Object.keys(scores).map((term) => [term, term]), ...Object.entries(terms)]);
  const known = new Map(Object.entries(scores));
  return { token: new RegExp(token, "gu"), filler: new Set(filler), sections, members, termOf, scores: known };
}

// Whether one letter was added, dropped or changed, or two were swapped.
function isSlip(word, known) {
  let at = 0;
  while (at < word.length && word[at] === known[at]) at += 1;
  const [typed, meant] = [word.slice(at), known.slice(at)];
  const swapped = typed[1] + typed[0] + typed.slice(2);
  return typed.slice(1) === meant || typed === meant.slice(1) || typed.slice(1) === meant.slice(1) || swapped === meant;
}

// The terms that a word may mean, each with a weight.
function readings(word, isLast) {
  const guesses = (fits) => [...index.termOf].filter(([known]) => fits(known)).map(([, term]) => [term, GUESS_WEIGHT]);
  const exact = index.termOf.has(word) ? [[index.termOf.get(word), 1]] : [];
  const found = [...(isLast ? guesses((known) => known.startsWith(word)) : []), ...exact];
  if (found.length > 0 || word.length < SHORTEST_SLIP) return new Map(found);
  return new Map(guesses((known) => isSlip(word, known) || word.replace(/(ing|ed|es)$/, "") === known));
}

function rankedSections(query) {
  const words = (query.match(index.token) ?? []).filter((word) => !index.filler.has(word));
  const totals = index.sections.map((section) => ({ section, score: 0, matched: 0 }));
  words.forEach((word, at) => {
    const best = new Map();
    for (const [term, weight] of readings(word, at === words.length - 1)) {
      for (const [position, score] of index.scores.get(term) ?? []) {
        best.set(position, Math.max(best.get(position) ?? 0, score * weight));
      }
    }
    for (const [position, score] of best) {
      totals[position].score += score;
      totals[position].matched += 1 / words.length;
    }
  });
  const asked = ` ${words.map((word) => index.termOf.get(word) ?? word).join(" ")} `;
  for (const total of totals) {
    const phrases = total.section.phrases.filter((phrase) => phrase && asked.includes(` ${phrase} `));
    const share = Math.max(0, ...phrases.map((phrase) => phrase.split(" ").length / words.length));
    total.score *= (0.5 + total.matched) * (1 + share * share);
  }
  return totals.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score).map(({ section }) => section);
}

function search(text) {
  const query = text.toLowerCase().replace(/\s+/g, " ").replace(/^(?=\d{4}$)/, "tpz");
  const name = query.replace(/(?<=\w)\(.*$/, "");
  // `xs.sort_by(f)` means the member `sortBy`, of whichever type has one.
  const memberName = name.replace(/^\w*\.|_/g, "");
  const begins = (member) => name.length > 2 && member.names.some((known) => known.startsWith(name));
  const sections = rankedSections(query);
  const found = new Set([
    ...index.sections.filter((section) => section.names[0] === name || section.names[0].startsWith(`${name}:`)),
    ...index.members.filter((member) => member.names.includes(name)),
    ...index.sections.filter((section) => section.names.includes(name)),
    ...index.members.filter((member) => member.names.includes(memberName)),
    ...sections.slice(0, 1),
    ...index.members.filter(begins).slice(0, MOST_MEMBERS),
    ...sections,
  ]);
  return [...found].slice(0, MOST_RESULTS);
}

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function resultLink({ title, place, summary, address }, position) {
  const link = element("a", { href: new URL(address, ROOT), id: `site-result-${position}`, tabIndex: -1 });
  link.setAttribute("role", "option");
  link.append(element("b", { textContent: title }), " ", element("small", { textContent: place }));
  link.append(" ", element("span", { textContent: summary }));
  return link;
}

function select(link) {
  for (const other of list.children) other.setAttribute("aria-selected", other === link);
  input.setAttribute("aria-activedescendant", link?.id ?? "");
  link?.scrollIntoView({ block: "nearest" });
}

function showPanel(isShown) {
  panel.hidden = !isShown;
  input.setAttribute("aria-expanded", isShown);
}

function update() {
  const text = input.value.trim();
  const results = text && index ? search(text) : [];
  const absent = index ? `The manual has nothing on “${text}”.` : "The index is not loaded yet.";
  panel.querySelector("[role=status]").textContent = results.length ? "" : absent;
  list.replaceChildren(...results.map(resultLink));
  showPanel(text !== "" && document.activeElement === input);
  select(list.firstChild);
}

// Most visits search nothing, and the index is larger than any page.
function loadIndex() {
  const script = element("script", { src: new URL("assets/search-index.js", ROOT) });
  script.addEventListener("load", () => {
    index = prepared(SEARCH_INDEX);
    update();
  });
  document.head.append(script);
}

function onKey(event) {
  const selected = list.querySelector("[aria-selected=true]");
  if (event.isComposing) return;
  if (event.key === "ArrowDown") select(selected?.nextSibling ?? list.firstChild);
  else if (event.key === "ArrowUp") select(selected?.previousSibling ?? list.lastChild);
  else if (event.key === "Enter") selected?.click();
  else if (event.key === "Escape") input.blur();
  else return;
  event.preventDefault();
}

box.hidden = false;
input.addEventListener("focus", loadIndex, { once: true });
input.addEventListener("focus", update);
input.addEventListener("input", update);
input.addEventListener("keydown", onKey);
input.addEventListener("blur", () => showPanel(false));
// Pressing a result must not take the focus, or the panel would close before the click.
panel.addEventListener("mousedown", (event) => event.preventDefault());
list.addEventListener("click", () => input.blur());
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === input) return;
  event.preventDefault();
  input.focus();
  input.select();
});
