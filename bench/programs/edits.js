function distance(a, b) {
  const table = Array.from({ length: a.length + 1 }, () => new Array(b.length + 1).fill(0));
  for (let i = 0; i <= a.length; i++) table[i][0] = i;
  for (let j = 0; j <= b.length; j++) table[0][j] = j;
  for (let i = 1; i <= a.length; i++) {
    for (let j = 1; j <= b.length; j++) {
      const cost = a[i - 1] === b[j - 1] ? 0 : 1;
      table[i][j] = Math.min(table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + cost);
    }
  }
  return table[a.length][b.length];
}

function knapsack(weights, values, capacity) {
  const best = new Array(capacity + 1).fill(0);
  weights.forEach((weight, item) => {
    for (let room = capacity; room >= weight; room--) {
      best[room] = Math.max(best[room], best[room - weight] + values[item]);
    }
  });
  return best[capacity];
}

const listed = (length, item) => Array.from({ length }, (_, n) => item(n));
const letters = "acgt";
const edits = distance(listed(1000, (n) => letters[((n * n) % 7) % 4]), listed(1000, (n) => letters[((n * 5) % 11) % 4]));
const best = knapsack(listed(200, (n) => (((n + 1) * 7) % 90) + 1), listed(200, (n) => ((n + 1) * 13) % 500), 10000);
console.log(`${edits}\n${best}`);
