function shifted(text, offset) {
  let out = "";
  for (const letter of text) {
    const code = letter.codePointAt(0);
    out += code >= 97 && code <= 122 ? String.fromCodePoint(((code - 97 + offset) % 26) + 97) : letter;
  }
  return out;
}

const stems = ["amber", "beryl", "coral", "jade", "onyx", "opal", "pearl", "ruby"];
const lines = Array.from({ length: 30000 }, (_, n) =>
  [0, 1, 2, 3, 4, 5].map((k) => `${stems[(n * k + Math.floor(n / 7)) % 8]}${(n + k) % 50}`).join(" "),
);
const counts = new Map();
let starts = 0;
for (const line of lines) {
  for (const word of shifted(line, 3).split(" ")) {
    counts.set(word, (counts.get(word) ?? 0) + 1);
    if (word.startsWith("r") || word.includes("hu")) starts += word.slice(1, 4).length;
  }
}
const top = [...counts].sort((a, b) => b[1] - a[1]).slice(0, 3);
console.log(`${starts} ${top.map(([key, value]) => `${key}=${value}`).join(",")}`);
