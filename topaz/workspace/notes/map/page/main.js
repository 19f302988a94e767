// Joins the parts. The address alone says which note is open, so links, Back and reloading all work the same way.

const vault = readVault(byId("data").textContent);
const openNote = (note) => (note.path === pathInAddress() ? goToPanel() : (location.hash = note.address));
const tree = new Tree(vault.notes, openNote);
const cloud = new Cloud(vault, openNote);
const searchBox = new SearchBox(vault, (notes) => cloud.mark(notes));

function pathInAddress() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1); // someone typed a bare `%`
  }
}

function showAddress() {
  const path = pathInAddress();
  const note = vault.byPath.get(path) ?? null;
  document.title = note ? `${note.name} · Map of ${vault.title}` : `Map of ${vault.title}`;
  byId("bad-address").hidden = Boolean(note) || !path;
  byId("bad-address").textContent = `This map has no note “${path}”. It may have been moved or renamed.`;
  byId("overview").hidden = Boolean(note);
  byId("note").hidden = !note;
  setChildren(byId("note"), note && panelOf(note, vault));
  byId("panel").scrollTop = 0;
  tree.select(note);
  cloud.select(note);
}

// The keyboard goes on in the panel, unless it is at work in the tree or the cloud.
// In one column, the page scrolls until the map and the start of the panel are both in view.
function goToPanel() {
  const article = byId("note").hidden ? byId("overview") : byId("note");
  if (!document.activeElement.closest("#tree, #cloud")) article.focus({ preventScroll: true });
  const [{ top }, mapTop] = [article.getBoundingClientRect(), byId("map").getBoundingClientRect().top];
  if (mapTop < 0 || top > innerHeight - 140) scrollBy(0, Math.max(mapTop, top - innerHeight + 140));
}

byId("title").textContent = `Map of ${vault.title}`;
byId("counts").textContent = `${counted(vault.notes.length, "note")} · ${counted(vault.linkCount, "link")}`;
if (vault.notes.some((note) => note.parents.length)) byId("browse-title").textContent = "Parents and folders";
setChildren(byId("overview"), overviewOf(vault));
history.scrollRestoration = "manual";
addEventListener("hashchange", () => {
  showAddress();
  goToPanel();
});
// A click on a link to the note that is already open changes no address.
addEventListener("click", (event) => event.target.closest("a")?.hash === location.hash && location.hash && goToPanel());
showAddress();
searchBox.search();
