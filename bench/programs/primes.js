function sumOfPrimes(limit) {
  const struck = new Array(limit + 1).fill(false);
  let total = 0;
  for (let n = 2; n <= limit; n++) {
    if (!struck[n]) {
      total += n;
      for (let multiple = n * n; multiple <= limit; multiple += n) struck[multiple] = true;
    }
  }
  return total;
}

console.log(`${sumOfPrimes(5000000)}`);
