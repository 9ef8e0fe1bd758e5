function save(name, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

function asCell(value) {
  if (typeof value !== "string") return value ?? "";
  // A spreadsheet would run text that begins like a formula.
  return `"${(/^\s*[=+\-@]/.test(value) ? `'${value}` : value).replaceAll('"', '""')}"`;
}

function asCsv(table) {
  const valuesOf = (element) => {
    if (element.dataset.values) return JSON.parse(element.dataset.values);
    if (element.cells) return [...element.cells].flatMap(valuesOf);
    return [element.textContent.trim().replace(/\s+/g, " ")];
  };
  const rows = [...table.rows].map(valuesOf).filter((values) => values.length);
  return rows.map((values) => `${values.map(asCell).join(",")}\r\n`).join("");
}

let picked = null;

function pick(button) {
  const route = button?.dataset.pick;
  if (picked && route && picked !== route) location.hash = `#/compare/${picked}/${route}`;
  picked = picked ? null : route;
  byId("picked").hidden = !picked;
  byId("picked").firstElementChild.textContent = button?.dataset.name ?? "";
}

function switchTheme() {
  const root = document.documentElement.dataset;
  const isDark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = isDark ? "light" : "dark";
}

const CLICKS = {
  "[data-csv]": (on) => save(`${on.dataset.csv}.csv`, asCsv(on.closest(".card").querySelector("table"))),
  "[data-save]": (on) => save(on.dataset.name.split("/").at(-1), bytesOf(on.dataset.save)),
  "[data-unfold]": (on) => foldOf(on).classList.add("unfolded"),
  "[data-pick]": pick,
  "#picked button": () => pick(null),
  "#theme": switchTheme,
  // An episode's links to its own steps stay on the page, which may hold two episodes.
  'article a[href*="?step="]': (on, event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (!on.closest(".pair")) history.replaceState(null, "", on.hash);
    goToStep(on.closest("article"), Number(on.hash.split("=").at(-1)));
  },
};

addEventListener("click", (event) => {
  for (const [selector, act] of Object.entries(CLICKS)) {
    const target = event.target.closest(selector);
    if (target) act(target, event);
  }
});

addEventListener("change", ({ target }) => {
  if (!target.matches("[data-go]") || !target.value) return;
  goToStep(target.closest("article"), Number(target.value));
  target.value = "";
});

function showTip({ target }) {
  const tip = byId("tip");
  const mark = target.closest?.("[data-tip]");
  tip.hidden = !mark;
  if (!mark) return;
  tip.textContent = mark.dataset.tip;
  tip.style.left = "0";
  const box = mark.getBoundingClientRect();
  const left = box.left + box.width / 2 - tip.offsetWidth / 2;
  const above = box.top - tip.offsetHeight - 8;
  tip.style.left = `${Math.max(8, Math.min(left, innerWidth - tip.offsetWidth - 24))}px`;
  tip.style.top = `${above < 8 ? box.bottom + 8 : above}px`;
}

addEventListener("mouseover", showTip);
addEventListener("focusin", showTip);
addEventListener("wheel", () => (byId("tip").hidden = true), { passive: true });

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input")) return;
  const chart = target.closest(".strip, .lines");
  const along = { ArrowRight: 1, ArrowLeft: -1 }[key];
  const onward = { j: 1, k: -1 }[key];
  if (chart && along) {
    const marks = [...chart.querySelectorAll("[data-tip]")];
    marks.at((Math.max(marks.indexOf(target), along > 0 ? -1 : 0) + along) % marks.length)?.focus();
    event.preventDefault();
  } else if (onward) {
    const step = main.querySelector(".chosen");
    const article = (step ?? main.querySelector(".chunk"))?.closest("article");
    goToStep(article, step ? Number(step.dataset.step) + onward : 0);
  } else if (key === "Escape") {
    byId("tip").hidden = true;
    pick(null);
  } else if (key === "t") switchTheme();
  else if (/^\d$/.test(key)) document.querySelector(`nav [data-key="${key}"]`)?.click();
});
