function paths(rows, columns) {
  if (rows === 0 || columns === 0) return 1;
  return paths(rows - 1, columns) + paths(rows, columns - 1);
}

console.log(`${paths(12, 13)}`);
