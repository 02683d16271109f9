// One recording: a zoomable plot of the stretch in view, over a strip that shows the whole of it.
"use strict";

const OPENING_VIEW_S = 300;
const INSTANCE_VIEW_S = 30;
const MOST_LABELLED_BARS = 120;
const MOST_QUOTES = 8;

function spanBars(spans, row, colour) {
  const labelled = spans.length <= MOST_LABELLED_BARS;
  return {
    type: "bar",
    orientation: "h",
    yaxis: "y2",
    y: spans.map(() => row),
    base: spans.map(([start]) => start),
    x: spans.map(([start, end]) => end - start),
    text: labelled ? spans.map(([, , label]) => plain(label)) : [],
    textposition: "inside",
    insidetextanchor: "middle",
    textangle: 0,
    hovertext: spans.map(([start, end, label]) => `${plain(label || "unassigned")}: ${start}–${end} s`),
    hoverinfo: "text",
    marker: { color: spans.map(([, , label]) => colour(label)), line: { color: "white", width: labelled ? 1 : 0 } },
  };
}

class Timeline {
  constructor(element, take, speedRate, colour, onPick) {
    Object.assign(this, { element, take, speedRate, colour, onPick });
    this.plot = element.querySelector(".timeline");
    this.strip = element.querySelector("canvas");
    this.view = [take.start, Math.min(take.end, take.start + OPENING_VIEW_S)];
    this.strip.onpointerdown = this.strip.onpointermove = (event) => {
      if (!event.buttons) return;
      const time = take.start + (event.offsetX / this.strip.clientWidth) * (take.end - take.start);
      this.centreOn(time, this.view[1] - this.view[0]);
    };
    // It is drawn when it first comes into view: a run may have hundreds of recordings.
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      this.draw().then(() => this.listen());
    }, { rootMargin: "2000px" });
    observer.observe(element);
  }

  listen() {
    this.plot.on("plotly_click", ({ points }) => this.onPick(points[0].customdata));
    this.plot.on("plotly_doubleclick", () => this.show(this.take.start, this.take.end));
    this.plot.on("plotly_relayout", (change) => "xaxis.range[0]" in change && this.show(...this.plot.layout.xaxis.range));
  }

  show(from, to) {
    this.view = [from, to];
    cancelAnimationFrame(this.pending);
    this.pending = requestAnimationFrame(() => this.draw());
  }

  centreOn(time, width) {
    const { start, end } = this.take;
    const from = Math.max(start, Math.min(time - width / 2, end - width));
    this.show(from, Math.min(from + width, end));
  }

  // Brings one segment into view, and outlines it.
  visit(segment) {
    this.visited = segment;
    this.centreOn((segment[0] + segment[1]) / 2, Math.max(INSTANCE_VIEW_S, 2 * (segment[1] - segment[0])));
    this.element.scrollIntoView({ block: "nearest" });
  }

  mark(name) {
    this.marked = name;
    this.drawStrip();
  }

  // Plotly gets only what is in view, so that an hour zooms as promptly as a minute.
  traces() {
    const { take, speedRate } = this;
    const [from, to] = this.view;
    const inView = (spans) => spans.filter(([start, end]) => end >= from && start <= to);
    const [segments, activities, said] = [take.segments, take.activities, take.narration].map(inView);
    const first = Math.max(0, Math.floor((from - take.start) * speedRate));
    const speed = take.speed.slice(first, first + Math.ceil((to - from) * speedRate) + 2);
    const kinds = [...new Set(take.activities.map(([, , label]) => label))];
    const pale = (label) => `hsl(${(40 + 137 * kinds.indexOf(label)) % 360}, 35%, 80%)`;
    return [
      { y: speed, x0: take.start + first / speedRate, dx: 1 / speedRate, mode: "lines", hoverinfo: "skip",
        line: { width: 1, color: "#46535f" } },
      { ...spanBars(segments, "segments", this.colour), customdata: segments.map(([, , label]) => label) },
      spanBars(activities, "activities", pale),
      { x: said.map(([time]) => time), y: said.map(() => "narration"), yaxis: "y2",
        mode: said.length <= MOST_QUOTES ? "markers+text" : "markers", textposition: "middle right",
        marker: { symbol: "triangle-down", size: 9, color: INK },
        text: said.map(([, , text]) => plain(text)), hoverinfo: "text" },
    ];
  }

  draw() {
    const rows = ["segments", "activities", ...(this.take.narration.length ? ["narration"] : [])];
    const outline = ([x0, x1]) => ({ x0, x1, y0: 0, y1: 1, yref: "paper", line: { width: 1, color: INK } });
    this.drawStrip();
    return Plotly.react(this.plot, this.traces(), layoutWith({
      barmode: "overlay",
      bargap: 0.15,
      margin: { l: 72, r: 10, t: 6, b: 22 },
      uniformtext: { minsize: 10, mode: "hide" },
      shapes: this.visited ? [outline(this.visited)] : [],
      xaxis: { range: [...this.view], ticksuffix: " s", anchor: "y2", zeroline: false },
      yaxis: { domain: [0.18 * rows.length + 0.05, 1], title: { text: "speed" }, fixedrange: true, rangemode: "tozero" },
      yaxis2: { domain: [0, 0.18 * rows.length], type: "category", categoryarray: rows, range: [rows.length - 0.5, -0.5],
        fixedrange: true, dtick: 1, showgrid: false },
    }), { ...PLOT_OPTIONS, doubleClick: false });
  }

  drawStrip() {
    const { start, end, segments } = this.take;
    const { width, height } = this.strip;
    const pen = this.strip.getContext("2d");
    const pixels = width / (end - start);
    const fill = (from, to, colour, inset) => {
      pen.fillStyle = colour;
      pen.fillRect((from - start) * pixels, inset, Math.max(1, (to - from) * pixels), height - 2 * inset);
    };
    pen.clearRect(0, 0, width, height);
    fill(...this.view, "#cfe0fb", 0);
    for (const [from, to, label] of segments) {
      if (!label || label === this.marked) fill(from, to, this.colour(label), height / 4);
    }
  }
}
