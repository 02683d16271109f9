// The plots, drawn with Plotly.
"use strict";

const INK = "#1d2733";
const GREY = "#b6bfc9";
const PLOT_OPTIONS = { responsive: true, displayModeBar: false };

// Plotly reads some HTML tags and entities in any text: users' names must not be taken for them.
function plain(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

// Hues a golden angle apart stay distinct however many there are.
function colourOf(index) {
  return `hsl(${Math.round(212 + 137.5 * index) % 360}, 62%, ${index % 2 ? 56 : 44}%)`;
}

function layoutWith(parts) {
  return {
    font: { family: "system-ui, sans-serif", size: 12, color: INK },
    margin: { l: 72, r: 10, t: 6, b: 34 },
    showlegend: false,
    hovermode: "closest",
    ...parts,
  };
}

// Several lines as one trace, parted by nulls.
function joined(lines) {
  return lines.flatMap((line) => [...line, null]);
}

function drawCurves(element, primitive, colour) {
  const layout = layoutWith({
    grid: { rows: 2, columns: 2, pattern: "independent", xgap: 0.14, ygap: 0.3 },
    margin: { l: 40, r: 6, t: 22, b: 48 },
    showlegend: true,
    legend: { orientation: "h", y: -0.1 },
    annotations: [],
  });
  const traces = primitive.curves.flatMap((curve, index) => {
    const axis = index ? index + 1 : "";
    const times = curve.model.map((_, i) => (i * primitive.seconds) / (curve.model.length - 1));
    const shared = { xaxis: `x${axis}`, yaxis: `y${axis}`, mode: "lines", showlegend: !index };
    layout[`xaxis${axis}`] = { ticksuffix: " s", zeroline: false };
    layout[`yaxis${axis}`] = { zeroline: false };
    layout.annotations.push({ text: plain(curve.channel), xref: `x${axis} domain`, yref: `y${axis} domain`,
      x: 0, y: 1, yanchor: "bottom", showarrow: false });
    return [
      { ...shared, name: "instances from best to worst, stretched to one length", hoverinfo: "skip",
        x: joined(curve.instances.map(() => times)), y: joined(curve.instances), line: { width: 1, color: GREY } },
      { ...shared, name: "model", x: times, y: curve.model, line: { width: 3, color: colour } },
    ];
  });
  Plotly.react(element, traces, layout, PLOT_OPTIONS);
}

function drawCores(element, primitive, colour) {
  element.hidden = !primitive.cores.length;
  if (element.hidden) return;
  const trimmed = primitive.cores.flatMap((core) => [core.before, core.after]);
  const kept = primitive.cores.map((core) => core.kept);
  const reach = 2 * Math.max(...kept.flat(2).map(Math.abs));
  const traces = [["", 1], ["2", 2]].flatMap(([axis, upward]) => {
    const shared = { xaxis: `x${axis}`, yaxis: `y${axis}`, showlegend: !axis, hoverinfo: "skip" };
    const lines = (paths) => ({ ...shared, mode: "lines",
      x: joined(paths.map((path) => path[0])), y: joined(paths.map((path) => path[upward])) });
    return [
      { ...lines(trimmed), name: "trimmed transitions", line: { width: 1, color: GREY } },
      { ...lines(kept), name: "kept core", line: { width: 1.5, color: colour } },
      { ...shared, x: [0], y: [0], mode: "markers", name: plain(primitive.reference), marker: { size: 9, color: INK } },
    ];
  });
  const across = (text) => ({ title: { text }, range: [-1.5 * reach, 0.5 * reach] });
  const upward = (text, scaleanchor) => ({ title: { text }, range: [-reach / 2, reach / 2], scaleanchor });
  Plotly.react(element, traces, layoutWith({
    grid: { rows: 1, columns: 2, pattern: "independent", xgap: 0.16 },
    margin: { l: 56, r: 6, t: 30, b: 44 },
    showlegend: true,
    legend: { orientation: "h", y: 1.14 },
    xaxis: across("from above: toward the object (m)"),
    yaxis: upward("left (m)", "x"),
    xaxis2: across("from the side: toward the object (m)"),
    yaxis2: upward("up (m)", "x2"),
  }), PLOT_OPTIONS);
}

const MOST_ARROWS = 80;
const MOST_NODES = 24;

// As many links as can be read: those of the primitive on show, then the commonest.
function readableLinks(follows, selected) {
  const commonest = follows.toSorted((a, b) => b[2] - a[2]);
  const own = commonest.filter(([from, to]) => from === selected || to === selected);
  const kept = new Set();
  let names = new Set();
  for (const link of [...own, ...commonest]) {
    const more = new Set([...names, link[0], link[1]]);
    if (kept.size === MOST_ARROWS || more.size > MOST_NODES) continue;
    kept.add(link);
    names = more;
  }
  return commonest.filter((link) => kept.has(link));
}

function drawFollows(element, links, selected, colour) {
  const names = [...new Set(links.flatMap(([from, to]) => [from, to]))];
  const angle = (name) => (2 * Math.PI * names.indexOf(name)) / names.length;
  const x = (name) => 1.6 * Math.sin(angle(name));
  const y = (name) => Math.cos(angle(name));
  const arrows = links.filter(([from, to]) => from !== to).map(([from, to, count]) => {
    // Each keeps to its right, so that the way back does not hide it.
    const length = Math.hypot(x(to) - x(from), y(to) - y(from));
    const [dx, dy] = [(0.025 * (y(to) - y(from))) / length, (0.025 * (x(from) - x(to))) / length];
    return {
      ax: x(from) + dx, ay: y(from) + dy, x: x(to) + dx, y: y(to) + dy, axref: "x", ayref: "y", text: "",
      standoff: 13, startstandoff: 13, arrowhead: 2, arrowsize: 0.8, arrowcolor: colour(from),
      arrowwidth: 1 + (2.5 * count) / links[0][2], opacity: 0.35 + (0.6 * count) / links[0][2],
    };
  });
  const after = (name) => links.filter(([from]) => from === name).map(([, to, count]) => `then ${plain(to)}: ${count}`);
  const outward = (name) => {
    if (Math.abs(y(name)) < 0.6) return x(name) > 0 ? "middle right" : "middle left";
    return y(name) > 0 ? "top center" : "bottom center";
  };
  const nodes = {
    x: names.map(x), y: names.map(y), customdata: names, text: names.map(plain), mode: "markers+text",
    textposition: names.map(outward),
    hovertext: names.map((name) => after(name).join("<br>")), hoverinfo: "text",
    marker: { size: 20, color: names.map(colour), line: { color: INK, width: names.map((name) => 3 * (name === selected)) } },
  };
  const hidden = (reach) => ({ visible: false, fixedrange: true, range: [-reach, reach] });
  const layout = layoutWith({ xaxis: hidden(2.4), yaxis: hidden(1.2), annotations: arrows, margin: { l: 0, r: 0, t: 0, b: 0 } });
  return Plotly.react(element, [nodes], layout, PLOT_OPTIONS);
}
