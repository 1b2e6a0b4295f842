// The contents, and how each stage is drawn. Coordinates are the image's pixels; `unit` is one pixel of the screen.

function unpack(_, value) {
  if (!value?.type) return value;
  const text = atob(value.bytes),
    bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new globalThis[value.type](bytes.buffer);
}

const data = JSON.parse(document.getElementById("contents").textContent, unpack);
const state = { decision: data.decisions[data.firstDecision], layer: null, showsRejected: true };
const picture = Object.assign(new Image(), { src: data.picture });
await picture.decode();

const RAMP = [
  "#7a4fd6",
  "#8d5fe0",
  "#a869dc",
  "#c773cc",
  "#e57fb0",
  "#f9928f",
  "#ffab70",
  "#ffc65a",
  "#f9e254",
  "#eaff66",
];
const TINTS = ["#ff8a80", "#82b1ff", "#b9f6ca", "#ffd180", "#ea80fc", "#84ffff", "#ffffff"];
const STROKE = "#ffd60a",
  LINE = "#00e5ff",
  ACCEPTED = "#69f0ae",
  REJECTED = "#ff6e6e",
  AREA = "#ff6ec8";

const range = (length) => Array.from({ length }, (_, index) => index);
const row = (column, index, width) => column.subarray(width * index, width * (index + 1));
const centre = (component) => row(data.centres, component, 2);
const isShown = (component) => state.layer === null || data.layers[component] === state.layer;
const isAccepted = (triple) => data.tripleScores[triple] > state.decision.threshold;

// What the state selects, and pictures made from that. Emptied whenever the state changes.
const kept = new Map();
const keep = (name, make) => () => kept.get(name) ?? kept.set(name, make()).get(name);
const shownComponents = keep("components", () => range(data.layers.length).filter(isShown));
const shownEdges = keep("edges", () => range(data.edges.length / 2).filter((edge) => isShown(data.edges[2 * edge])));
const layerTriples = keep("triples", () => range(data.tripleScores.length).filter((t) => isShown(data.triples[3 * t])));
const shownTriples = () => (state.showsRejected ? layerTriples() : layerTriples().filter(isAccepted));

/** The ink as a canvas. `tintOf` gives a component's place among the colours, or -1; its blobs take that colour. */
function paintInk(colours, tintOf) {
  const tints = new Map(),
    { members, runs } = data;
  for (let index = 0; index < members.length; index += 2) {
    const tint = tintOf(members[index]);
    if (tint >= 0) tints.set(members[index + 1], tint);
  }
  const canvas = new OffscreenCanvas(picture.width, picture.height),
    context = canvas.getContext("2d");
  const image = context.createImageData(canvas.width, canvas.height),
    pixels = new Uint32Array(image.data.buffer);
  const words = colours.map((hex) => Uint8Array.from([...hex.match(/\w\w/g), "ff"], (pair) => parseInt(pair, 16)));
  const values = words.map((bytes) => new Uint32Array(bytes.buffer)[0]);
  const across = canvas.width / data.width,
    down = canvas.height / data.height;
  for (let index = 0; index < runs.length; index += 4) {
    const tint = tints.get(runs[index + 3]),
      first = Math.floor(runs[index] * down) * canvas.width;
    if (tint === undefined) continue;
    pixels.fill(
      values[tint],
      first + Math.floor(runs[index + 1] * across),
      first + Math.ceil(runs[index + 2] * across),
    );
  }
  context.putImageData(image, 0, 0);
  return canvas;
}

const binaryInk = keep("binary", () => paintInk(TINTS, (index) => (isShown(index) ? index % TINTS.length : -1)));
const maskInk = keep("mask", () => paintInk([STROKE], (index) => state.decision.accepted[index] - 1));
const cover = (context, source) => context.drawImage(source, 0, 0, data.width, data.height);

function outline(context, points, isClosed = true) {
  context.moveTo(points[0], points[1]);
  for (let index = 2; index < points.length; index += 2) context.lineTo(points[index], points[index + 1]);
  if (isClosed) context.lineTo(points[0], points[1]);
}

/** Stroke many shapes, a few hundred to a path: one long path is far slower to draw. */
function strokeAll(context, colour, width, items, trace) {
  Object.assign(context, { strokeStyle: colour, lineWidth: width });
  for (let first = 0; first < items.length; first += 200) {
    context.beginPath();
    items.slice(first, first + 200).forEach((item) => trace(item));
    context.stroke();
  }
}

/** A triple is an arc past B, from halfway to A to halfway to C, so that the triples of a row lie end to end. */
function arc(triple) {
  const [a, b, c] = Array.from(row(data.triples, triple, 3), centre);
  return [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, b[0], b[1], (b[0] + c[0]) / 2, (b[1] + c[1]) / 2];
}

function drawTriples(context, { unit, sees }) {
  const steps = RAMP.map(() => [[], []]);
  for (const triple of shownTriples()) {
    const step = Math.min(Math.floor(data.tripleScores[triple] * RAMP.length), RAMP.length - 1);
    if (sees(data.triples[3 * triple + 1])) steps[step][+isAccepted(triple)].push(triple);
  }
  const trace = (triple) => {
    const [x, y, ...rest] = arc(triple);
    context.moveTo(x, y);
    context.quadraticCurveTo(...rest);
  };
  // Wide strokes would hide small text.
  const bold = Math.min(Math.max(usualSize / 6, unit), 3.5 * unit);
  steps.forEach(([rejected, accepted], step) => {
    strokeAll(context, RAMP[step], Math.max(bold / 2.5, unit), rejected, trace);
    strokeAll(context, RAMP[step], bold, accepted, trace);
  });
}

const heights = Float32Array.from(data.layers, (_, index) => {
  const [x, y, , , , , lowX, lowY] = row(data.corners, index, 8);
  return Math.hypot(lowX - x, lowY - y);
});
const usualSize = heights.toSorted()[heights.length >> 1] ?? 1;
const share = (items, test) =>
  `${items.filter(test).length.toLocaleString("en")} of ${items.length.toLocaleString("en")}`;

const STAGES = [
  {
    id: "image",
    title: "Image",
    note: "Dimmed under the other layers",
    isOn: true,
    draw(context, { isAlone }) {
      context.globalAlpha = isAlone ? 1 : 0.45;
      cover(context, picture);
      context.globalAlpha = 1;
    },
  },
  {
    id: "areas",
    title: "Located areas",
    note: "Where the locator suspects text",
    colour: AREA,
    count: () => data.areas.length,
    draw: (context, { unit }) => strokeAll(context, AREA, 1.5 * unit, data.areas, (area) => outline(context, area)),
  },
  {
    id: "binary",
    title: "Binary layers",
    note: "Their ink, in a colour for each component",
    isInk: true,
    draw: (context) => cover(context, binaryInk()),
  },
  {
    id: "components",
    title: "Components",
    note: "Green if a character, red if not",
    colour: ACCEPTED,
    count: () => share(shownComponents(), (index) => state.decision.accepted[index]),
    draw(context, { unit, sees }) {
      [REJECTED, ACCEPTED].forEach((colour, flag) => {
        const chosen = shownComponents().filter((index) => state.decision.accepted[index] === flag && sees(index));
        strokeAll(context, colour, unit, chosen, (index) => outline(context, row(data.corners, index, 8)));
      });
    },
  },
  {
    id: "graph",
    title: "Voronoi graph",
    note: "Components whose Voronoi regions touch",
    count: () => shownEdges().length,
    draw(context, { unit, sees }) {
      const ends = shownEdges()
        .map((edge) => row(data.edges, edge, 2))
        .filter((pair) => pair.some(sees));
      strokeAll(context, "#c5cdeb", unit, ends, ([a, b]) => outline(context, [...centre(a), ...centre(b)], false));
      const dot = Math.min(Math.max(usualSize / 6, unit), 5 * unit);
      context.fillStyle = "#fff";
      for (const [x, y] of shownComponents().filter(sees).map(centre))
        context.fillRect(x - dot / 2, y - dot / 2, dot, dot);
    },
  },
  {
    id: "triples",
    title: "Triples",
    note: "Coloured by f, and bold if accepted",
    colour: RAMP.at(-1),
    isOn: true,
    count: () => share(layerTriples(), isAccepted),
    draw: drawTriples,
  },
  {
    id: "lines",
    title: "Lines",
    note: "The result at this threshold",
    colour: LINE,
    isOn: true,
    count: () => state.decision.lines.length,
    draw: (context, { unit }) =>
      strokeAll(context, LINE, Math.min(Math.max(usualSize / 12, unit), 2 * unit), state.decision.lines, (line) =>
        outline(context, data.lines[line]),
      ),
  },
  {
    id: "mask",
    title: "Mask",
    note: "The ink of the characters",
    colour: STROKE,
    isInk: true,
    draw: (context) => cover(context, maskInk()),
  },
];
