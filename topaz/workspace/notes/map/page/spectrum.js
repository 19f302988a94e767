// The singular values of the vectors, before and after centring, as a bar chart that reads out a pair of bars.

const MOST_BARS = 20;
const CHART = { width: 320, height: 190, left: 48, right: 316, top: 10, bottom: 152 };

// Each direction's part of the whole is its singular value squared.
function sharesOf(values) {
  const whole = sum(values.map((value) => value ** 2)) || 1;
  return values.map((value) => value ** 2 / whole);
}

function spectrumChart(spectrum) {
  const { width, height, left, right, top, bottom } = CHART;
  const count = Math.min(MOST_BARS, spectrum.raw.length);
  const [step, largest] = [(right - left) / count, spectrum.raw[0] || 1];
  const yOf = (value) => bottom - (value / largest) * (bottom - top);
  const text = (x, y, anchor, words, more = {}) =>
    svgElement("text", { x, y, "text-anchor": anchor, ...more }, String(words));
  const ranks = [...Array(count).keys()];

  const rules = roundValuesUpTo(largest).map((value) => [
    svgElement("line", { class: "rule", x1: left, x2: right, y1: yOf(value), y2: yOf(value) }),
    text(left - 5, yOf(value) + 4, "end", value),
  ]);
  const columns = ranks.map((rank) =>
    svgElement("rect", { class: "column", x: left + rank * step, y: top, width: step, height: bottom - top }),
  );
  const bars = ["raw", "centred"].map((view, side) =>
    ranks.map((rank) => {
      const [x, y] = [left + (rank + 0.12 + 0.38 * side) * step, yOf(spectrum[view][rank])];
      return svgElement("rect", { class: `bar-of ${view}`, x, y, width: 0.38 * step, height: bottom - y });
    }),
  );
  const numbered = ranks.filter((rank) => count <= 10 || rank === 0 || rank % 5 === 4);
  const chart = svgElement(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      tabindex: 0,
      role: "img",
      "aria-label": "The spectrum. The arrow keys read out its bars.",
    },
    columns,
    rules,
    bars,
    numbered.map((rank) => text(left + (rank + 0.5) * step, bottom + 14, "middle", rank + 1)),
    text(
      (left + right) / 2,
      height - 6,
      "middle",
      `Direction, strongest first (${count} of ${number(spectrum.raw.length)})`,
    ),
    text(-(top + bottom) / 2, 11, "middle", "Singular value", { transform: "rotate(-90)" }),
  );

  const caption = element("figcaption", { class: "quiet", "aria-live": "polite" });
  let current = 0;
  const read = (rank) => {
    current = Math.max(0, Math.min(count - 1, rank));
    columns.forEach((column, at) => column.classList.toggle("read", at === current));
    const reading = (values) => `${values[current].toFixed(2)} (${percent(sharesOf(values)[current])} of the whole)`;
    const [before, after] = [spectrum.raw, spectrum.centred].map(reading);
    caption.textContent = `Direction ${current + 1} has ${before} before centring, and ${after} after.`;
  };
  chart.onpointermove = chart.onpointerdown = (event) => read(Math.floor((d3.pointer(event, chart)[0] - left) / step));
  chart.onkeydown = (event) => read(current + (ARROWS[event.key]?.[0] ?? 0));
  read(0);
  const keys = [
    element("span", { class: "key raw" }, "before centring"),
    element("span", { class: "key centred" }, "after centring"),
  ];
  return element("figure", {}, element("p", { class: "legend" }, keys), chart, caption);
}

// From zero, in at most five steps of 1, 2 or 5 times a power of ten.
function roundValuesUpTo(largest) {
  const power = 10 ** Math.floor(Math.log10(largest / 5));
  const step = [1, 2, 5, 10].map((digit) => digit * power).find((size) => largest / size <= 5);
  return Array.from({ length: Math.floor(largest / step) + 1 }, (_, place) => Number((place * step).toPrecision(3)));
}
