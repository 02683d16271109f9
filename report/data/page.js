// Joins the tree, the timelines and the primitive on show. Users' text goes in as text nodes only.
"use strict";

function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

function factsOf({ count, seconds, shortest, longest, spread, reference }) {
  const frame = reference ? ` The hand moves in the frame of the ${reference}.` : "";
  if (count === 1) return `Shown only once: a best estimate. It takes ${seconds.toFixed(2)} s.${frame}`;
  return `Seen ${count} times. It takes ${seconds.toFixed(2)} s (${shortest.toFixed(2)} to ${longest.toFixed(2)}). `
    + `Instances lie ${Math.round(100 * spread)} % of its range from the model (RMS).${frame}`;
}

class Lesson {
  constructor(section, data) {
    this.section = section;
    this.data = data;
    this.numbers = new Map(data.primitives.map(({ name }, index) => [name, index]));
    this.buttons = new Map();
    this.colour = (name) => (this.numbers.has(name) ? colourOf(this.numbers.get(name)) : GREY);
    this.timelines = [...section.querySelectorAll(".take")].map((element, index) =>
      new Timeline(element, data.takes[index], data.speedRate, this.colour, (name) => this.pick(name)));
    if (!data.primitives.length) return;
    this.player = new Player(this.part(".player"));
    this.part(".tree").append(this.branch(null));
    this.part(".previous").onclick = () => this.visit(-1);
    this.part(".next").onclick = () => this.visit(1);
    this.select(data.primitives[0].name)?.then((plot) =>
      plot.on("plotly_click", ({ points }) => this.pick(points[0].customdata)));
  }

  part(selector) {
    return this.section.querySelector(selector);
  }

  pick(name) {
    if (!this.numbers.has(name)) return;
    this.select(name);
    this.part(".tree").scrollTop = this.buttons.get(name).offsetTop - this.part(".tree").clientHeight / 2;
    this.part(".primitive").scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  // Steps through the segments of the primitive on show, across the recordings.
  visit(step) {
    const count = this.places.length;
    this.place = this.place === null ? (step > 0 ? 0 : count - 1) : (this.place + step + count) % count;
    const [timeline, segment] = this.places[this.place];
    this.part(".where").textContent = `${this.place + 1} of ${count}: ${timeline.take.name} at ${segment[0].toFixed(1)} s`;
    timeline.visit(segment);
  }

  branch(parent) {
    const groups = this.data.groups.filter(([, above]) => above === parent).map(([name]) =>
      make("li", Object.assign(make("span", name), { className: "group" }), this.branch(name)));
    const leaves = this.data.primitives.filter((primitive) => primitive.parent === parent);
    return make("ul", ...groups, ...leaves.map((primitive) => make("li", this.leaf(primitive))));
  }

  leaf({ name, count, seconds }) {
    const swatch = make("i");
    swatch.style.background = this.colour(name);
    const button = make("button", swatch, name, make("small", `${count} × ${seconds.toFixed(1)} s`));
    button.onclick = () => this.select(name);
    this.buttons.set(name, button);
    return button;
  }

  // Returns the drawing of the graph, if there is one.
  select(name) {
    const primitive = this.data.primitives[this.numbers.get(name)];
    this.buttons.forEach((button, other) => button.setAttribute("aria-current", other === name));
    this.part(".name").textContent = name;
    this.part(".facts").textContent = factsOf(primitive);
    this.player.show(primitive);
    this.locate(name);
    drawCurves(this.part(".curves"), primitive, this.colour(name));
    drawCores(this.part(".cores"), primitive, this.colour(name));
    if (!this.data.follows.length) return;
    const links = readableLinks(this.data.follows, name);
    this.part(".some").hidden = links.length === this.data.follows.length;
    return drawFollows(this.part(".follows"), links, name, this.colour);
  }

  locate(name) {
    this.place = null;
    this.places = this.timelines.flatMap((timeline) =>
      timeline.take.segments.filter(([, , label]) => label === name).map((segment) => [timeline, segment]));
    this.timelines.forEach((timeline) => timeline.mark(name));
    this.part(".visits").hidden = !this.places.length;
    this.part(".where").textContent = `${this.places.length} in these recordings`;
  }
}

const lessons = JSON.parse(document.getElementById("lessons").textContent);
document.querySelectorAll(".lesson").forEach((section, index) => new Lesson(section, lessons[index]));
