// The panel that says, in words and numbers, what became of the thing that is pointed at.

/** To three places, or as many as it takes to show on which side of the threshold it lies. */
function scoreText(score) {
  const { threshold } = state.decision;
  const isClear = (places) => Math.sign(score.toFixed(places) - threshold) === Math.sign(score - threshold);
  return score.toFixed(range(15).find((places) => places >= 3 && isClear(places)) ?? 17);
}

function comparison(score) {
  const { threshold } = state.decision;
  return `${scoreText(score)} is ${score > threshold ? "above" : "not above"} the threshold of ${threshold}`;
}

/** `fateAt` gives something's fate in a decision. */
function remedy(fateAt) {
  const lower = data.decisions.findLast((it) => it.threshold < state.decision.threshold && isFound(fateAt(it)));
  if (lower) return `It is found with --threshold ${lower.threshold}.`;
  return "No lower stop on the slider finds it. If it is text, train a model on images like this one.";
}

// A heading and the reason, for each of the fates in `fates.py`, from the deciding score and the remedy.
const VERDICTS = {
  FOUND: () => ["Found", "It is part of a line."],
  UNCHAINED: (score) => [
    "In the mask, but in no line",
    `Its score of ${comparison(score)}, but no other character lines up with it.`,
  ],
  TRIMMED: () => [
    "Cut off the end of a line",
    "It looks much less like text than the rest of its line, as an icon or a bullet would. The threshold has no say in this.",
  ],
  OVERLAPPED: (score) => [
    "Dropped: it overlaps another line",
    `Its score of ${comparison(score)}, but it was found in the same place as another candidate, which fitted better.`,
  ],
  LOW_LINE: (score, remedy) => [
    "Dropped: low score",
    `A line is judged by the mean over its characters. Its score of ${comparison(score)}.`,
    remedy,
  ],
  LOW: (score, remedy) => ["Dropped: low score", `Its best triple's score of ${comparison(score)}.`, remedy],
  ALONE: () => ["Dropped: too few neighbours", "This model finds only three or more characters together."],
  ELSEWHERE: () => ["Found", "This candidate was not needed: another one found the same text."],
  INKLESS: () => [
    "Dropped: no ink",
    "Its strokes could not be told from their background, or another candidate took them. No threshold changes this.",
  ],
};
const NO_CANDIDATE = [
  "No candidate here",
  "The first stage saw nothing like a line of text here, so there is no score, and no threshold changes this.",
  "If it is text, it may be too small or too faint: enlarge the image, raise its contrast, or train a model on images like it.",
];
const NO_CHARACTER = ["No character here", "This place is inside a candidate, but no strokes were found at it."];

function section(id, [heading, ...sentences], ...more) {
  const paragraphs = sentences.map((sentence) => make("p", {}, sentence));
  return make("section", { id }, make("h2", {}, heading), ...paragraphs, ...more);
}

function lineSection({ score, text, confidence }) {
  const reading = text === null ? "Not read: it is illegible, not text, or in an unknown script." : "Read as:";
  return section(
    "verdict",
    ["Line found", `Its score of ${comparison(score)}.`, reading],
    ...(text === null ? [] : [make("blockquote", { dir: "auto" }, text)]),
    make("p", { className: "note" }, `Reading confidence ${confidence.toFixed(2)}`),
  );
}

function componentVerdict(component) {
  const fate = componentFate(component),
    isByLine = fate === "LOW_LINE" || fate === "OVERLAPPED";
  const score = isByLine ? data.areaScores[data.componentAreas[component]] : data.componentScores[component];
  return VERDICTS[fate](
    score,
    remedy((decision) => componentFate(component, decision)),
  );
}

function verdictSection({ line, area, component }) {
  if (line !== undefined) return lineSection(data.lines[line]);
  if (component !== undefined) return section("verdict", componentVerdict(component));
  if (area === undefined) return section("verdict", NO_CANDIDATE);
  if (isFound(areaFate(area))) return section("verdict", NO_CHARACTER);
  const help = remedy((decision) => areaFate(area, decision));
  return section("verdict", VERDICTS[areaFate(area)](data.areaScores[area], help));
}

function characterSection(component, line) {
  const fate = componentFate(component),
    score = `Its own score is ${scoreText(data.componentScores[component])}.`;
  if (fate === "ELSEWHERE") return section("character", ["Character, found", VERDICTS.ELSEWHERE()[1]]);
  if (isInMask(fate)) return section("character", ["Character, found", score]);
  if (line !== undefined) return section("character", ["Component, not in the mask", componentVerdict(component)[1]]);
  return section("character", ["Component (a possible character)", score]);
}

/** Logs are shown undone. A value outside what the scorer expects of text is marked, since that lowers the score. */
function featureTable(features, values, gaussian) {
  const rows = features.map(({ name, note, isLog, usual }, index) => {
    const shown = (value) => (isLog ? Math.exp(value) : value).toFixed(2);
    const [low, high = Infinity] = usual[gaussian],
      value = values[index];
    const expected =
      value < low ? `Unusually low: text is over ${shown(low)}` : `Unusually high: text is under ${shown(high)}`;
    const flag = value < low || value > high ? [make("strong", {}, expected)] : [];
    const label = make("code", {}, name.replace(/^log_/, ""));
    const heading = make("th", { scope: "row" }, label, make("span", { className: "note" }, note), ...flag);
    return make("tr", {}, heading, make("td", {}, shown(value)));
  });
  const key = features.some(({ note }) => note.startsWith("Log-odds")) ? "Log-odds of 0 are even; 3 is 95% sure." : "";
  return make("table", {}, make("caption", { className: "note" }, key), ...rows);
}

function tripleSection(triple, heading) {
  const values = row(data.tripleValues, triple, data.tripleFeatures.length);
  const sentence = `These three neighbours score ${scoreText(data.tripleScores[triple])} together, from these features.`;
  return section(
    "features",
    [heading, sentence],
    featureTable(data.tripleFeatures, values, data.tripleGaussians[triple]),
  );
}

function lonerSection(loner) {
  const values = row(data.lonerValues, loner, data.lonerFeatures.length);
  const words = ["Scored by itself", "It is in no group of three neighbours, so only its own features count."];
  return section("features", words, featureTable(data.lonerFeatures, values, data.lonerGaussians[loner]));
}

/** The panel's sections for a pick, and the outlines to mark. */
function detailsOf(picked) {
  const { line, area, component } = picked;
  const sections = [verdictSection(picked)],
    outlines = [data.lines[line]?.outline ?? data.areas[area]].filter(Boolean);
  if (component !== undefined) {
    sections.push(characterSection(component, line));
    outlines.push(corners(component));
  }
  const triple = picked.triple ?? (component === undefined ? undefined : bestTriple(component)),
    loner = data.loners?.indexOf(component) ?? -1;
  if (picked.triple !== undefined) {
    sections.push(tripleSection(triple, passes(triple) ? "High triple" : "Low triple"));
    outlines.push(...Array.from(members(triple), corners));
  } else if (triple !== undefined) sections.push(tripleSection(triple, "Its best triple"));
  else if (loner >= 0) sections.push(lonerSection(loner));
  return { sections, outlines };
}

// A place is a point of the image, and perhaps an area. The pinned one is shown whenever the mouse is elsewhere.
const places = { hovered: null, pinned: null };

function showDetails() {
  const place = places.hovered ?? places.pinned;
  const { sections, outlines } = place ? detailsOf(pick(place)) : { sections: [], outlines: [] };
  byId("findings").replaceChildren(...sections);
  byId("help").hidden = Boolean(place);
  Object.assign(marks, { outlines, pin: places.pinned?.point });
  present();
}

function hover(place) {
  places.hovered = place;
  showDetails();
}

function pin(place) {
  Object.assign(places, { hovered: null, pinned: place });
  if (place) reveal(place.point);
  showDetails();
  byId("announcement").textContent = byId("verdict")?.innerText ?? "";
}
