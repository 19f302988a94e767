function queens(size, columns) {
  const row = columns.length;
  if (row === size) return 1;
  let found = 0;
  for (let column = 0; column < size; column++) {
    if (columns.every((other, earlier) => other !== column && Math.abs(other - column) !== row - earlier)) {
      columns.push(column);
      found += queens(size, columns);
      columns.pop();
    }
  }
  return found;
}

function mergeSort(items) {
  if (items.length < 2) return items;
  const left = mergeSort(items.slice(0, items.length >> 1));
  const right = mergeSort(items.slice(items.length >> 1));
  const merged = [];
  let i = 0;
  let j = 0;
  while (i < left.length && j < right.length) merged.push(left[i] <= right[j] ? left[i++] : right[j++]);
  return merged.concat(left.slice(i), right.slice(j));
}

function grown(tree, key) {
  if (tree === null) return { left: null, here: key, right: null };
  const { left, here, right } = tree;
  return key < here ? { left: grown(left, key), here, right } : { left, here, right: grown(right, key) };
}

const height = (tree) => (tree === null ? 0 : 1 + Math.max(height(tree.left), height(tree.right)));

const keys = Array.from({ length: 80000 }, (_, n) => (n * 7919) % 100003);
const tree = keys.slice(0, 30000).reduce(grown, null);
console.log(`${queens(9, [])} ${mergeSort(keys)[500]} ${height(tree)}`);
