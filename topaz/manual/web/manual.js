// What makes a page more comfortable. Every page can be read, and every link followed, without it.
"use strict";

const THEME_KEY = "topaz-manual-theme";

function setTheme(theme) {
  if (theme) document.documentElement.dataset.theme = theme;
  else delete document.documentElement.dataset.theme;
}

// A browser may refuse storage. A choice then lasts for one page.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (document.documentElement.dataset.theme ?? system) === "dark" ? "light" : "dark";
  // Whoever switches back to the system's style follows the system again.
  const choice = wanted === system ? "" : wanted;
  setTheme(choice);
  withStorage((storage) => storage.setItem(THEME_KEY, choice));
}

function addCopyButton(figure) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" });
  button.addEventListener("click", async () => {
    const copying = navigator.clipboard.writeText(figure.querySelector("code").textContent + "\n");
    button.textContent = await copying.then(() => "Copied", () => "Not allowed");
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  figure.prepend(button);
}

function setUpContents(contents) {
  const showCurrentPage = () => {
    const current = contents.querySelector("[aria-current]");
    if (current) contents.scrollTop = current.offsetTop - contents.clientHeight / 4;
  };
  showCurrentPage();
  contents.addEventListener("toggle", showCurrentPage);
  // A link within the page loads nothing, so the menu of a phone would stay over the text.
  contents.addEventListener("click", (event) => event.target.closest("a") && contents.togglePopover(false));
}

// This runs before anything is drawn, so that a dark page does not flash white.
setTheme(withStorage((storage) => storage.getItem(THEME_KEY)));

addEventListener("DOMContentLoaded", () => {
  const theme = document.getElementById("site-theme");
  theme.hidden = false;
  theme.addEventListener("click", switchTheme);
  setUpContents(document.getElementById("site-contents"));
  if (navigator.clipboard) document.querySelectorAll("figure.program").forEach(addCopyButton);
});
