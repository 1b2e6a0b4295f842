// Moving, zooming and pointing: by mouse, by touch and by keyboard.

const ZOOM_STEP = 1.6;
const TAP_SLACK = 6; // pixels of the screen; a press that moves no farther is a click
const CURSOR_STEP = 8,
  PAN_STEP = 80; // pixels of the screen for each press of an arrow key
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const pressed = new Map(); // where each pointer that is down was last seen
let tapStart = null; // where a lone pointer went down, until it has moved or been joined by another
const positionOf = (event) => [event.offsetX, event.offsetY];
const apart = ([x, y], [otherX, otherY]) => Math.hypot(x - otherX, y - otherY);

/** The middle of the pointers that are down, and how far apart they are. */
function grip() {
  const [one, other = one] = pressed.values();
  return { middle: [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2], spread: apart(one, other) };
}

canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  pressed.set(event.pointerId, positionOf(event));
  tapStart = pressed.size === 1 ? positionOf(event) : null;
});
canvas.addEventListener("pointermove", (event) => {
  if (!pressed.has(event.pointerId)) return hover({ point: toImage(positionOf(event)) });
  if (tapStart && apart(tapStart, positionOf(event)) <= TAP_SLACK) return;
  const before = grip();
  pressed.set(event.pointerId, positionOf(event));
  const after = grip();
  tapStart = null;
  pan(after.middle[0] - before.middle[0], after.middle[1] - before.middle[1]);
  if (before.spread && after.spread) zoom(after.spread / before.spread, after.middle);
});
canvas.addEventListener("pointerup", () => tapStart && pin({ point: toImage(tapStart) }));
canvas.addEventListener("lostpointercapture", (event) => {
  pressed.delete(event.pointerId);
  tapStart = null;
});
canvas.addEventListener("pointerleave", () => hover(null));
canvas.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.06 : 0.002)), positionOf(event));
  },
  { passive: false },
);

/** Where the keyboard points on the screen: at the pin, or in the middle if there is none in sight. */
function cursor() {
  const [x, y] = places.pinned ? toScreen(places.pinned.point) : [-1, -1];
  return x >= 0 && y >= 0 && x <= canvas.clientWidth && y <= canvas.clientHeight ? [x, y] : middleOfView();
}

function moveCursor([across, down]) {
  const [x, y] = cursor();
  const [toX, toY] = toImage([x + CURSOR_STEP * across, y + CURSOR_STEP * down]);
  pin({ point: [Math.min(Math.max(toX, 0), data.width), Math.min(Math.max(toY, 0), data.height)] });
}

const zoomIn = () => zoom(ZOOM_STEP, cursor());
const zoomOut = () => zoom(1 / ZOOM_STEP, cursor());
const KEYS = { "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: fit, Escape: () => pin(null) };

canvas.addEventListener("keydown", (event) => {
  const arrow = ARROWS[event.key];
  if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || KEYS[event.key])) return;
  event.preventDefault();
  if (!arrow) KEYS[event.key]();
  else if (event.shiftKey) pan(-PAN_STEP * arrow[0], -PAN_STEP * arrow[1]);
  else moveCursor(arrow);
});
