// The side panel: the threshold, the list of lines, and the layers.

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function summary() {
  const found = state.decision.lines.length,
    dropped = droppedAreas().length;
  const first = found ? `${counted(found, "line")} found` : "No text found";
  return dropped ? `${first}, ${counted(dropped, "candidate")} dropped` : first;
}

/** The lines in reading order, and then the dropped candidates, nearest to passing first. */
function fillList() {
  const chosen = byId("list").value;
  const lines = state.decision.lines.map((line) => {
    const { score, text } = data.lines[line];
    return new Option(`${scoreText(score)}\u2002${text ?? "(not read)"}`, `line ${line}`);
  });
  const dropped = droppedAreas()
    .toSorted((one, other) => data.areaScores[other] - data.areaScores[one])
    .map((area) => {
      const [x, y] = middleOf(data.areas[area]).map(Math.round);
      return new Option(`${scoreText(data.areaScores[area])}\u2002at ${x}, ${y}`, `area ${area}`);
    });
  const groups = [make("optgroup", { label: "Found" }, ...lines), make("optgroup", { label: "Dropped" }, ...dropped)];
  byId("list").replaceChildren(...groups.filter((group) => group.children.length));
  Object.assign(byId("list"), { value: chosen, hidden: !byId("list").length });
}

function pinChosen() {
  const [kind, number] = byId("list").value.split(" ");
  if (kind === "line") pin({ point: middleOf(data.lines[number].outline) });
  else pin({ point: middleOf(data.areas[number]), area: Number(number) });
}

function update() {
  state.decision = data.decisions[byId("threshold").value];
  state.layer = byId("layer").value ? Number(byId("layer").value) : null;
  kept.clear();
  byId("threshold-value").value = byId("threshold").ariaValueText = String(state.decision.threshold);
  byId("summary").textContent = summary();
  for (const layer of LAYERS) {
    layer.isOn = byId(layer.id).checked;
    byId(`${layer.id}-count`).textContent = layer.count?.().toLocaleString("en") ?? "";
  }
  fillList();
  render();
  showDetails();
}

document.title = `${data.name} · Triglyph`;
byId("name").textContent = data.page > 1 ? `${data.name}, page ${data.page}` : data.name;
byId("about").textContent = `Model: ${data.model} · ${data.width}×${data.height} pixels`;
Object.assign(byId("threshold"), { max: data.decisions.length - 1, value: data.firstDecision });
byId("layer").append(...Object.entries(data.layerNames).map(([layer, name]) => new Option(name, layer)));
byId("layer-choice").hidden = !byId("layer").length;
for (const { id, title, note, colour, isOn } of LAYERS) {
  const box = make("input", { id, type: "checkbox", checked: Boolean(isOn), onchange: update });
  box.style.accentColor = colour ?? GRAPH;
  const count = make("span", { id: `${id}-count`, className: "count" });
  const label = make("label", {}, box, title, count, make("span", { className: "note" }, note));
  byId(isOn ? "result-layers" : "stage-layers").append(label);
}
byId("threshold").oninput = byId("layer").onchange = update;
byId("list").onchange = pinChosen;
byId("zoom-in").onclick = zoomIn;
byId("zoom-out").onclick = zoomOut;
byId("fit").onclick = fit;
update();
fit();
