// Plays through a tie. Each replay is in a frame, so that full screen lasts from game to game.
"use strict";

(() => {
  const PAUSE_MILLISECONDS = 3000;
  const byId = (id) => document.getElementById(id);
  const games = JSON.parse(byId("games").textContent);
  const block = Number(byId("games").dataset.block);

  let current = 0; // after the last game comes the outcome
  let frame = null;
  let speed = 1;
  let timer = null;

  function showScore(played) {
    const total = (side) => Number(games.slice(0, played).reduce((sum, game) => sum + game.points[side], 0).toFixed(6));
    byId("score").textContent = `${total(0)} : ${total(1)}`;
  }

  function show(wanted, playing) {
    clearTimeout(timer);
    current = Math.max(0, Math.min(wanted, games.length));
    const over = current === games.length;
    // The number of all its games would tell whether the tie went on because it was level.
    byId("progress").textContent = over ? "" : `game ${current + 1} of ${(Math.floor(current / block) + 1) * block}`;
    byId("previous").disabled = current === 0;
    byId("next").disabled = byId("screen").hidden = over;
    byId("outcome").hidden = !over;
    showScore(current);
    history.replaceState(null, "", `#game=${current + 1}`);
    frame = over ? null : Object.assign(document.createElement("iframe"), { title: `Game ${current + 1}`, className: "loading" });
    if (frame) frame.src = `${games[current].page}#tie&speed=${speed}${playing ? "&play" : ""}`;
    byId("screen").replaceChildren(...(frame ? [frame] : []));
  }

  // A replay reports each position that it shows, the first once it has hidden its result.
  addEventListener("message", ({ source, data }) => {
    if (source !== frame?.contentWindow) return;
    if (frame.className) {
      frame.className = "";
      frame.contentWindow.focus();
    }
    speed = Number(data.speed);
    showScore(current + (data.over ? 1 : 0));
    clearTimeout(timer);
    if (data.over && data.playing) timer = setTimeout(() => show(current + 1, true), PAUSE_MILLISECONDS / Math.sqrt(speed));
  });
  byId("previous").onclick = () => show(current - 1);
  byId("next").onclick = () => show(current + 1);
  byId("full").hidden = !document.fullscreenEnabled;
  byId("full").onclick = () => (document.fullscreenElement ? document.exitFullscreen() : byId("tie").requestFullscreen());
  show((Number.parseInt(new URLSearchParams(location.hash.slice(1)).get("game"), 10) || 1) - 1);
})();
