// Makes elements and wording. A string always becomes a text node, so nothing in a note can become markup.

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => (share > 0 && share < 0.005 ? "under 1%" : `${Math.round(100 * share)}%`);
const sum = (values) => values.reduce((total, value) => total + value, 0);

// Children that are false or empty are left out, so that a caller can write `hasTags && element(...)`.
function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svgElement(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  setChildren(node, children);
  return node;
}

function setChildren(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

const paragraph = (...children) => element("p", {}, children);
const remark = (...children) => element("p", { class: "quiet" }, children);
const heading = (text) => element("h3", {}, text);

function noteLink(note, attributes = {}) {
  return element("a", { href: note.address, title: note.path, dir: "auto", ...attributes }, note.title);
}

function noteRow(note, aside, attributes = {}) {
  return element(
    "li",
    attributes,
    noteLink(note, { class: "clipped" }),
    element("span", { class: "quiet clipped" }, aside),
  );
}

// A long list shows its start, and a button for more.
function noteList(notes, asideOf = (note) => note.folder) {
  const [firstRows, rowsAtOnce] = [8, 200];
  const list = element("ul", { class: "notes" });
  const more = element("button", { class: "plain" });
  const addRows = (count) => {
    const rows = notes
      .slice(list.children.length, list.children.length + count)
      .map((note) => noteRow(note, asideOf(note)));
    list.append(...rows);
    more.hidden = list.children.length === notes.length;
    more.textContent = `Show ${Math.min(rowsAtOnce, notes.length - list.children.length)} more`;
    return rows;
  };
  addRows(firstRows);
  more.onclick = () => addRows(rowsAtOnce)[0].firstChild.focus();
  return element("div", {}, list, more);
}

// A group of buttons of which one is pressed. Returns the function that presses one, by its value.
function choice(group, onChoose) {
  const choose = (value) => {
    for (const button of group.children) button.setAttribute("aria-pressed", button.value === value);
    onChoose(value);
  };
  for (const button of group.children) button.onclick = () => choose(button.value);
  return choose;
}
