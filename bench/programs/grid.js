const size = 210;
const square = (cell) => Array.from({ length: size }, (_, r) => Array.from({ length: size }, (_, c) => cell(r, c)));
const left = square((r, c) => (r * 3 + c) % 11);
const right = square((r, c) => (r + c * 5) % 13);
let checksum = 0;
for (const row of left) {
  for (let c = 0; c < size; c++) {
    let cell = 0;
    for (let k = 0; k < size; k++) cell += row[k] * right[k][c];
    checksum = (checksum * 31 + cell) % 1000000007;
  }
}
console.log(`${checksum}`);
