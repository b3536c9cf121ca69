// Seats the players round a board or what a game's draw.js draws, and lets its cards glide.
"use strict";

// All that a drawing may use or set; see "Drawing a game" in docs/web.md.
const arena = {
  draw: null,

  box(classes, ...children) {
    const box = document.createElement("div");
    box.className = classes;
    box.append(...children.flat().filter((child) => child || child === 0));
    return box;
  },

  picture(viewBox, markup) {
    const picture = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    picture.setAttribute("viewBox", viewBox);
    picture.innerHTML = markup;
    return picture;
  },
};

class ReplayTable {
  constructor(element, game) {
    this.element = element;
    this.game = game;
    this.viewer = null; // the seat whose frames are shown
    this.nearSeat = 0; // at a table of cards
    this.turned = false; // by the visitor
  }

  // With `glide`, in milliseconds, cards travel from where the last frame had them.
  show(frames, index, glide) {
    const spots = glide ? this.#spots() : new Map();
    const { view, board } = frames[index];
    this.element.classList.toggle("boarded", Boolean(board));
    if (board) {
      const [drawn, ...beside] = this.#boarded(frames, index, glide);
      if (this.element.firstChild !== drawn) this.element.replaceChildren(drawn);
      while (drawn.nextSibling) drawn.nextSibling.remove();
      drawn.after(...beside);
    } else if (typeof view === "string") {
      const text = document.createElement("pre");
      text.textContent = view;
      // A picture must keep its lines, while a long line of prose is better wrapped.
      text.classList.toggle("wraps", view.split("\n").some((line) => line.length > 120) || view.split("\n").length < 4);
      this.element.replaceChildren(text);
    } else {
      this.element.replaceChildren(...this.#drawn(frames, index));
      this.#glide(spots, glide);
    }
  }

  #boarded(frames, index, glide) {
    const { box } = arena;
    const { board, seat: mover } = frames[index];
    const over = this.#isEnd(frames, index);
    const facing = board.bottom !== null && this.viewer !== null && this.viewer !== board.bottom;
    const before = frames[index - (over ? 2 : 1)]?.board; // the last move stays marked at the end
    const players = this.game.names.map((_, seat) => {
      const facts = box("nameplate facts", this.game.sides[seat], this.#fault(seat, index - 1), over && this.#finish(seat));
      return box(`player seat-${seat}${seat === mover ? " moved" : ""}`, pictures.sample(board, seat), box("", box("nameplate", this.#name(seat)), facts));
    });
    const near = players.splice(this.viewer ?? board.bottom ?? 0, 1);
    const [top, bottom] = this.turned ? [near, players] : [players, near];
    this.board ??= new pictures.BoardPicture();
    const drawn = this.board.show(board, before, facing !== this.turned, over ? 0 : glide);
    return [drawn, box("players", top), box("caption", board.caption), box("players", bottom)];
  }

  #isEnd(frames, index) {
    return index > 0 && frames[index].seat === null;
  }

  #drawn(frames, index) {
    const { box } = arena;
    const { names, options } = this.game;
    const { view, hands, events, seat: mover } = frames[index];
    const before = frames[Math.max(0, index - 1)].view;
    const { centre, seats } = hands ? pictures.drawHands(hands) : arena.draw({ view, before, events, names, options });
    const over = this.#isEnd(frames, index);
    const nameplate = (seat) => box("nameplate", this.#name(seat), this.game.sides[seat], this.#fault(seat, index - 1), over && this.#finish(seat));
    const places = seats.map((holdings, seat) =>
      box(`place seat-${seat}${seat === mover ? " moved" : ""}`, nameplate(seat), holdings),
    );
    places.push(...places.splice(0, this.nearSeat));
    // Clockwise from the near side, so the next seat is on a player's left.
    const near = Math.floor(places.length / 2);
    return [
      box("side far", places.slice(near)),
      box("centre", centre),
      box("side near", places.slice(0, near)),
      box("key", box("card secret"), "Not every player has seen this card"),
    ];
  }

  #name(seat) {
    const name = arena.box("name", arena.box("dot"), this.game.names[seat]);
    name.title = `Seat ${seat}: ${this.game.names[seat]}`;
    return name;
  }

  #fault(seat, move) {
    const forfeit = this.game.forfeits.find((each) => each.seat === seat && each.move <= move);
    return forfeit && arena.box("forfeit", forfeit.kind);
  }

  #finish(seat) {
    const place = this.game.places[seat];
    const score = this.game.scores ? `, score ${this.game.scores[seat]}` : "";
    return arena.box(place === 1 ? "finish first" : "finish", `${place}${["st", "nd", "rd"][place - 1] ?? "th"}${score}`);
  }

  #spots() {
    const spots = [...this.element.querySelectorAll("[data-spot]")];
    return new Map(spots.map((spot) => [spot.dataset.spot, spot.getBoundingClientRect()]));
  }

  #glide(spots, duration) {
    for (const mover of this.element.querySelectorAll("[data-from]")) {
      const from = spots.get(mover.dataset.from);
      if (!from) continue;
      const to = mover.getBoundingClientRect();
      const x = from.x + from.width / 2 - (to.x + to.width / 2);
      const y = from.y + from.height / 2 - (to.y + to.height / 2);
      const path = { translate: [`${x}px ${y}px`, "0 0"], zIndex: [4, 4] };
      mover.animate(path, { duration, easing: "cubic-bezier(0.3, 0, 0.2, 1)" });
    }
  }
}
