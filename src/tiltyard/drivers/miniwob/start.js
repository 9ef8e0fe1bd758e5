// Starts a page's task as upstream does, less the time limit and the score board.
(seed) => {
  Math.seedrandom(seed);
  core.setDataMode("train");
  core.startEpisodeReal();
  // The page rewards only while EP_TIMER is set, so it is stopped and not unset.
  clearTimeout(core.EP_TIMER);
  core.clearTimer();
  const style = document.head.appendChild(document.createElement("style"));
  style.textContent = "#reward-display, #click-canvas, #sync-task-cover {display: none !important}";

  // The pages predate ARIA. Their links, icons and shapes have no role, so a tree leaves them out.
  const roleOf = (element) => {
    const { backgroundColor, content, cursor } = getComputedStyle(element);
    const tag = element.localName;
    if (tag === "svg") return ["group", "drawing"];
    if (element.children.length) return null;
    const text = element.textContent.trim();
    if (tag !== "span" && tag !== "div") return ["img", text || tag];
    if (content.startsWith("url(")) return ["img", element.classList[0] || element.id];
    if (text) return tag === "span" && cursor === "pointer" ? ["link", text] : null;
    if (!element.offsetWidth || !element.offsetHeight) return null;
    return ["img", backgroundColor === "rgba(0, 0, 0, 0)" ? "blank" : backgroundColor];
  };
  const tags = "span, div, canvas, svg, circle, rect, polygon, path, line, text, tspan";
  const labelled = new Set();
  window.tiltyard = {
    verdict: () => ({ done: WOB_DONE_GLOBAL, raw: Number(WOB_RAW_REWARD_GLOBAL) }),
    label: () => {
      for (const element of labelled) {
        element.removeAttribute("role");
        element.removeAttribute("aria-label");
      }
      labelled.clear();
      for (const element of document.querySelectorAll(`#wrap :is(${tags}):not([role])`)) {
        const [role, name] = roleOf(element) ?? [];
        if (!role) continue;
        element.setAttribute("role", role);
        element.setAttribute("aria-label", name);
        labelled.add(element);
      }
    },
  };
  window.tiltyard.label();
  // Some pages add the fields of the answer, which are not for the agent.
  const said = core.getUtterance();
  return said.utterance ?? said;
}
