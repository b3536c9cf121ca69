// The workbench on a contestant's page: keeps the draft, tries it, shows how it did, and hands it in.
"use strict";

(() => {
  const POLL_MILLISECONDS = 250;
  const WAITING = ["queued", "playing", "checking"];
  // How Python, g++, javac and Node name a line of the bot's own file.
  const PLACE = /(?<![\w/.-])(?:file:\/\/)?(?:\/bot\/)?(bot\.py|bot\.cpp|bot\.[cm]js|\w+\.java)(?:", line |, line |:)(\d+)/g;

  const byId = (id) => document.getElementById(id);
  const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
  const percent = (share) => `${Math.round(100 * share)}%`;
  const ordinal = (place) => `${place}${["st", "nd", "rd"][place - 1] ?? "th"}`;
  const editor = new Editor(byId("editor"), () => remember(draftKey(), editor.text));

  let setup = null; // the contest's games and opponents, and the bot's latest version
  let guide = null; // the chosen game's rules, reference and starters
  let practice = null; // the last one that was played, for Same deals
  let watched = null; // its game in the viewer
  let busy = true;

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children.flat().filter(Boolean));
    return made;
  }

  // The host

  async function ask(address, body) {
    const request = { method: body ? "POST" : "GET", body, headers: { "X-Arena": "1" } };
    const response = await fetch(address, request).catch(() => null);
    if (response?.ok) return response;
    const refusal = (await response?.json().catch(() => null))?.error;
    throw Object.assign(new Error(refusal ?? "The server does not answer; try again in a moment."), { passing: !refusal });
  }

  const askJson = async (...request) => (await ask(...request)).json();

  // Polls until a practice or an upload is over. It outlasts a restart of the host.
  async function outcome(address, row, describe) {
    while (WAITING.includes(row.status)) {
      say(describe(row), "busy");
      await new Promise((done) => setTimeout(done, POLL_MILLISECONDS));
      row = await askJson(`${address}/${row.id}?wait`).catch((error) => (error.passing ? row : Promise.reject(error)));
    }
    return row;
  }

  function formWith(fields) {
    const form = new FormData();
    form.set("file", new Blob([editor.text]), LANGUAGES[byId("language").value].file);
    for (const [name, value] of Object.entries(fields)) form.set(name, value);
    return form;
  }

  function say(text, tone = "") {
    if (byId("progress").textContent !== text) Object.assign(byId("progress"), { textContent: text, className: tone });
  }

  // Runs one thing at a time. The buttons stay focusable meanwhile, so the keyboard keeps its place.
  async function exclusively(job) {
    showBusy(true);
    await job().catch((error) => say(error.message, "fault"));
    showBusy(false);
  }

  function showBusy(now) {
    busy = now;
    byId("try").ariaDisabled = byId("hand-in").ariaDisabled = busy || !guide;
    byId("same-deals").ariaDisabled = busy || practice?.game !== byId("game-choice").value;
  }

  // The draft

  const storageKey = (what) => `arena ${location.pathname} ${setup.name} ${what}`;
  const draftKey = () => `draft ${byId("game-choice").value} ${byId("language").value}`;
  const ownVersion = () => (setup.latest?.language === byId("language").value ? setup.latest : null);

  function recall(what) {
    try {
      return localStorage.getItem(storageKey(what));
    } catch {
      return null; // the browser allows this site no storage
    }
  }

  function remember(what, value) {
    try {
      localStorage.setItem(storageKey(what), value);
    } catch {
      say("This browser cannot keep your draft, so copy it before you leave.", "fault");
    }
  }

  function offer(id, options, ...wanted) {
    const select = byId(id);
    select.replaceChildren(...options.map(([value, text]) => new Option(text, value)));
    select.value = wanted.find((value) => options.some(([each]) => each === value)) ?? options[0]?.[0];
  }

  async function readSetup() {
    setup = await askJson("api/editor");
    offer("game-choice", setup.games.map((game) => [game.name, game.title]), byId("game-choice").value, recall("game"));
    byId("game-choice").hidden = setup.games.length < 2;
    showChoices();
  }

  const chosenGame = () => setup.games.find((game) => game.name === byId("game-choice").value);
  const dealWord = () => (chosenGame().cards ? "deal" : "start");

  function showChoices() {
    const options = chosenGame().opponents.map(({ name, elo }) => [name, elo === null ? name : `${name} (${elo})`]);
    offer("against", options, byId("against").value, recall("against"), "random");
    for (const option of byId("deals").options) option.text = counted(Number(option.value), dealWord());
    byId("same-deals").textContent = `Same ${dealWord()}s`;
    byId("open-latest").hidden = !ownVersion();
    if (setup.latest) byId("open-latest").textContent = `Version ${setup.latest.version}`;
  }

  async function openGame() {
    guide = await askJson(`api/editor/guide?${new URLSearchParams({ game: byId("game-choice").value })}`);
    byId("rules-pane").innerHTML = guide.rules; // the host has escaped it
    const languages = Object.keys(guide.starters).map((name) => [name, LANGUAGES[name].title]);
    offer("language", languages, recall("language"), setup.latest?.language);
    openDraft();
  }

  function openDraft() {
    const language = byId("language").value;
    editor.open(recall(draftKey()) ?? ownVersion()?.text ?? guide.starters[language], LANGUAGES[language]);
    byId("reference-pane").innerHTML = guide.references[language === "python" ? "python" : "lines"];
    showChoices();
    greet();
  }

  function greet() {
    const latest = ownVersion();
    if (setup.obstacle) say(setup.obstacle, "fault");
    else if (latest && latest.text !== editor.text) say(`This is your draft. It differs from version ${latest.version}.`);
    else if (latest) say(`This is version ${latest.version}.`);
    else say(practice ? "Below is your last try. Press Try for a new one." : "Press Try to watch it play.");
  }

  // The result

  function showPane(name) {
    for (const tab of document.querySelectorAll("#workbench [role=tab]")) {
      const chosen = tab.id === `${name}-tab`;
      Object.assign(tab, { ariaSelected: chosen, tabIndex: chosen ? 0 : -1 });
      byId(tab.getAttribute("aria-controls")).hidden = !chosen;
    }
  }

  // Shows a traceback or a compiler's message, with each of its places as a way into the editor.
  function faultBox(title, text) {
    const isOwn = (file) => !file.endsWith(".java") || editor.text.includes(`class ${file.slice(0, -5)}`);
    const places = [...text.matchAll(PLACE)].filter((place) => isOwn(place[1]));
    const parts = [];
    let done = 0;
    for (const { 0: words, 2: line, index } of places) {
      const link = element("button", { type: "button", className: "link", onclick: () => editor.goTo(Number(line)) }, words);
      parts.push(text.slice(done, index), link);
      done = index + words.length;
    }
    // Python lists the innermost call last, and g++ may first say where a template was used.
    const firstError = places.find(({ 0: words, index }) => /^[:\d]* error/.test(text.slice(index + words.length)));
    const line = Number((places[0]?.[1] === "bot.py" ? places.at(-1) : (firstError ?? places[0]))?.[2]);
    const jump = line && element("button", { type: "button", className: "button", onclick: () => editor.goTo(line) }, `Go to line ${line}`);
    editor.mark(line);
    return element("div", { className: "fault-box" }, element("p", {}, element("b", {}, title), jump), element("pre", {}, parts, text.slice(done)));
  }

  function showLog(...children) {
    byId("log").hidden = false;
    byId("log").replaceChildren(...children.filter(Boolean));
    byId("log").scrollTop = 0;
  }

  const ownForfeit = (game) => game.forfeits.find((forfeit) => forfeit.seat === game.seat);
  const hasChanged = (game) => game.changed_at !== null || (game.places_before && `${game.places_before}` !== `${game.places}`);

  function standing(places, seat) {
    if (places.length > 2) return ordinal(places[seat]);
    return ["won", "drew", "lost"][1 + Math.sign(places[seat] - places[1 - seat])];
  }

  function scoreLines({ games, against, score, low, high, mean_score: mean }) {
    const tally = new Map();
    for (const game of games.toSorted((a, b) => a.places[a.seat] - b.places[b.seat])) {
      const word = standing(game.places, game.seat);
      tally.set(word, (tally.get(word) ?? 0) + 1);
    }
    const counts = [...tally].map(([word, count]) => (/^\d/.test(word) ? `${word} in ${count}` : `${word} ${count}`));
    const figure = score === null ? `${Number(mean.toPrecision(3))} points a game` : percent(score);
    const range = score === null ? "so luck has a large part in it" : `so the true score may be anywhere from ${percent(low)} to ${percent(high)}`;
    return [
      element("p", { className: "score" }, element("b", {}, figure), " against ", element("bdi", {}, against), `: ${counts.join(", ")}`),
      element("p", { className: "remark" }, `A small sample of ${counted(games.length, "game")}, ${range}.`),
    ];
  }

  function comparison(games) {
    const compared = games.filter((game) => game.places_before);
    if (!compared.length) return null;
    const changed = compared.filter(hasChanged);
    const gains = changed.map((game) => game.places_before[game.seat] - game.places[game.seat]);
    const text = changed.length
      ? `${changed.length} of ${counted(compared.length, "game")} changed: ${gains.filter((gain) => gain > 0).length} ended better (▲), ${gains.filter((gain) => gain < 0).length} worse (▼), and ${gains.filter((gain) => !gain).length} the same (●).`
      : "no game changed.";
    return `On the same ${dealWord()}s, ${text}`;
  }

  function gameButton(game) {
    const word = ownForfeit(game) ? "fault" : standing(game.places, game.seat);
    const gain = Math.sign((game.places_before ?? game.places)[game.seat] - game.places[game.seat]);
    const change = hasChanged(game) ? `, changed, and before it was ${standing(game.places_before, game.seat)}` : "";
    const label = `Game ${game.id}: ${word}${change}`;
    const properties = { type: "button", className: `game ${word === "1st" ? "won" : word}`, title: label, ariaLabel: label, onclick: () => watch(game) };
    return element("button", properties, word, change && element("i", {}, "▼●▲"[gain + 1]));
  }

  function showPractice(row) {
    if (row.status === "refused") {
      say("It did not play.", "fault");
      // The last games would pass for this text's. Same deals still has them to compare with.
      byId("summary").replaceChildren(element("p", { className: "quiet" }, "This text played no game."));
      byId("practice-games").replaceChildren();
      byId("viewer").hidden = true;
      return showLog(faultBox("It did not play", row.detail));
    }
    practice = row;
    const { games } = row;
    const faulty = games.filter(ownForfeit);
    const gifts = games.filter((game) => game.forfeits.some(({ seat }) => seat !== game.seat)).length;
    const caveats = [comparison(games), gifts && `The opponent forfeited ${counted(gifts, "game")}.`, row.detail].filter(Boolean);
    const lines = [...(games.length ? scoreLines(row) : []), ...caveats.map((text) => element("p", { className: "remark caveat" }, text))];
    byId("summary").replaceChildren(...lines);
    byId("practice-games").replaceChildren(...games.map(gameButton));
    byId("viewer").hidden = byId("log").hidden = !games.length;
    showPane("result");
    if (faulty.length) say(`It forfeited ${faulty.length} of ${counted(games.length, "game")}.`, "fault");
    else say(games.length ? `${lines[0].textContent}.` : "No game ended in time.");
    if (games.length) watch(faulty[0] ?? games.find(hasChanged) ?? games[0]);
  }

  function moveLine(move, number) {
    const facts = [move.value !== undefined && `value ${Number(move.value.toPrecision(4))}`, move.seconds && `${(1000 * move.seconds).toFixed(1)} ms`];
    const button = element("button", { type: "button", className: "link", onclick: () => showMove(number) }, element("small", {}, `Move ${number}`), ` ${move.action || "(no move)"}`);
    const line = element("li", {}, button, element("span", { className: "quiet" }, facts.filter(Boolean).join(", ")));
    if (move.note) line.append(element("p", { className: "noted" }, move.note));
    if (move.output) line.append(element("pre", {}, move.output));
    line.dataset.move = number;
    return line;
  }

  async function watch(game) {
    watched = game;
    for (const [index, button] of [...byId("practice-games").children].entries()) button.ariaPressed = practice.games[index] === game;
    const forfeit = ownForfeit(game);
    const address = `practice-${practice.id}-${game.id}.html`;
    const lines = [...game.moves, game.unmade_move].map((move, number) => move?.seat === game.seat && moveLine(move, number));
    const silent = ![...game.moves, game.unmade_move].some((move) => move?.output || move?.note);
    editor.mark(null);
    showLog(
      forfeit && faultBox(`Forfeit (${forfeit.kind}) at move ${forfeit.move} of game ${game.id}`, forfeit.detail),
      element("p", { className: "quiet" }, `Your moves in game ${game.id}.${silent ? " What your bot prints or notes shows here." : ""} `, element("a", { href: address, target: "_blank" }, "Open the replay large")),
      element("ol", {}, lines),
    );
    try {
      // A frame's own text needs no leave from the content security policy, and inherits it.
      const page = await (await ask(`${address}?framed`)).text();
      if (watched === game) byId("viewer").srcdoc = page;
    } catch (error) {
      say(error.message, "fault");
    }
  }

  function showMove(number) {
    showPane("result");
    byId("viewer").contentWindow.dispatchEvent(new CustomEvent("show-move", { detail: number }));
  }

  function followViewer({ detail: number }) {
    const log = byId("log");
    const line = [...log.querySelectorAll("li")].findLast((each) => Number(each.dataset.move) <= number);
    log.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (!line) return;
    line.ariaCurrent = "step";
    const inSight = line.offsetTop >= log.scrollTop && line.offsetTop + 40 <= log.scrollTop + log.clientHeight;
    if (!inSight && !log.querySelector(".fault-box")) log.scrollTop = line.offsetTop - 8;
  }

  // The buttons

  async function follow(row) {
    const describe = ({ status, ahead }) => (status === "queued" && ahead ? `Waiting, with ${ahead} ahead of you…` : `Playing against ${row.against}…`);
    showPractice(await outcome("api/practice", row, describe));
  }

  async function play(more) {
    say("Sending…", "busy");
    await follow(await askJson("api/practice", formWith({ game: byId("game-choice").value, against: byId("against").value, deals: byId("deals").value, ...more })));
  }

  async function handIn() {
    await readSetup(); // a team mate may have handed in meanwhile
    const replaces = setup.version && setup.version !== setup.latest?.version;
    if (replaces && !confirm(`Version ${setup.version} has several files. Replace it with this one file?`)) return;
    say("Sending…", "busy");
    const row = await outcome("api/submissions", await askJson("api/submissions", formWith({})), () => "Checking your bot…");
    dispatchEvent(new Event("outdated"));
    await readSetup();
    if (row.status === "refused") {
      say("It was refused.", "fault");
      showLog(faultBox("It was refused", [row.remark, row.detail].filter(Boolean).join("\n")));
    } else if (row.status === "unchanged") say(`This is version ${row.version} already.`);
    else say(`Handed in as version ${row.version}. Its rating will appear below.`, "accepted");
  }

  const actions = {
    try: () => play({}),
    "same-deals": () => play({ again: practice.id, against: practice.against, deals: practice.deals }),
    "hand-in": handIn,
  };
  for (const [id, action] of Object.entries(actions)) {
    byId(id).onclick = () => byId(id).ariaDisabled !== "true" && exclusively(action);
  }
  byId("undo").onclick = () => editor.undo();
  byId("open-starter").onclick = () => editor.replace(guide.starters[byId("language").value]);
  byId("open-latest").onclick = () => editor.replace(setup.latest.text);
  byId("against").onchange = () => remember("against", byId("against").value);
  byId("language").onchange = () => {
    remember("language", byId("language").value);
    openDraft();
  };
  byId("game-choice").onchange = () => {
    remember("game", byId("game-choice").value);
    openGame().then(() => showBusy(busy), (error) => say(error.message, "fault"));
  };
  byId("viewer").onload = () => {
    byId("viewer").contentWindow.addEventListener("move-shown", followViewer);
    const move = watched && (ownForfeit(watched)?.move ?? watched.changed_at);
    if (move !== null) showMove(move);
  };

  const tabs = [...document.querySelectorAll("#workbench [role=tab]")];
  for (const [index, tab] of tabs.entries()) {
    tab.onclick = () => showPane(tab.id.replace("-tab", ""));
    tab.onkeydown = ({ key }) => {
      const next = tabs[index + { ArrowLeft: -1, ArrowRight: 1 }[key]];
      next?.focus();
      next?.click();
    };
  }
  byId("workbench").addEventListener("keydown", (event) => {
    const command = event.ctrlKey || event.metaKey;
    if (command && event.key === "Enter") byId(event.shiftKey ? "same-deals" : "try").click();
    else if (command && event.key === "s") say("Your draft is kept in this browser as you type.");
    else if (event.key === "Escape" && byId("editor").contains(event.target)) byId("try").focus();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });

  showPane("rules");
  exclusively(async () => {
    await readSetup();
    await openGame();
    if (!setup.practice) return;
    const last = await askJson(`api/practice/${setup.practice}`);
    if (last.status !== "refused") await follow(last);
    if (last.status === "done") greet();
  });
})();
