// The page: one view at a time, chosen by the address, and the filters of its lists.

const views = [...document.querySelectorAll(".view")], players = new Map();
let player;

// An address is #VIEW, #VIEW/STEP for a counterexample, or the id of an element within a view.
function navigate() {
  const [id, step] = location.hash.slice(1).split("/");
  const target = document.getElementById(id), view = target?.closest(".view") ?? document.getElementById(document.body.dataset.start);
  for (const other of views) other.hidden = other !== view;
  for (const link of document.querySelectorAll("nav a")) link.setAttribute("aria-current", link.hash === `#${view.dataset.tab ?? view.id}`);
  if (view.querySelector(".story") && !players.has(view)) players.set(view, new Player(view));
  player = players.get(view);
  if (player && Number(step) > 0) player.select(Number(step) - 1);
  if (target instanceof HTMLDetailsElement) {
    view.querySelector(".filter").reset();
    filter(view);
    target.open = true;
    target.scrollIntoView();
  } else {
    scrollTo(0, 0);
  }
}

// filter keeps the items that have every word typed and every value chosen, and the groups that still have items.
function filter(view) {
  const { words, ...chosen } = Object.fromEntries(new FormData(view.querySelector(".filter")));
  const wanted = words.toLowerCase().split(/\s+/), items = [...view.querySelectorAll(".item")];
  for (const item of items) {
    const text = `${item.textContent} ${item.dataset.words ?? ""}`.toLowerCase();
    item.hidden = !wanted.every((word) => text.includes(word)) ||
      Object.entries(chosen).some(([name, value]) => value && item.dataset[name] !== value);
  }
  for (const group of view.querySelectorAll(".group")) group.hidden = !group.querySelector(".item:not([hidden])");
  view.querySelector("output").value = `${items.filter((item) => !item.hidden).length} of ${items.length}`;
}

for (const form of document.querySelectorAll(".filter")) {
  const view = form.closest(".view");
  form.addEventListener("input", () => filter(view));
  form.addEventListener("submit", (event) => event.preventDefault());
  filter(view);
}

for (const button of document.querySelectorAll(".copy")) {
  button.addEventListener("click", async () => {
    const text = button.parentElement.querySelector("pre");
    getSelection().selectAllChildren(text);
    await navigator.clipboard.writeText(text.textContent);
    button.textContent = "Copied";
  });
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input[type=search], select")) return;
  const search = document.querySelector(".view:not([hidden]) input[type=search]");
  if (event.key === "/" && search) search.focus();
  else if (!player?.press(event.key)) return;
  event.preventDefault();
});
addEventListener("resize", () => player?.draw());
addEventListener("hashchange", navigate);
navigate();
