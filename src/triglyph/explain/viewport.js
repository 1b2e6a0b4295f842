// The canvas: where the picture lies on it, and redrawing.

const canvas = document.getElementById("view"),
  context = canvas.getContext("2d");
const view = { scale: 1, x: 0, y: 0, isFitted: true }; // x, y: where the image's corner is on the screen
const marks = { outlines: [], pin: null }; // what is being inspected
const toImage = ([x, y]) => [(x - view.x) / view.scale, (y - view.y) / view.scale];
const toScreen = ([x, y]) => [x * view.scale + view.x, y * view.scale + view.y];

// The layers are drawn apart and kept, so that pointing only adds its marks and dragging only moves that picture.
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
  const chosen = LAYERS.filter((layer) => layer.isOn).sort((one, other) => one.depth - other.depth);
  for (const layer of chosen) layer.draw(target, { unit: 1 / scale, sees, isAlone: chosen.length === 1 });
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
  const unit = 1 / view.scale;
  strokeAll(context, "#fff", 2 * unit, unit, marks.outlines, outline);
  strokeAll(context, "#fff", 2 * unit, unit, marks.pin ? [marks.pin] : [], (path, [x, y]) => {
    outline(path, [x - 9 * unit, y, x + 9 * unit, y], false);
    outline(path, [x, y - 9 * unit, x, y + 9 * unit], false);
  });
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

const middleOfView = () => [canvas.clientWidth / 2, canvas.clientHeight / 2];

/** About a point of the screen. */
function zoom(factor, [x, y]) {
  const scale = Math.min(Math.max(view.scale * factor, fittingScale() / 2), Math.max(40, fittingScale()));
  moved({ scale, x: x - ((x - view.x) * scale) / view.scale, y: y - ((y - view.y) * scale) / view.scale });
}

const pan = (across, down) => moved({ x: view.x + across, y: view.y + down });

/** Move the picture no more than it takes to bring a point of it well inside the canvas. */
function reveal(point) {
  const [across, down] = toScreen(point).map((at, axis) => {
    const room = axis ? canvas.clientHeight : canvas.clientWidth;
    return at < 0 || at > room ? Math.min(Math.max(at, room / 4), (3 * room) / 4) - at : 0;
  });
  if (across || down) pan(across, down);
}

addEventListener("resize", () => (view.isFitted ? fit() : render()));
