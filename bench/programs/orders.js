function parseOrder(line) {
  const cells = line.split(";");
  return { city: cells[0].trim(), item: cells[1].trim(), cents: Number(cells[2]) };
}

const lines = Array.from({ length: 400000 }, (_, n) => ` city${n % 7} ; item${n % 101} ;${n % 997}`);
const totals = new Map();
for (const order of lines.map(parseOrder).filter((order) => order.cents > 100)) {
  totals.set(order.city, (totals.get(order.city) ?? 0) + order.cents);
}
for (const city of [...totals.keys()].sort()) console.log(`${city} ${totals.get(city)}`);
