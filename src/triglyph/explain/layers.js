// How each layer is drawn. Coordinates are the image's pixels; `unit` is one pixel of the screen.

const TINTS = ["#ff8a80", "#82b1ff", "#b9f6ca", "#ffd180", "#ea80fc", "#84ffff", "#ffffff"];
const STROKE = "#ffd60a",
  LINE = "#00e5ff",
  KEPT = "#69f0ae",
  DROPPED = "#ff9470",
  AREA = "#ff8ad8",
  GRAPH = "#c5cdeb",
  CASING = "#0a0e1e";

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
const maskInk = keep("mask", () => paintInk([STROKE], (index) => (isInMask(componentFate(index)) ? 0 : -1)));
const cover = (context, source) => context.drawImage(source, 0, 0, data.width, data.height);

function outline(context, points, isClosed = true) {
  context.moveTo(points[0], points[1]);
  for (let index = 2; index < points.length; index += 2) context.lineTo(points[index], points[index + 1]);
  if (isClosed) context.lineTo(points[0], points[1]);
}

/** Stroke many shapes over a dark casing, so that they show on any ground. One long path would be far slower. */
function strokeAll(context, colour, width, unit, items, trace) {
  const paths = range(Math.ceil(items.length / 200)).map((index) => {
    const path = new Path2D();
    items.slice(200 * index, 200 * (index + 1)).forEach((item) => trace(path, item));
    return path;
  });
  for (const [strokeStyle, lineWidth] of [
    [CASING, width + 1.5 * unit],
    [colour, width],
  ]) {
    Object.assign(context, { strokeStyle, lineWidth });
    paths.forEach((path) => context.stroke(path));
  }
}

const heights = Float32Array.from(data.layers, (_, index) => {
  const [x, y, , , , , lowX, lowY] = corners(index);
  return Math.hypot(lowX - x, lowY - y);
});
const usualSize = heights.toSorted()[heights.length >> 1] ?? 1;
/** Up to `most` pixels of the screen, and less where that would hide small text. */
const widthOf = (most, unit) => Math.min(Math.max((most * usualSize) / 20, 1.25 * unit), most * unit);

function drawOutlines(context, colour, unit, outlines) {
  strokeAll(context, colour, widthOf(2, unit), unit, outlines, outline);
}

function drawTriples(context, colour, { unit, sees }, triples) {
  const seen = triples.filter((triple) => sees(data.triples[3 * triple + 1]));
  strokeAll(context, colour, widthOf(3, unit), unit, seen, (path, triple) => {
    const [x, y, ...rest] = arc(triple);
    path.moveTo(x, y);
    path.quadraticCurveTo(...rest);
  });
}

// In the order of the panel. Those of a lower `depth` are drawn first.
const LAYERS = [
  {
    id: "lines",
    title: "Lines",
    note: "The result at this threshold",
    colour: LINE,
    depth: 4,
    isOn: true,
    count: () => state.decision.lines.length,
    draw(context, { unit }) {
      const outlines = state.decision.lines.map((line) => data.lines[line].outline);
      drawOutlines(context, LINE, unit, outlines);
    },
  },
  {
    id: "mask",
    title: "Mask",
    note: "The pixels of its strokes",
    colour: STROKE,
    depth: 2,
    isOn: true,
    draw: (context) => cover(context, maskInk()),
  },
  {
    id: "dropped",
    title: "Dropped",
    note: "Candidates and line ends left out",
    colour: DROPPED,
    depth: 3,
    isOn: true,
    count: () => droppedAreas().length,
    draw(context, { unit }) {
      const ends = shownComponents().filter((component) => componentFate(component) === "TRIMMED");
      const outlines = [...droppedAreas().map((area) => data.areas[area]), ...ends.map(corners)];
      context.setLineDash([6 * unit, 4 * unit]);
      drawOutlines(context, DROPPED, unit, outlines);
      context.setLineDash([]);
    },
  },
  {
    id: "image",
    title: "Image",
    note: "Dimmed under the other layers",
    depth: 0,
    isOn: true,
    draw(context, { isAlone }) {
      context.globalAlpha = isAlone ? 1 : 0.55;
      cover(context, picture);
      context.globalAlpha = 1;
    },
  },
  {
    id: "areas",
    title: "Candidates",
    note: "Every place that might hold text",
    colour: AREA,
    depth: 3,
    count: () => data.areas.length,
    draw: (context, { unit }) => drawOutlines(context, AREA, unit, data.areas),
  },
  {
    id: "binary",
    title: "Ink",
    note: "In a colour for each component",
    depth: 1,
    draw: (context) => cover(context, binaryInk()),
  },
  {
    id: "components",
    title: "Components",
    note: "Possible characters, green if found",
    colour: KEPT,
    depth: 5,
    count: () => shownComponents().length,
    draw(context, { unit, sees }) {
      [DROPPED, KEPT].forEach((colour, flag) => {
        const chosen = shownComponents().filter((index) => isFound(componentFate(index)) === !!flag && sees(index));
        strokeAll(context, colour, unit, unit, chosen.map(corners), outline);
      });
    },
  },
  {
    id: "graph",
    title: "Neighbours",
    note: "Components side by side",
    depth: 5,
    count: () => shownEdges().length,
    draw(context, { unit, sees }) {
      const ends = shownEdges()
        .map((edge) => row(data.edges, edge, 2))
        .filter((pair) => pair.some(sees));
      strokeAll(context, GRAPH, unit, unit, ends, (path, [a, b]) => outline(path, [...centre(a), ...centre(b)], false));
      const dot = widthOf(4, unit);
      context.fillStyle = "#fff";
      for (const [x, y] of shownComponents().filter(sees).map(centre))
        context.fillRect(x - dot / 2, y - dot / 2, dot, dot);
    },
  },
  {
    id: "high",
    title: "High triples",
    note: "Three neighbours, above threshold",
    colour: KEPT,
    depth: 7,
    count: () => highTriples().length,
    draw: (context, frame) => drawTriples(context, KEPT, frame, highTriples()),
  },
  {
    id: "low",
    title: "Low triples",
    note: "Three neighbours, not above it",
    colour: DROPPED,
    depth: 6,
    count: () => lowTriples().length,
    draw: (context, frame) => drawTriples(context, DROPPED, frame, lowTriples()),
  },
];
const isOn = (id) => LAYERS.find((layer) => layer.id === id).isOn;
