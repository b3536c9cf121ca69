// Steps, plays and scrubs through a game. Move -1 is the start, and the one after the last the end.
"use strict";

(() => {
  const MOVE_MILLISECONDS = 1300;
  const STORY_REACH = 150; // a list of thousands of moves would slow every step

  const byId = (id) => document.getElementById(id);
  const game = JSON.parse(byId("game").textContent);
  const table = new ReplayTable(byId("table"), game);
  const scrubber = byId("scrubber");
  const story = byId("story");
  const end = Number(scrubber.max);
  const calm = matchMedia("(prefers-reduced-motion: reduce)");
  const notes = byId("notes") && new ReplayNotes(byId("notes"), game, end, jump);

  // A tie's page shows it in a frame, and it must then not tell how the game ends.
  const opening = new URLSearchParams(location.hash.slice(1));
  const inTie = parent !== window && opening.has("tie");
  const root = document.documentElement;

  let move = -1;
  let zoom = Infinity; // of a table of cards that fills the screen
  let viewpoint = "all";
  let shown = null; // the frames of the viewpoint, once they are unpacked
  let listed = null; // the frames in the story, and the first and last of their moves there
  let player = null;
  let addressTimer = null;
  let scrolledTo = null; // where the viewer left the page; elsewhere, the visitor has scrolled

  async function unpack(packed) {
    const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream).json();
  }

  async function see(wanted) {
    viewpoint = Object.hasOwn(game.frames, wanted) ? wanted : "all";
    const asked = viewpoint;
    document.querySelector(`#viewpoints [value="${asked}"]`).checked = true;
    const frames = await unpack(game.frames[asked]);
    if (asked !== viewpoint) return;
    shown = frames;
    table.viewer = asked === "all" ? null : Number(asked);
    byId("turn").hidden = !frames[0].board;
    story.classList.toggle("short", frames.every((frame) => frame.board && (frame.move?.length < 10 || frame.seat === null)) && game.names.length === 2);
    go(move);
  }

  function go(wanted) {
    const next = Math.max(-1, Math.min(wanted, end));
    const glides = next === move + 1 && !calm.matches;
    move = next;
    const playing = Boolean(player);
    if (move === end) pause();
    if (!shown) return;
    table.show(shown, move + 1, glides ? Math.min(450, interval() * 0.7) : 0);
    byId("told").textContent = shown[move + 1].told;
    notes?.show(move, viewpoint);
    showPosition();
    showStory();
    if (root.matches(".theatre")) fillScreen();
    else if (scrolledTo === null || scrolledTo === scrollY) uncoverSeats();
    if (inTie) parent.postMessage({ over: move === end, playing, speed: byId("speed").value }, "*");
  }

  // A board fills it by its style. Any other table never grows during a game, or it would jitter.
  function fillScreen() {
    const felt = byId("table");
    if (felt.matches(".boarded")) return;
    const room = innerHeight - byId("viewpoints").offsetHeight - document.querySelector(".console").offsetHeight - 4;
    felt.style.zoom = zoom = Math.min(zoom, Math.max(1, felt.parentElement.clientWidth / 740));
    felt.style.zoom = zoom = Math.max(0.6, Math.min(zoom, (zoom * room) / felt.getBoundingClientRect().height));
  }

  // It hides the rest of the page itself, since some phones have no full screen to give.
  function setTheatre(on) {
    root.classList.toggle("theatre", on);
    byId("full").ariaPressed = on;
    byId("table").style.zoom = "";
    zoom = Infinity;
    go(move);
  }

  function toggleFullScreen() {
    setTheatre(!root.matches(".theatre"));
    if (document.fullscreenElement) document.exitFullscreen();
    else if (root.matches(".theatre")) root.requestFullscreen?.().catch(() => {});
  }

  function turnRound() {
    table.turned = !table.turned;
    go(move);
  }

  // Scrolls the table out from under the controls, or if it is too tall, the seat that moved.
  function uncoverSeats() {
    const controls = document.querySelector(".console").getBoundingClientRect();
    const fits = byId("table").offsetHeight + controls.height <= innerHeight;
    const wanted = fits ? byId("table") : document.querySelector(".place.moved");
    const docked = controls.bottom > innerHeight - 2; // if not, the visitor is reading further down
    if (wanted && docked) {
      const { top, bottom } = wanted.getBoundingClientRect();
      scrollBy(0, Math.min(top, Math.max(0, bottom - controls.top)));
    }
    scrolledTo = scrollY;
  }

  function showPosition() {
    const label = move < 0 ? "Start" : move === end ? "End" : `Move ${move}`;
    const link = new URLSearchParams();
    if (move >= 0) link.set("move", move);
    if (viewpoint !== "all") link.set("seat", viewpoint);
    scrubber.value = move;
    scrubber.ariaValueText = label;
    Object.assign(byId("position"), { textContent: label, href: `#${link}` });
    byId("first").ariaDisabled = byId("back").ariaDisabled = move < 0;
    byId("last").ariaDisabled = byId("forward").ariaDisabled = move === end;
    if (inTie) return;
    // In the editor's frame it has no address. Two events, this and show-move, take its place.
    if (frameElement) return dispatchEvent(new CustomEvent("move-shown", { detail: move }));
    // Browsers limit how often the address may change.
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => history.replaceState(null, "", `${link}` ? `#${link}` : location.pathname), 350);
  }

  function showStory() {
    const covers = (margin) => listed.first <= Math.max(-1, move - margin) && Math.min(end, move + margin) <= listed.last;
    if (listed?.frames !== shown || !covers(20)) {
      listed = { frames: shown, first: Math.max(-1, move - STORY_REACH), last: Math.min(end, move + STORY_REACH) };
      const frames = shown.slice(listed.first + 1, listed.last + 2);
      story.replaceChildren(...frames.map((frame, offset) => storyLine(frame, listed.first + offset)));
    }
    story.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const line = story.children[move - listed.first];
    line.ariaCurrent = "step";
    story.scrollTop = line.offsetTop - (story.clientHeight - line.offsetHeight) / 2;
  }

  function storyLine(frame, number) {
    const line = document.createElement("li");
    line.textContent = (story.matches(".short") && frame.move) || frame.told;
    if (frame.seat !== null) {
      line.dataset.move = number;
      line.className = `seat-${frame.seat}${frame.seat === shown[1].seat ? " opens" : ""}`;
    }
    line.onclick = () => jump(number);
    return line;
  }

  function interval() {
    return MOVE_MILLISECONDS / byId("speed").value;
  }

  function play() {
    showPlaying(true);
    player = setTimeout(play, interval());
    go(move === end ? -1 : move + 1);
  }

  function resume() {
    scrolledTo = null;
    play();
  }

  function pause() {
    clearTimeout(player);
    player = scrolledTo = null;
    showPlaying(false);
  }

  function showPlaying(playing) {
    byId("play").classList.toggle("playing", playing);
    byId("play").ariaLabel = playing ? "Pause" : "Play";
    byId("told").ariaLive = playing ? "off" : "polite";
  }

  function jump(wanted) {
    pause();
    go(wanted);
  }

  function followAddress() {
    const link = new URLSearchParams(location.hash.slice(1));
    if (location.hash === "#content" && shown) return;
    clearTimeout(addressTimer);
    pause();
    const asked = Number.parseInt(link.get("move"), 10);
    move = Number.isNaN(asked) ? -1 : Math.max(-1, Math.min(asked, end));
    return see(link.get("seat"));
  }

  const commands = {
    first: () => jump(-1),
    back: () => jump(move - 1),
    play: () => (player ? pause() : resume()),
    forward: () => jump(move + 1),
    last: () => jump(end),
    turn: turnRound,
    full: toggleFullScreen,
  };
  const keys = {
    Home: commands.first,
    ArrowLeft: commands.back,
    " ": commands.play,
    ArrowRight: commands.forward,
    End: commands.last,
    r: turnRound,
    f: () => parent === window && toggleFullScreen(),
    v: () => see(viewpoint === "all" ? "0" : String(Number(viewpoint) + 1)),
  };

  for (const [id, command] of Object.entries(commands)) byId(id).onclick = command;
  scrubber.oninput = () => jump(Number(scrubber.value));
  byId("viewpoints").onchange = (event) => see(event.target.value);
  document.onfullscreenchange = () => setTheatre(Boolean(document.fullscreenElement));
  addEventListener("resize", () => root.matches(".theatre") && setTheatre(true));
  addEventListener("hashchange", followAddress);
  addEventListener("show-move", (event) => jump(event.detail));
  addEventListener("keydown", (event) => {
    const ownKey = event.target.matches("select") || (event.key === " " && event.target.matches("button"));
    if (ownKey || event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    keys[event.key]();
  });
  // Or the space bar would press the last button clicked, instead of playing.
  for (const button of document.querySelectorAll(".controls button")) {
    button.onmousedown = (event) => event.preventDefault();
  }
  byId("full").hidden = parent !== window;
  if (inTie) {
    root.classList.add("theatre", "untold");
    byId("speed").value = opening.get("speed");
  }
  followAddress().then(() => inTie && opening.has("play") && resume());
})();
