// A stick figure that plays in a loop, and turns when dragged.
"use strict";

const BONE_COLOURS = ["#46535f", "#1f6feb", "#1f6feb", "#e8710a", "#e8710a"]; // spine, left, right
const END_HOLD_S = 0.5;
const LOOK_DOWN_RAD = 0.25;

class Player {
  constructor(element) {
    this.element = element;
    this.canvas = element.querySelector("canvas");
    this.slider = element.querySelector("input");
    this.button = element.querySelector("button");
    this.turn = -0.7;
    this.clock = 0;
    this.play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
    this.button.onclick = () => this.play(!this.playing);
    this.slider.oninput = () => {
      this.play(false);
      this.clock = this.slider.valueAsNumber * this.primitive.seconds;
      this.draw();
    };
    this.canvas.onpointermove = (event) => {
      if (!event.buttons) return;
      this.turn += event.movementX / 80;
      this.draw();
    };
    requestAnimationFrame((now) => this.tick(now, now));
  }

  play(playing) {
    this.playing = playing;
    this.button.textContent = playing ? "Pause" : "Play";
  }

  show(primitive) {
    this.primitive = primitive;
    this.clock = 0;
    const seen = primitive.points.flat().filter((point) => !point.includes(null));
    this.element.hidden = !seen.length;
    if (primitive.reference) seen.push([0, 0, 0]);
    const [low, high] = [Math.min, Math.max].map((pick) =>
      [0, 1, 2].map((axis) => seen.reduce((most, point) => pick(most, point[axis]), seen[0]?.[axis])));
    this.centre = low.map((value, axis) => (value + high[axis]) / 2);
    this.scale = (0.84 * this.canvas.width) / Math.max(0.1, ...high.map((value, axis) => value - low[axis]));
    this.draw();
  }

  tick(now, before) {
    if (this.playing && this.primitive) {
      this.clock = (this.clock + (now - before) / 1000) % (this.primitive.seconds + END_HOLD_S);
      this.draw();
    }
    requestAnimationFrame((next) => this.tick(next, now));
  }

  project(point) {
    const [x, y, z] = point.map((value, axis) => value - this.centre[axis]);
    const across = x * Math.cos(this.turn) - y * Math.sin(this.turn);
    const away = x * Math.sin(this.turn) + y * Math.cos(this.turn);
    const up = z * Math.cos(LOOK_DOWN_RAD) + away * Math.sin(LOOK_DOWN_RAD);
    return [this.canvas.width / 2 + this.scale * across, this.canvas.height / 2 - this.scale * up];
  }

  pose(phase) {
    const frames = this.primitive.points;
    const position = phase * (frames.length - 1);
    const [before, after] = [frames[Math.floor(position)], frames[Math.ceil(position)]];
    const blend = (point, i) => point.map((value, axis) => value + (position % 1) * (after[i][axis] - value));
    return before.map((point, i) => (point.includes(null) ? null : blend(point, i)));
  }

  line(points, colour, width) {
    const pen = this.canvas.getContext("2d");
    Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
    pen.beginPath();
    for (const point of points) pen.lineTo(...this.project(point));
    pen.stroke();
  }

  draw() {
    const { points, bones, seconds, reference } = this.primitive;
    const phase = Math.min(Math.max(this.clock / seconds, 0), 1);
    const pose = this.pose(phase);
    const dot = (point, colour, width) => this.line([point, point.map((value) => value + 1e-4)], colour, width);
    this.slider.value = phase;
    this.canvas.getContext("2d").clearRect(0, 0, this.canvas.width, this.canvas.height);
    if (reference) dot([0, 0, 0], INK, 26);
    if (!bones.length) {
      pose.forEach((point, i) => point && this.line(points.map((frame) => frame[i]), GREY, 2));
      for (const point of pose) if (point) dot(point, BONE_COLOURS[1], 16);
      return;
    }
    const [x, y] = this.centre;
    this.line([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]].map(([a, b]) => [x + 0.4 * a, y + 0.4 * b, 0]), GREY, 2);
    bones.forEach((chain, i) => this.line(chain.map((index) => pose[index]), BONE_COLOURS[i], 10));
    dot(pose[bones[0].at(-1)], BONE_COLOURS[0], 0.18 * this.scale);
  }
}
