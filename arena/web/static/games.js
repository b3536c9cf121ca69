// The filters of the games page. A report has no server, so there they are applied here.
"use strict";

(() => {
  const PAGE_SIZE = 50;

  function tidy(form) {
    form.elements.outcome.disabled = !form.elements.bot.value; // an outcome is some bot's
  }

  function seatsOf(game, bot) {
    return [...game.bots.keys()].filter((seat) => !bot || [game.bots[seat], game.names[seat]].includes(bot));
  }

  // Against each of the opponent's seats, or without one, against the best of the others.
  function outcomesOf(game, seat, opponent) {
    const places = seatsOf(game, opponent).filter((other) => other !== seat).map((other) => game.places[other]);
    const own = game.places[seat];
    return (opponent ? places : [Math.min(...places)]).map((place) => (own < place ? "win" : own > place ? "loss" : "draw"));
  }

  function fits(game, wanted) {
    const own = seatsOf(game, wanted.bot);
    const faulted = ({ seat, kind }) => own.includes(seat) && [kind, "any"].includes(wanted.fault);
    return (
      (!wanted.game || wanted.game === game.game) &&
      (!wanted.players || Number(wanted.players) === game.bots.length) &&
      (!wanted.board || Number(wanted.board) === game.board) &&
      (!wanted.tournament || Number(wanted.tournament) === game.tournament) &&
      own.some((seat) => seatsOf(game, wanted.opponent).some((other) => other !== seat)) &&
      (!wanted.outcome || own.some((seat) => outcomesOf(game, seat, wanted.opponent).includes(wanted.outcome))) &&
      (!wanted.fault || game.forfeits.some(faulted))
    );
  }

  function filterReport(form) {
    const { before, ...wanted } = Object.fromEntries(new URLSearchParams(location.search));
    for (const option of form.querySelectorAll("option")) {
      option.defaultSelected = option.value === (wanted[option.closest("select").name] ?? "");
    }
    const fitting = [...document.querySelectorAll("[data-facts]")]
      .map((row) => ({ row, game: JSON.parse(row.dataset.facts) }))
      .filter(({ game }) => fits(game, wanted));
    const found = fitting.filter(({ game }) => !before || game.id < Number(before));
    document.getElementById("found").textContent = `${fitting.length.toLocaleString("en")} game${fitting.length === 1 ? "" : "s"}`;
    for (const { row } of found.slice(0, PAGE_SIZE)) row.hidden = false;
    document.getElementById("none").hidden = found.length > 0;
    if (before) offer("newest", wanted);
    if (found.length > PAGE_SIZE) offer("older", { ...wanted, before: found[PAGE_SIZE - 1].game.id });
  }

  function offer(id, query) {
    Object.assign(document.getElementById(id), { hidden: false, search: new URLSearchParams(query) });
  }

  // On the document, since a served page may get its form only when the first games arrive.
  addEventListener("change", (event) => tidy(event.target.form));
  addEventListener("submit", (event) => {
    event.preventDefault();
    location.search = new URLSearchParams([...new FormData(event.target)].filter(([, value]) => value));
  });
  const form = document.querySelector(".filters");
  if (form?.hasAttribute("data-report")) filterReport(form);
  // After Back, a browser shows what was last chosen here, which is the next page's filter.
  addEventListener("pageshow", () => {
    form?.reset();
    if (form) tidy(form);
  });
})();
