// A lane for each thread, with its windows, its steps and the path that the scheduler took.

const ROW = 19, LANE_FOOT = 22, WINDOW_COLOURS = 6;

// nest gives each of one thread's windows the first row that is free for it, and counts the rows.
function nest(windows) {
  const ends = [];
  for (const span of windows.sort((a, b) => a.from - b.from || b.to - a.to)) {
    span.row = ends.findIndex((end) => end < span.from);
    if (span.row < 0) span.row = ends.length;
    ends[span.row] = span.to;
  }
  return ends.length;
}

class Timeline {
  // shown lists the indices of the steps to draw; pick is told of the one under the pointer.
  constructor(element, story, shown, pick) {
    this.shown = shown;
    const windows = story.windows ?? [], names = [...new Set(windows.map((span) => span.name))];
    const lanes = new Map();
    let height = 16;
    for (const thread of story.threads) {
      const own = windows.filter((span) => span.thread === thread), size = nest(own) * ROW + LANE_FOOT + 6;
      lanes.set(thread, { top: height, size, track: height + size - LANE_FOOT / 2, windows: own });
      height += size;
    }

    const labels = html("div", { class: "labels" }, story.threads.map((thread) => {
      const label = html("div", {}, threadBadge(story, thread));
      label.style.height = `${lanes.get(thread).size}px`;
      return label;
    }));
    this.scroller = html("div", { class: "scroll" });
    element.replaceChildren(labels, this.scroller);
    const pitch = (this.pitch = Math.max(9, Math.floor((100 * (this.scroller.clientWidth - 1)) / shown.length) / 100));
    const width = pitch * shown.length, x = (column) => (column + 0.5) * pitch;
    const y = (index) => lanes.get(story.steps[index].thread).track;

    const drawWindow = (span, lane) => {
      // A window whose steps are all hidden is a sliver between its neighbours.
      const left = shown.findLastIndex((index) => index < span.from) + 1, right = shown.findLastIndex((index) => index <= span.to) + 1;
      const w = Math.max((right - left) * pitch - 2, 3), top = lane.top + 5 + span.row * ROW, room = Math.floor((w - 6) / CHAR);
      return svg("g", { class: `window colour-${names.indexOf(span.name) % WINDOW_COLOURS}` },
        svg("title", {}, `${span.thread}: ${span.name}, steps ${span.from + 1} to ${span.to + 1}`),
        svg("rect", { x: left * pitch + 1, y: top, width: w, height: ROW - 2, rx: 3 }),
        room > 1 && svg("text", { x: left * pitch + 5, y: top + 12.5 }, clip(span.name, room)));
    };
    const drawStep = (index, column) => {
      const step = story.steps[index], title = svg("title", {}, `${index + 1}. ${step.text}`);
      if (!step.breaks) {
        return svg("circle", { class: threadClass(story, step.thread), cx: x(column), cy: y(index), r: step.detail ? 2 : 3.5 }, title);
      }
      return svg("g", { class: "break", transform: `translate(${x(column)} 0)` }, title,
        svg("line", { y1: 14, y2: height }),
        svg("circle", { cy: y(index), r: 7 }),
        svg("path", { d: `M-3 ${y(index) - 3}l6 6m0 -6l-6 6` }));
    };
    const every = Math.ceil(56 / pitch);
    this.cursor = svg("rect", { class: "cursor", y: 14, width: pitch, height: height - 14, rx: 3 });
    const follow = (event) => {
      if (event.buttons !== 1) return;
      const column = Math.floor((event.clientX - event.currentTarget.getBoundingClientRect().left) / pitch);
      pick(shown[Math.max(0, Math.min(column, shown.length - 1))]);
    };
    this.scroller.append(svg("svg", { width, height, role: "img", "aria-label": "Timeline", onpointerdown: follow, onpointermove: follow },
      [...lanes.values()].map((lane) => svg("line", { class: "rule", x2: width, y1: lane.top + 0.5, y2: lane.top + 0.5 })),
      shown.map((index, column) => column % every === 0 && svg("text", { class: "tick", x: x(column), y: 10 }, String(index + 1))),
      this.cursor,
      [...lanes.values()].map((lane) => lane.windows.map((span) => drawWindow(span, lane))),
      svg("path", { class: "schedule", d: shown.map((index, column) => `${column ? "V" : `M${x(0)} `}${y(index)}H${column + 1 < shown.length ? (column + 1) * pitch : x(column)}`).join("") }),
      shown.map(drawStep)));
  }

  select(index) {
    this.cursor.setAttribute("x", this.shown.indexOf(index) * this.pitch);
    reveal(this.scroller, this.cursor, "x");
  }
}

const THREAD_COLOURS = 5;
const threadClass = (story, thread) => `thread-${story.threads.indexOf(thread) % THREAD_COLOURS}`;
const threadBadge = (story, thread) => html("span", { class: `thread ${threadClass(story, thread)}` }, thread);
