// Plays one counterexample: keeps the timeline, the list of steps and the picture on the same step.

const MAX_ROWS = 600;

class Player {
  constructor(article) {
    const part = (this.part = (name) => article.querySelector(`.${name}`));
    this.id = article.id;
    const { story, brief, breaking } = JSON.parse(part("story").textContent);
    // A lane for each thread that takes a step, even one that the story forgot to name.
    const active = new Set(story.steps.map((step) => step.thread));
    story.threads = [...new Set([...(story.threads ?? []), ...active])].filter((thread) => active.has(thread));
    this.story = story;
    this.brief = brief;
    let state, listing;
    for (const step of story.steps) {
      if (step.state) listing = step.state.program ??= step.state.line ? listing : undefined;
    }
    this.states = story.steps.map((step) => (state = step.state ?? state));
    this.index = this.breaking = Math.max(breaking, 0);

    article.querySelector("[data-key=b]").hidden = breaking < 0;
    part("accesses").parentElement.hidden = brief.length === story.steps.length;
    part("accesses").addEventListener("change", () => this.draw());
    for (const button of article.querySelectorAll("[data-key]")) button.addEventListener("click", () => this.press(button.dataset.key));
    this.draw();
  }

  draw() {
    const { story, part } = this;
    this.shown = part("accesses").checked ? story.steps.map((_, index) => index) : this.brief;
    this.timeline = new Timeline(part("timeline"), story, this.shown, (index) => this.select(index));
    this.picture = new Picture(part("picture"), story.steps.map((step) => step.state).filter(Boolean));
    this.rows = new Map();
    this.select(this.index);
  }

  // list fills the list of steps. Of a very long story it takes only those near a position.
  list(position) {
    const { story, shown } = this, from = Math.max(0, Math.min(position - MAX_ROWS / 2, shown.length - MAX_ROWS));
    const listed = shown.slice(from, from + MAX_ROWS);
    this.rows = new Map(listed.map((index, i) => {
      const step = story.steps[index], switched = i > 0 && story.steps[listed[i - 1]].thread !== step.thread;
      return [index, html("li", { class: classes({ detail: step.detail, breaks: step.breaks, switched }), onclick: () => this.select(index) },
        html("span", { class: "number" }, String(index + 1)),
        threadBadge(story, step.thread),
        html("span", { class: "text" }, step.text, (step.breaks ?? []).map((id) => html("strong", {}, `breaks ${id}`))),
        html("span", { class: "at" }, step.at))];
    }));
    const more = (index, label) => index !== undefined && html("button", { onclick: () => this.select(index) }, label);
    this.part("steps").replaceChildren(html("div", {},
      more(shown[from - 1], "Earlier steps"), html("ol", {}, [...this.rows.values()]), more(shown[from + MAX_ROWS], "Later steps")));
  }

  // select goes to a step, or to the last one shown before it.
  select(wanted) {
    const position = Math.max(0, this.shown.findLastIndex((index) => index <= wanted));
    this.rows.get(this.index)?.removeAttribute("aria-current");
    const index = (this.index = this.shown[position]), step = this.story.steps[index];
    if (!this.rows.has(index)) this.list(position);
    this.rows.get(index).setAttribute("aria-current", "step");
    reveal(this.part("steps"), this.rows.get(index), "y");
    this.timeline.select(index);
    this.picture.show(this.states[index], this.states[position > 0 ? this.shown[position - 1] : index]);
    const within = (this.story.windows ?? []).filter((span) => span.from <= index && index <= span.to);
    this.part("position").replaceChildren(html("span", {},
      html("b", {}, `Step ${index + 1} of ${this.story.steps.length}`),
      within.map((span) => ` · ${span.thread} in ${span.name}`)));
    this.remember();
  }

  // remember puts the step in the address once it has settled: browsers limit how often that may change.
  remember() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (location.hash.split("/")[0] === `#${this.id}`) history.replaceState(null, "", `#${this.id}/${this.index + 1}`);
    }, 200);
  }

  // press acts on a key, and reports whether it was one of ours.
  press(key) {
    const { shown, index } = this, thread = (i) => this.story.steps[i].thread;
    const next = () => shown.find((i) => i > index), previous = () => shown.findLast((i) => i < index);
    const moves = {
      ArrowRight: next, j: next, ArrowLeft: previous, k: previous,
      Home: () => shown[0], End: () => shown.at(-1), b: () => this.breaking,
      "]": () => shown.find((i) => i > index && thread(i) !== thread(index)),
      "[": () => shown.findLast((i) => i < index && thread(i) !== thread(index)),
      m: () => void this.part("accesses").click(),
    };
    if (!Object.hasOwn(moves, key)) return false;
    this.select(moves[key]() ?? this.index);
    return true;
  }
}
