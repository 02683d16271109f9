// Joins the tree, the timelines and the primitive on show. Users' text goes in as text nodes only.
"use strict";

function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

class Lesson {
  constructor(section, data) {
    this.section = section;
    this.data = data;
    this.numbers = new Map(data.primitives.map(({ name }, index) => [name, index]));
    this.buttons = new Map();
    this.colour = (name) => (this.numbers.has(name) ? colourOf(this.numbers.get(name)) : GREY);
    section.querySelectorAll(".timeline").forEach((element, index) => this.addTimeline(element, data.takes[index]));
    if (!data.primitives.length) return;
    this.player = new Player(this.part(".player"));
    this.part(".tree").append(this.branch(null));
    if (data.follows.length) drawFollows(this.part(".follows"), data.follows, this.colour).then((plot) => this.listen(plot));
    this.select(data.primitives[0].name);
  }

  part(selector) {
    return this.section.querySelector(selector);
  }

  // A timeline is drawn when it first comes into view: a run may have hundreds of recordings.
  addTimeline(element, take) {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      drawTimeline(element, take, this.data.speedRate, this.colour).then((plot) => this.listen(plot));
    }, { rootMargin: "2000px" });
    observer.observe(element);
  }

  listen(plot) {
    plot.on("plotly_click", ({ points }) => {
      if (!this.numbers.has(points[0].customdata)) return;
      this.select(points[0].customdata);
      this.part(".primitive").scrollIntoView({ block: "nearest", behavior: "smooth" });
    });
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

  select(name) {
    const primitive = this.data.primitives[this.numbers.get(name)];
    const seen = primitive.count === 1 ? "Shown only once: a best estimate" : `Seen ${primitive.count} times`;
    const frame = primitive.reference ? ` The hand moves in the frame of the ${primitive.reference}.` : "";
    this.buttons.forEach((button, other) => button.setAttribute("aria-current", other === name));
    this.part(".name").textContent = name;
    this.part(".facts").textContent = `${seen}. It takes ${primitive.seconds.toFixed(2)} s.${frame}`;
    this.player.show(primitive);
    drawCurves(this.part(".curves"), primitive, this.colour(name));
    drawCores(this.part(".cores"), primitive, this.colour(name));
  }
}

const lessons = JSON.parse(document.getElementById("lessons").textContent);
document.querySelectorAll(".lesson").forEach((section, index) => new Lesson(section, lessons[index]));
