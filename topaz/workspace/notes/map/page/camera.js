// Where the dots fall on the screen, and the gestures and keys that change it. D3 zooms and pans; turning is ours.

const RADIANS_PER_PIXEL = 0.008;
const KEY_STEP_PIXELS = 30;
const ZOOM_STEP = 1.6;
// Before and after the cloud, across and down. The buttons for zooming lie in the last.
const MARGINS = [
  [28, 28],
  [24, 48],
];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const along = (axis, place) => axis[0] * place[0] + axis[1] * place[1] + axis[2] * place[2];

class Camera {
  constructor(surface, onChange) {
    Object.assign(this, { surface, onChange, dots: [], dragTurns: true, transform: d3.zoomIdentity });
    // Two fingers always belong to the zoom, which keeps a gesture that it has taken from the drag.
    const turns = (event) =>
      this.dragTurns && (event.touches ? event.touches.length === 1 : !event.shiftKey && !event.button);
    this.zoom = d3.zoom().scaleExtent([0.4, 80]).clickDistance(4);
    this.zoom.filter((event) => ["wheel", "dblclick"].includes(event.type) || (event.button !== 2 && !turns(event)));
    this.zoom.on("zoom", ({ transform }) => {
      this.transform = transform;
      onChange();
    });
    const drag = d3.drag().filter(turns).clickDistance(4).container(surface);
    drag.on("start", () => this.choosePivot()).on("drag", ({ dx, dy }) => this.turn(dx, dy));
    this.target = d3.select(surface).call(this.zoom).call(drag);
    surface.onkeydown = (event) => this.onKey(event);
  }

  // A dot has its `place` in space. `project` gives it `x` and `y` in pixels, and a `depth` that grows to the front.
  // No two places are nearer than `gap`, seen from the front.
  show(dots, gap) {
    Object.assign(this, { dots, gap });
    this.reset();
  }

  reset() {
    Object.assign(this, { yaw: 0, pitch: 0, shift: [0, 0], pivot: [0, 0, 0] });
    this.target.interrupt().call(this.zoom.transform, d3.zoomIdentity);
    this.fit();
  }

  // Unzoomed and unturned, the cloud fills the surface.
  fit() {
    [this.width, this.height] = [this.surface.clientWidth, this.surface.clientHeight];
    const bounds = [0, 1].map((axis) => {
      const widen = ([low, high], { place }) => [Math.min(low, place[axis]), Math.max(high, place[axis])];
      return this.dots.reduce(widen, [-0.3, 0.3]);
    });
    const room = [this.width, this.height].map((length, axis) => Math.max(length - sum(MARGINS[axis]), 1));
    this.scale = Math.min(...bounds.map(([low, high], axis) => room[axis] / (high - low)));
    this.origin = bounds.map(([low, high], axis) => MARGINS[axis][0] + (room[axis] - this.scale * (low + high)) / 2);
    this.onChange();
  }

  // As large as the gap allows. But one tight group must not turn every dot of a small vault into a speck.
  get dotRadius() {
    const least = Math.max(1, Math.min(3, 50 / Math.sqrt(this.dots.length)));
    return Math.max(least, Math.min(6, 0.42 * this.gap * this.scale * this.transform.k ** 0.8));
  }

  // The directions in space that now run across the screen, down it, and out of it.
  axes() {
    const { sin, cos } = Math;
    const { yaw, pitch } = this;
    return [
      [cos(yaw), 0, sin(yaw)],
      [-sin(yaw) * sin(pitch), cos(pitch), cos(yaw) * sin(pitch)],
      [-sin(yaw) * cos(pitch), -sin(pitch), cos(yaw) * cos(pitch)],
    ];
  }

  project() {
    const [across, down, out] = this.axes();
    const [left, top] = this.transform.apply(this.origin.map((pixels, axis) => pixels + this.scale * this.shift[axis]));
    const scale = this.scale * this.transform.k;
    for (const dot of this.dots) {
      dot.x = left + scale * along(across, dot.place);
      dot.y = top + scale * along(down, dot.place);
      dot.depth = along(out, dot.place);
      dot.isInView = dot.x >= 0 && dot.x <= this.width && dot.y >= 0 && dot.y <= this.height;
    }
  }

  nearestDot(x, y, within = Infinity) {
    let nearest = null;
    for (const dot of this.dots) {
      const distance = Math.hypot(dot.x - x, dot.y - y);
      if (distance < within) [nearest, within] = [dot, distance];
    }
    return nearest;
  }

  // Zoomed in, a turn about the cloud's middle would swing away what the reader is looking at.
  choosePivot() {
    const dot = this.transform.k > 1.3 && this.nearestDot(this.width / 2, this.height / 2);
    this.pivot = dot ? dot.place : [0, 0, 0];
  }

  turn(across, down) {
    const pivotNow = () => this.axes().map((axis) => along(axis, this.pivot));
    const before = pivotNow();
    this.yaw += across * RADIANS_PER_PIXEL;
    this.pitch = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, this.pitch + down * RADIANS_PER_PIXEL));
    const after = pivotNow();
    this.shift = this.shift.map((shift, axis) => shift + before[axis] - after[axis]);
    this.onChange();
  }

  smoothly() {
    return matchMedia("(prefers-reduced-motion: reduce)").matches
      ? this.target
      : this.target.transition().duration(250);
  }

  zoomBy(factor) {
    this.smoothly().call(this.zoom.scaleBy, factor);
  }

  bringIntoView(dot) {
    this.project();
    if (!dot.isInView) this.smoothly().call(this.zoom.translateTo, ...this.transform.invert([dot.x, dot.y]));
  }

  onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const step = ARROWS[event.key]?.map((way) => way * KEY_STEP_PIXELS);
    if (step && this.dragTurns && !event.shiftKey) {
      this.choosePivot();
      this.turn(...step);
    } else if (step) this.target.call(this.zoom.translateBy, ...step.map((pixels) => -pixels / this.transform.k));
    else if (event.key === "+" || event.key === "=") this.zoomBy(ZOOM_STEP);
    else if (event.key === "-") this.zoomBy(1 / ZOOM_STEP);
    else if (event.key === "0") this.reset();
    else return;
    event.preventDefault();
  }
}
