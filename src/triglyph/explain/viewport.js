// The canvas: zooming, dragging and redrawing.

const canvas = document.getElementById("view"),
  context = canvas.getContext("2d");
const view = { scale: 1, x: 0, y: 0, isFitted: true, marked: [] }; // x, y: where the image's corner is on the screen
const toImage = (event) => [(event.offsetX - view.x) / view.scale, (event.offsetY - view.y) / view.scale];

// The stages are drawn apart and kept, so that pointing only adds its marks and dragging only moves that picture.
const scene = { canvas: new OffscreenCanvas(1, 1), scale: 1, x: 0, y: 0, cost: 0, timer: 0 };

function aim(target, { scale, x, y }) {
  const ratio = devicePixelRatio;
  target.setTransform(scale * ratio, 0, 0, scale * ratio, x * ratio, y * ratio);
}

function render() {
  const began = performance.now(),
    { scale, x, y } = view,
    { clientWidth, clientHeight } = canvas;
  canvas.width = scene.canvas.width = Math.max(Math.round(clientWidth * devicePixelRatio), 1);
  canvas.height = scene.canvas.height = Math.max(Math.round(clientHeight * devicePixelRatio), 1);
  const target = scene.canvas.getContext("2d");
  aim(target, view);
  Object.assign(target, { imageSmoothingEnabled: scale < 2, imageSmoothingQuality: "medium", lineJoin: "bevel" });
  const sees = (component) => {
    const across = data.centres[2 * component] * scale + x,
      down = data.centres[2 * component + 1] * scale + y;
    return (
      Math.abs(across - clientWidth / 2) < 1.5 * clientWidth && Math.abs(down - clientHeight / 2) < 1.5 * clientHeight
    );
  };
  const chosen = STAGES.filter((stage) => stage.isOn),
    depth = (stage) => (stage.id === "image" ? 0 : stage.isInk ? 1 : 2);
  for (const stage of chosen.sort((one, other) => depth(one) - depth(other))) {
    stage.draw(target, { unit: 1 / scale, sees, isAlone: chosen.length === 1 });
  }
  Object.assign(scene, { scale, x, y });
  present();
  scene.cost = performance.now() - began;
}

function present() {
  const growth = view.scale / scene.scale;
  context.reset();
  aim(context, { scale: growth, x: view.x - scene.x * growth, y: view.y - scene.y * growth });
  context.drawImage(scene.canvas, 0, 0, scene.canvas.width / devicePixelRatio, scene.canvas.height / devicePixelRatio);
  aim(context, view);
  const shapes = view.marked.map((component) => row(data.corners, component, 8));
  strokeAll(context, "#fff", 2 / view.scale, shapes, (points) => outline(context, points));
  const path = view.marked.flatMap((component) => [...centre(component)]);
  strokeAll(context, "#fff", 2 / view.scale, [path], (points) => outline(context, points, false));
}

/** A dense scene is redrawn only when the pointer pauses. */
function moved(changes) {
  Object.assign(view, { isFitted: false }, changes);
  present();
  clearTimeout(scene.timer);
  scene.timer = setTimeout(render, scene.cost < 25 ? 0 : 150);
}

const fittingScale = () => 0.96 * Math.min(canvas.clientWidth / data.width, canvas.clientHeight / data.height);

function fit() {
  const scale = fittingScale();
  const x = (canvas.clientWidth - scale * data.width) / 2,
    y = (canvas.clientHeight - scale * data.height) / 2;
  Object.assign(view, { scale, x, y, isFitted: true });
  render();
}

function zoom(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  const scale = Math.min(Math.max(view.scale * factor, fittingScale() / 2), Math.max(40, fittingScale()));
  moved({ scale, x: x - ((x - view.x) * scale) / view.scale, y: y - ((y - view.y) * scale) / view.scale });
}

canvas.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.06 : 0.002)), event.offsetX, event.offsetY);
  },
  { passive: false },
);

let grip = null;
canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  grip = [event.offsetX - view.x, event.offsetY - view.y];
});
canvas.addEventListener("lostpointercapture", () => (grip = null));
canvas.addEventListener(
  "pointermove",
  (event) => grip && moved({ x: event.offsetX - grip[0], y: event.offsetY - grip[1] }),
);
addEventListener("resize", () => (view.isFitted ? fit() : render()));
