// A game against a house bot. A move is made by clicking cells or cards, or else from a list.
"use strict";

(() => {
  const byId = (id) => document.getElementById(id);
  const [form, felt] = [byId("setup"), byId("table")];
  const calm = matchMedia("(prefers-reduced-motion: reduce)");
  const LISTED = 12; // so many moves are offered at once, if they can be clicked on the table too

  let game = null; // the latest answer, with all the frames so far
  let table = null;
  let legal = []; // empty while the visitor must wait
  let picked = []; // the elements clicked so far, each with its cell or word

  async function ask(address, body) {
    offer([]);
    byId("problem").hidden = true;
    try {
      const response = await fetch(address, { method: "POST", body: JSON.stringify(body) });
      const answer = await response.json();
      if (response.ok) return answer;
      byId("problem").textContent = answer.error;
    } catch {
      byId("problem").textContent = "The server does not answer; try again.";
    }
    byId("problem").hidden = false;
    offer(game?.legal ?? []);
    return null;
  }

  async function begin() {
    const { against, seat } = Object.fromEntries(new FormData(form));
    const answer = await ask("api/play", { game: form.dataset.game, against, seat: seat ? Number(seat) : null });
    if (!answer) return;
    game = { frames: [] };
    table = new ReplayTable(felt, game);
    table.viewer = table.nearSeat = answer.seat;
    byId("story").replaceChildren();
    await follow(answer);
  }

  async function make(move) {
    const playing = game;
    const answer = await ask(`api/play/${game.id}`, { number: game.number, move: game.legal.indexOf(move) });
    if (answer && game === playing) await follow(answer);
  }

  // Shows the new moves one after another.
  async function follow({ frames, ...rest }) {
    const playing = Object.assign(game, rest);
    for (const [index, frame] of frames.entries()) {
      if (index && !calm.matches) await new Promise((done) => setTimeout(done, frame.board ? 220 : 700));
      if (game !== playing) return;
      game.frames.push(frame);
      draw(calm.matches ? 0 : 350);
      const line = Object.assign(document.createElement("li"), { textContent: frame.told, className: `seat-${frame.seat}` });
      byId("story").append(line);
      byId("story").scrollTop = line.offsetTop;
      byId("told").textContent = frame.told;
    }
    offer(game.legal);
    felt.parentElement.scrollIntoView({ block: "nearest" }); // or the choices may cover the visitor's hand
  }

  function draw(glide) {
    table.show(game.frames, game.frames.length - 1, glide);
  }

  // Cells must come in the move's order, and the words of cards in any.
  function fits({ cells, text }, picks) {
    if (picks[0]?.element.dataset.cell) return picks.every(({ pick }, index) => pick === String(cells[index]));
    const words = text.split(" ");
    return picks.every(({ pick }) => words.includes(pick) && words.splice(words.indexOf(pick), 1));
  }

  // What a click on that element would add, if it leads to a legal move.
  function pickOf(element, earlier) {
    const { cell, pick, copies = 1 } = element.dataset;
    if (earlier.filter((each) => each.element === element).length >= copies) return null;
    const inColumn = () => legal.map(({ cells }) => String(cells[0])).filter((each) => each.split(",")[1] === cell.split(",")[1]);
    const choices = !cell ? pick.split(" ") : element.closest(".holes") ? inColumn() : [cell];
    return choices.map((each) => ({ element, pick: each })).find((each) => legal.some((move) => fits(move, [...earlier, each])));
  }

  function offer(moves, picks = []) {
    [legal, picked] = [moves, picks];
    for (const element of felt.querySelectorAll("[data-cell], [data-pick]")) {
      element.classList.toggle("picked", picks.some((each) => each.element === element));
      element.classList.toggle("pickable", Boolean(pickOf(element, picks)));
    }
    felt.classList.toggle("picking", picks.length > 0);
    const left = moves.filter((move) => fits(move, picks));
    const clickable = (move) => (move.cells.length ? move.cells.length > picks.length : left.length > LISTED && felt.querySelector("[data-pick].pickable"));
    const button = (move) => Object.assign(document.createElement("button"), { className: "button", textContent: move.text, onclick: () => make(move) });
    byId("moves").replaceChildren(...left.filter((move) => !clickable(move)).map(button));
    byId("all-moves").replaceChildren(...left.filter(clickable).map(button));
    byId("more").hidden = !left.some(clickable);
    const how = felt.querySelector(".cell.pickable") ? "Click on the board." : felt.querySelector(".pickable") ? "Click a card, or choose:" : "Choose:";
    byId("prompt").textContent = moves.length ? `Your move. ${how}` : game?.places ? "The game is over." : "";
  }

  felt.onclick = (event) => {
    const element = event.target.closest("[data-cell], [data-pick]");
    if (!legal.length) return;
    const further = element && pickOf(element, picked);
    const afresh = element && !element.matches(".picked") && pickOf(element, []);
    const picks = further ? [...picked, further] : afresh ? [afresh] : [];
    const [only, other] = legal.filter((move) => fits(move, picks));
    if (picks.length && !other && only.cells.length <= picks.length) make(only);
    else offer(legal, picks);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    begin();
  };
  begin();
})();
