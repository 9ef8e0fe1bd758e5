"use strict";
// Pages are HTML that the templates have escaped. No other text ever becomes markup.
const main = document.querySelector("main");
const byId = (id) => document.getElementById(id);
const bundle = byId("bundle") && new Map(Object.entries(JSON.parse(byId("bundle").textContent)));
const STEP_HEIGHT = 150;
let shown = { route: null, html: null };
let visit = 0;

const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

async function htmlOf(route) {
  if (!bundle) {
    const reply = await fetch(`/page?${new URLSearchParams({ route })}`).catch(() => null);
    return reply?.ok ? reply.text() : byId("unreachable").innerHTML;
  }
  if (!bundle.has(route)) return byId("absent").innerHTML;
  const packed = new Blob([bytesOf(bundle.get(route))]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("gzip"))).text();
}

async function pageOf(route) {
  const [name, ...parts] = route.split("/");
  if (name !== "compare") return htmlOf(route);
  const both = [parts.slice(0, 2), parts.slice(2)].map((ids) => htmlOf(`episode/${ids.join("/")}`));
  const [left, right] = await Promise.all(both);
  return `<div class="pair"><div>${left}</div><div>${right}</div></div>`;
}

function prepare(element) {
  for (const part of element.querySelectorAll("[data-part]")) {
    if (part.dataset.count && !part.firstChild) {
      part.style.height ||= `${part.dataset.count * STEP_HEIGHT}px`;
    }
    nearby.observe(part);
  }
  for (const link of bundle ? element.querySelectorAll('a[href^="#/episode"]') : []) {
    link.classList.toggle("absent", !bundle.has(link.getAttribute("href").slice(2).split("?")[0]));
  }
}

function load(part) {
  part.loading ??= htmlOf(part.dataset.part).then((html) => {
    if (!part.loading || html === part.html) return;
    // What is on the screen stays put when a part above it takes its real height.
    const before = part.getBoundingClientRect();
    keepingState(part, () => (part.innerHTML = part.html = html));
    part.style.height = "";
    if (before.bottom <= 80 && before.height && part.isConnected) {
      scrollBy(0, part.getBoundingClientRect().bottom - before.bottom);
    }
    prepare(part);
  });
  return part.loading;
}

// Only the steps near the screen are in the page, however long the episode is.
const nearby = new IntersectionObserver((entries) => {
  for (const { target: part, isIntersecting, boundingClientRect } of entries) {
    if (isIntersecting) load(part);
    else if (part.dataset.count && part.html && !part.contains(document.activeElement)) {
      part.style.height = `${boundingClientRect.height}px`;
      part.replaceChildren();
      part.loading = part.html = null;
    }
  }
}, { rootMargin: "3000px" });

function keepingState(element, change) {
  const folds = () => [...element.querySelectorAll("details[data-name]")];
  const buttons = () => [...element.querySelectorAll("[data-unfold]")];
  const controls = () => [...element.querySelectorAll("a, button, input, summary, [tabindex]")];
  const open = new Map(folds().map((fold) => [fold.dataset.name, fold.open]));
  const unfolded = buttons().map((button) => foldOf(button).classList.contains("unfolded"));
  const focused = controls().indexOf(document.activeElement);
  change();
  for (const fold of folds()) fold.open = open.get(fold.dataset.name) ?? fold.open;
  buttons().forEach((button, n) => unfolded[n] && foldOf(button).classList.add("unfolded"));
  controls()[focused]?.focus({ preventScroll: true });
}

const foldOf = (button) => button.closest(".long, tbody, .card");

async function goToStep(article, number) {
  const chunks = [...(article?.querySelectorAll(".chunk") ?? [])];
  const chunk = chunks.findLast((each) => Number(each.dataset.first) <= number) ?? chunks[0];
  if (!chunk) return;
  if (!chunk.html) chunk.scrollIntoView();
  const around = chunks.slice(Math.max(0, chunks.indexOf(chunk) - 1), chunks.indexOf(chunk) + 1);
  await Promise.all([...around, ...article.querySelectorAll("[data-grows]")].map(load));
  const steps = [...chunk.querySelectorAll(".step")];
  const step = steps.find((each) => Number(each.dataset.step) >= number) ?? steps.at(-1) ?? chunk;
  main.querySelector(".chosen")?.classList.remove("chosen");
  step.classList.add("chosen");
  step.scrollIntoView();
  step.focus({ preventScroll: true });
}

const places = new Map();

async function navigate() {
  const [path, query] = location.hash.slice(2).split("?");
  const route = path || "models";
  const mine = ++visit;
  if (route !== shown.route) {
    const html = await pageOf(route);
    if (mine !== visit) return;
    places.set(shown.route, scrollY);
    nearby.disconnect();
    byId("tip").hidden = true;
    main.innerHTML = html;
    prepare(main);
    shown = { route, html };
    const section = { episode: "episodes", compare: "episodes" }[route.split("/")[0]] ?? route;
    for (const link of document.querySelectorAll("nav > a")) {
      const isHere = link.hash.split("/")[1] === section.split("/")[0];
      link.ariaCurrent = isHere ? "page" : null;
    }
    scrollTo(0, main.querySelector("article") ? 0 : places.get(route) ?? 0);
    main.focus({ preventScroll: true });
  }
  main.dataset.route = route;
  const step = new URLSearchParams(query).get("step");
  if (step) await goToStep(main.querySelector("article"), Number(step));
}

// The page is drawn again in place. Parts that are loaded stay, and those that can grow reload.
async function refresh() {
  const mine = visit;
  if (!shown.route) return;
  const html = await pageOf(shown.route);
  if (mine !== visit) return;
  if (html !== shown.html) {
    const parts = () => [...main.querySelectorAll("[data-part]")];
    const old = new Map(parts().map((part) => [part.dataset.part, part]));
    const place = scrollY;
    nearby.disconnect();
    keepingState(main, () => {
      main.innerHTML = shown.html = html;
      for (const part of parts()) {
        const kept = old.get(part.dataset.part);
        if (!kept || !old.delete(part.dataset.part)) continue;
        if (!part.dataset.count || kept.dataset.count !== part.dataset.count) kept.loading = null;
        Object.assign(kept.dataset, part.dataset);
        part.replaceWith(kept);
      }
      prepare(main);
    });
    scrollTo(0, place);
  }
  for (const part of main.querySelectorAll("[data-grows]")) {
    part.loading = null;
    await load(part);
  }
}

const versionNow = () => fetch("/version").then((reply) => reply.text(), () => null);

async function follow(version) {
  for (let took = 0; ; ) {
    await new Promise((done) => setTimeout(done, Math.max(1500, 4 * took)));
    if (document.hidden || !getSelection().isCollapsed || document.activeElement.value) continue;
    const began = performance.now();
    const latest = await versionNow();
    byId("pulse").textContent = latest ? "Live" : "The viewer has stopped";
    if (latest && latest !== version) await refresh();
    version = latest;
    took = performance.now() - began;
  }
}

history.scrollRestoration = "manual";
addEventListener("hashchange", navigate);
if (bundle) navigate();
else versionNow().then((version) => navigate().then(() => follow(version)));
