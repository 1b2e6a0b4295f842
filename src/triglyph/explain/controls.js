// The side panel, and the table that follows the pointer.

const byId = (id) => document.getElementById(id);
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const stageIsOn = (id) => STAGES.find((stage) => stage.id === id).isOn;

function update() {
  state.decision = data.decisions[byId("threshold").value];
  state.layer = byId("layer").value ? Number(byId("layer").value) : null;
  state.showsRejected = byId("rejected").checked;
  kept.clear();
  byId("threshold-value").value = byId("threshold").ariaValueText = state.decision.threshold.toFixed(2);
  for (const stage of STAGES) {
    stage.isOn = byId(stage.id).checked;
    byId(`${stage.id}-count`).value = stage.count?.().toLocaleString("en") ?? "";
  }
  render();
}

function nearest(items, placeOf, [x, y], reach) {
  let best = null;
  for (const item of items) {
    const place = placeOf(item),
      distance = Math.hypot(place[0] - x, place[1] - y);
    if (distance < reach) [best, reach] = [item, distance];
  }
  return best;
}

/** The components to mark and the rows of the table, for what lies at a point of the image. */
function describe(point) {
  const reach = Math.max(14 / view.scale, usualSize / 2),
    { triples, centres } = data;
  // The middle of a triple's arc.
  const middle = (triple) =>
    [0, 1].map((axis) => {
      const at = (member) => centres[2 * triples[3 * triple + member] + axis];
      return (at(0) + 6 * at(1) + at(2)) / 8;
    });
  const triple = stageIsOn("triples") ? nearest(shownTriples(), middle, point, reach) : null;
  if (triple !== null) {
    const values = row(data.features, triple, data.featureNames.length);
    const title = [
      `Triple, ${isAccepted(triple) ? "accepted" : "rejected"}`,
      `f = ${data.tripleScores[triple].toFixed(3)}`,
    ];
    return [
      [...row(triples, triple, 3)],
      [title, ...data.featureNames.map((name, index) => [name, values[index].toFixed(3)])],
    ];
  }
  const component = nearest(shownComponents(), centre, point, reach);
  if (component === null) return [[], []];
  const title = state.decision.accepted[component] ? "Character" : "Rejected component";
  return [[component], [[title, `f = ${data.componentScores[component].toFixed(3)}`]]];
}

function showTip(event) {
  const tip = byId("tip"),
    [marked, rows] = event.type === "pointermove" && !grip ? describe(toImage(event)) : [[], []];
  tip.replaceChildren(...rows.map((cells) => make("tr", {}, ...cells.map((cell) => make("td", {}, cell)))));
  tip.hidden = !rows.length;
  const beside = (at, size, room) => `${Math.max(at + 24 + size < room ? at + 24 : at - 24 - size, 0)}px`;
  tip.style.left = beside(event.offsetX, tip.offsetWidth, canvas.clientWidth);
  tip.style.top = beside(event.offsetY, tip.offsetHeight, canvas.clientHeight);
  view.marked = marked;
  present();
}

document.title = `${data.name} · Triglyph`;
byId("name").textContent = data.name;
byId("size").textContent = `${data.width}×${data.height} pixels`;
byId("ramp").style.background = `linear-gradient(to right, ${RAMP})`;
Object.assign(byId("threshold"), { max: data.decisions.length - 1, value: data.firstDecision });
byId("layer").append(...Object.entries(data.layerNames).map(([layer, name]) => new Option(name, layer)));
byId("layer-choice").hidden = !byId("layer").length;
for (const { id, title, note, colour, isOn } of STAGES) {
  const box = make("input", {
    id,
    type: "checkbox",
    checked: Boolean(isOn),
    style: `accent-color: ${colour ?? "#c5cdeb"}`,
  });
  const count = make("output", { id: `${id}-count` });
  byId("stages").append(make("label", {}, box, title, count, make("span", { className: "note" }, note)));
}
for (const control of document.querySelectorAll("input, select")) {
  control.addEventListener(control.type === "range" ? "input" : "change", update);
}
byId("zoom-in").onclick = () => zoom(1.6);
byId("zoom-out").onclick = () => zoom(1 / 1.6);
byId("fit").onclick = fit;
for (const type of ["pointermove", "pointerleave", "wheel"]) canvas.addEventListener(type, showTip, { passive: true });
// Thousands of rejected triples would hide everything else.
byId("rejected").checked = data.tripleScores.filter((_, triple) => !isAccepted(triple)).length < 2000;
update();
fit();
