function escapes(re, im) {
  let x = 0;
  let y = 0;
  for (let step = 0; step < 100; step++) {
    if (x * x + y * y > 4) return true;
    const next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
  }
  return false;
}

let outside = 0;
for (let row = 0; row < 400; row++) {
  for (let column = 0; column < 400; column++) {
    if (escapes(column / 160 - 2, row / 160 - 1.25)) outside++;
  }
}
console.log(`${outside}`);
