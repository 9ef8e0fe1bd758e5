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

  window.tiltyard = {
    verdict: () => ({ done: WOB_DONE_GLOBAL, raw: Number(WOB_RAW_REWARD_GLOBAL) }),
    // The pages predate ARIA. Their links and icons are bare spans, which a tree leaves out.
    label: () => {
      for (const span of document.querySelectorAll("#area span:not([role])")) {
        const { content, cursor } = getComputedStyle(span);
        if (span.children.length) continue;
        if (content.startsWith("url(")) {
          span.setAttribute("role", "img");
          span.setAttribute("aria-label", span.classList[0] || span.id);
        } else if (cursor === "pointer" && span.textContent.trim()) {
          span.setAttribute("role", "link");
        }
      }
    },
  };
  window.tiltyard.label();
  // Some pages add the fields of the answer, which are not for the agent.
  const said = core.getUtterance();
  return said.utterance ?? said;
}
