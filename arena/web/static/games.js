// The filters of the games page. A report has no server, so there they are applied here.
"use strict";

(() => {
  const PAGE_SIZE = 50;

  function tidy(form) {
    form.elements.outcome.disabled = !form.elements.bot.value; // an outcome is some bot's
  }

  function seatsOf(game, bot) {
    const isBot = (label) => !bot || label === bot || label.split("@")[0] === bot;
    return [...game.bots.keys()].filter((seat) => isBot(game.bots[seat]));
  }

  function outcomeOf(game, seat) {
    if (game.places[seat] > 1) return "loss";
    return game.places.filter((place) => place === 1).length > 1 ? "draw" : "win";
  }

  function fits(game, wanted) {
    const own = seatsOf(game, wanted.bot);
    const faulted = ({ seat, kind }) => own.includes(seat) && [kind, "any"].includes(wanted.fault);
    return (
      (!wanted.game || wanted.game === game.game) &&
      (!wanted.tournament || Number(wanted.tournament) === game.tournament) &&
      own.some((seat) => seatsOf(game, wanted.opponent).some((other) => other !== seat)) &&
      (!wanted.outcome || own.some((seat) => outcomeOf(game, seat) === wanted.outcome)) &&
      (!wanted.fault || game.forfeits.some(faulted))
    );
  }

  function filterReport(form) {
    const { before, ...wanted } = Object.fromEntries(new URLSearchParams(location.search));
    for (const select of form.querySelectorAll("select")) select.value = wanted[select.name] ?? "";
    const found = [...document.querySelectorAll("[data-facts]")]
      .map((row) => ({ row, game: JSON.parse(row.dataset.facts) }))
      .filter(({ game }) => (!before || game.id < Number(before)) && fits(game, wanted));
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
  if (form) tidy(form);
})();
