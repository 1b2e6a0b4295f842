// The contents that `contents.py` wrote, and the part of them that the controls select.

function unpack(_, value) {
  if (!value?.type) return value;
  const text = atob(value.bytes),
    bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new globalThis[value.type](bytes.buffer);
}

const data = JSON.parse(document.getElementById("contents").textContent, unpack);
const state = { decision: data.decisions[data.firstDecision], layer: null };
const picture = Object.assign(new Image(), { src: data.picture });
await picture.decode();

const byId = (id) => document.getElementById(id);
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const range = (length) => Array.from({ length }, (_, index) => index);
const row = (column, index, width) => column.subarray(width * index, width * (index + 1));
const allAreas = range(data.areas.length);
const centre = (component) => row(data.centres, component, 2);
const corners = (component) => row(data.corners, component, 8);
const members = (triple) => row(data.triples, triple, 3);

const componentFate = (component, decision = state.decision) => data.fateNames[decision.componentFates[component]];
const areaFate = (area, decision = state.decision) => data.fateNames[decision.areaFates[area]];
const isInMask = (fate) => fate === "FOUND" || fate === "UNCHAINED";
const isFound = (fate) => isInMask(fate) || fate === "ELSEWHERE";
const isShown = (component) => state.layer === null || data.layers[component] === state.layer;
const passes = (triple) => data.tripleScores[triple] > state.decision.threshold;

// What the state selects, and pictures made from that. Emptied whenever the state changes.
const kept = new Map();
const keep = (name, make) => () => kept.get(name) ?? kept.set(name, make()).get(name);
// Most areas without ink are second sightings, which would bury the rest. They still answer when pointed at.
const isDropped = (fate) => !isFound(fate) && fate !== "INKLESS";
const droppedAreas = keep("dropped", () => allAreas.filter((area) => isDropped(areaFate(area))));
const shownComponents = keep("components", () => range(data.layers.length).filter(isShown));
const shownEdges = keep("edges", () => range(data.edges.length / 2).filter((edge) => isShown(data.edges[2 * edge])));
const shownTriples = keep("triples", () => range(data.tripleScores.length).filter((t) => isShown(data.triples[3 * t])));
const highTriples = keep("high", () => shownTriples().filter(passes));
const lowTriples = keep("low", () => shownTriples().filter((triple) => !passes(triple)));

/** A triple is an arc past B, from halfway to A to halfway to C, so that the triples of a row lie end to end. */
function arc(triple) {
  const [a, b, c] = Array.from(members(triple), centre);
  return [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, b[0], b[1], (b[0] + c[0]) / 2, (b[1] + c[1]) / 2];
}
