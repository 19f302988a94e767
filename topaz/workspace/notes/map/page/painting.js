// Paints the dots and lines of one frame on the canvas.

// More would be a grey haze, and slow. Zooming in brings them back.
const MOST_BACKGROUND_LINES = 1200;
// Below this radius a square looks like a disc, and is much quicker to paint.
const SMALLEST_DISC = 2;
const PLAIN_RADIUS = 3.5;
const LINE_STYLES = {
  background: { colour: "--quiet", width: 1, alpha: 0.3 },
  linked: { colour: "--quiet", width: 1.3, alpha: 0.9 },
  centred: { colour: "--centred", width: 1.6, alpha: 1 },
  raw: { colour: "--raw", width: 2.4, alpha: 1, dashes: [5, 6] },
};

class Painter {
  constructor(canvas, camera) {
    Object.assign(this, { canvas, camera, pen: canvas.getContext("2d"), colours: new Map() });
  }

  // `lines` has pairs of dots under the names of LINE_STYLES. While some dots are `bright`, the rest are dimmed.
  paint({ lines, bright, marked, named, ringed, dimness }) {
    const { dots, dotRadius } = this.camera;
    this.clear();
    const background = lines.background.filter((line) => line[0].isInView || line[1].isInView);
    for (const [name, style] of Object.entries(LINE_STYLES)) {
      if (name !== "background") this.lines(lines[name] || [], style);
      else if (background.length <= MOST_BACKGROUND_LINES)
        this.lines(background, { ...style, alpha: style.alpha * dimness ** 0.5 });
    }
    // What is far is smaller and paler, which shows the cloud's depth as it turns.
    const nearness = (dot) => Math.max(-1, Math.min(1, dot.depth));
    for (const dot of dots) {
      if (dot.isInView && !dot.isBright)
        this.dot(dot, dotRadius * (1 + 0.25 * nearness(dot)), dot.note.colour, dimness * (0.8 + 0.2 * nearness(dot)));
    }
    // Among thousands of specks, it must be plain which one a label means.
    if (dotRadius < PLAIN_RADIUS) for (const dot of named) this.dot(dot, PLAIN_RADIUS, dot.note.colour, dimness);
    const brightRadius = bright.length > 300 ? dotRadius : Math.max(dotRadius, PLAIN_RADIUS);
    if (marked.length <= 300) for (const dot of marked) this.dot(dot, brightRadius + 2.5, "--match");
    for (const dot of bright) if (dot.isInView) this.dot(dot, brightRadius, dot.note.colour);
    for (const dot of ringed) {
      for (const [more, colour] of [
        [4, "--ink"],
        [2, "--card"],
        [0.5, dot.note.colour],
      ])
        this.dot(dot, Math.max(dotRadius, PLAIN_RADIUS) + more, colour);
    }
  }

  clear() {
    const { canvas, pen, camera } = this;
    const [width, height] = [camera.width, camera.height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, camera.width, camera.height);
    [this.ratio, this.colour] = [devicePixelRatio, null];
  }

  // Asking for a CSS variable in the middle of a frame would make the browser work out the labels' styles twice.
  colourOf(variable) {
    if (!this.colours.has(variable))
      this.colours.set(variable, getComputedStyle(this.canvas).getPropertyValue(variable));
    return this.colours.get(variable);
  }

  dot({ x, y }, radius, colour, alpha = 1) {
    const { pen } = this;
    if (colour !== this.colour) pen.fillStyle = this.colourOf((this.colour = colour));
    pen.globalAlpha = alpha;
    if (radius < SMALLEST_DISC) {
      const side = this.snapped(1.8 * radius);
      return pen.fillRect(this.snapped(x - side / 2), this.snapped(y - side / 2), side, side);
    }
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  }

  // To whole pixels of the screen, which need no smoothing.
  snapped(length) {
    return Math.round(length * this.ratio) / this.ratio;
  }

  // One by one: a single path of many crossing lines takes far longer to paint.
  lines(pairs, { colour, width, alpha, dashes = [] }) {
    const { pen } = this;
    const isCrowd = pairs.length > 100;
    pen.strokeStyle = this.colourOf(colour);
    pen.lineWidth = isCrowd ? Math.min(width, 1 / devicePixelRatio) : width;
    pen.globalAlpha = isCrowd ? Math.min(alpha, 0.3) : alpha;
    pen.setLineDash(dashes);
    for (const [one, other] of pairs.slice(0, MOST_BACKGROUND_LINES)) {
      pen.beginPath();
      pen.moveTo(one.x, one.y);
      pen.lineTo(other.x, other.y);
      pen.stroke();
    }
  }
}
