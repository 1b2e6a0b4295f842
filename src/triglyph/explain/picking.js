// What lies at a point of the image. A pick has a line, an area, a component and a triple, any of them undefined.

const REACH = 8; // pixels of the screen by which a pointer may miss

/** From a point to an outline of x, y pairs: 0 inside it, if it is closed. */
function distanceTo(points, [x, y], isClosed = true) {
  let least = Infinity,
    isInside = false;
  for (let index = isClosed ? 0 : 2; index < points.length; index += 2) {
    const [fromX, fromY] = [points.at(index - 2), points.at(index - 1)];
    const [across, down] = [points[index] - fromX, points[index + 1] - fromY];
    const along = ((x - fromX) * across + (y - fromY) * down) / (across ** 2 + down ** 2 || 1);
    const share = Math.min(Math.max(along, 0), 1);
    least = Math.min(least, Math.hypot(fromX + share * across - x, fromY + share * down - y));
    if (fromY > y !== points[index + 1] > y && x < fromX + ((y - fromY) * across) / down) isInside = !isInside;
  }
  return isClosed && isInside ? 0 : least;
}

/** The item with the least measure, if that is below `limit`. */
function least(items, measure, limit = Infinity) {
  let best;
  for (const item of items) {
    const value = measure(item);
    if (value < limit) [best, limit] = [item, value];
  }
  return best;
}

/** The smallest of the items that hold the point, or else the nearest within reach. */
function itemAt(items, outlineOf, point, reach) {
  const distance = (item) => distanceTo(outlineOf(item), point);
  const near = items.filter((item) => distance(item) <= reach);
  const span = (item) => distanceTo(outlineOf(item).slice(0, 2), outlineOf(item).slice(4, 6));
  return least(near, (item) => (distance(item) ? Infinity : span(item))) ?? least(near, distance);
}

function distanceToArc(triple, point, reach) {
  const curve = arc(triple);
  const offsets = (at, axis) => [0, 2, 4].map((index) => curve[index + axis] - at);
  if (point.map(offsets).some((ends) => Math.min(...ends) > reach || Math.max(...ends) < -reach)) return Infinity;
  const points = range(17).flatMap((step) => {
    const t = step / 16;
    return [0, 1].map(
      (axis) => (1 - t) ** 2 * curve[axis] + 2 * t * (1 - t) * curve[2 + axis] + t * t * curve[4 + axis],
    );
  });
  return distanceTo(points, point, false);
}

/** The middle of a line's or an area's outline, which is on it however it curves. */
function middleOf(points) {
  const last = points.length / 4 - 1,
    rungs = [Math.floor(last / 2), Math.ceil(last / 2)];
  const ends = rungs.flatMap((rung) => [2 * rung, points.length - 2 - 2 * rung]);
  return [0, 1].map((axis) => ends.reduce((sum, end) => sum + points[end + axis], 0) / 4);
}

/** The triple that gave a component its score. */
function bestTriple(component) {
  const holders = shownTriples().filter((triple) => members(triple).includes(component));
  return least(holders, (triple) => -data.tripleScores[triple]);
}

function pointedTriple(point, reach) {
  const drawn = [...(isOn("high") ? highTriples() : []), ...(isOn("low") ? lowTriples() : [])];
  return least(drawn, (triple) => distanceToArc(triple, point, reach), reach);
}

/** In a line, a letter that was found comes before another candidate's guess at the same place. */
function pickInLine(line, point, reach) {
  const isCandidate = (component) => state.layer !== null || isInMask(componentFate(component));
  return { line, component: itemAt(shownComponents().filter(isCandidate), corners, point, reach) };
}

function pickInArea(area, point) {
  const isCandidate = (component) => data.componentAreas[component] === area && !isFound(componentFate(component));
  return { area, component: itemAt(shownComponents().filter(isCandidate), corners, point, Infinity) };
}

/** A line, or else a component, or else a dropped area. */
function pickWithin(point, reach) {
  const line = itemAt(state.decision.lines, (it) => data.lines[it].outline, point, reach);
  if (line !== undefined) return pickInLine(line, point, REACH / view.scale);
  const component = itemAt(shownComponents(), corners, point, reach);
  if (component !== undefined) {
    return { component, area: droppedAreas().find((area) => area === data.componentAreas[component]) };
  }
  const area = itemAt(droppedAreas(), (it) => data.areas[it], point, reach);
  return area === undefined ? undefined : pickInArea(area, point);
}

/** `area` is a dropped one that was chosen from the list, and which others may overlap. */
function pick({ point, area }) {
  const reach = REACH / view.scale;
  const picked = droppedAreas().includes(area)
    ? pickInArea(area, point)
    : (pickWithin(point, 0) ??
      pickWithin(point, reach) ?? { area: itemAt(allAreas, (it) => data.areas[it], point, 0) });
  return { ...picked, triple: pointedTriple(point, reach) };
}
