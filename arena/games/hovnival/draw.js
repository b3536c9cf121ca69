// Draws Hovnivál for the replay viewer.
"use strict";

(() => {
  const { box, picture } = arena;

  const LONGEST_FAN = 7; // a longer hand is stacked by rank
  const PILE_SHOWN = 5;
  const LETTERS = { 11: "J", 12: "Q", 13: "K", 14: "A" };

  // Suits play no part, so there are none. Each emblem is drawn about the origin.
  const FLAME = `<path d="M2-30c2 14 20 20 20 38a22 22 0 0 1-44 0c0-8 4-13 8-18c1 5 3 7 6 8c-1-12 2-22 10-28z" fill="#e2492b"/>
    <path d="M1-2c2 8 11 10 11 19a12 12 0 0 1-24 0c0-8 10-10 13-19z" fill="#ffc247"/>`;
  const EMBLEMS = {
    2: `<path d="M-17-10a20 20 0 1 1-3 13" fill="none" stroke="currentColor" stroke-width="7" stroke-linecap="round"/><path d="M-26-22l2 22 20-9z"/>`,
    10: FLAME,
    11: `<path d="M0-28l22 8v18q0 20-22 30q-22-10-22-30v-18z"/><path d="M-22 4l22-16 22 16-4 9-18-13-18 13z" fill="#f0b94b"/>`,
    12: `<path d="M-20 14l-7-28 15 14 12-22 12 22 15-14-7 28z"/><g fill="#e0a42c"><circle cx="-27" cy="-16" r="4"/><circle cy="-24" r="4.5"/>
      <circle cx="27" cy="-16" r="4"/><rect x="-21" y="16" width="42" height="7" rx="3"/></g>`,
    13: `<path d="M-22 16l-5-24q13-12 27-2q14-10 27 2l-5 24z"/><g fill="#e0a42c"><path d="M-3-32h6v6h6v6h-6v36h-6v-36h-6v-6h6z"/>
      <rect x="-24" y="18" width="48" height="8" rx="3"/></g>`,
    14: `<path d="M0-30l8 21 22 9-22 9-8 21-8-21-22-9 22-9z"/><circle r="5" fill="#f0b94b"/>`,
  };
  // Pips by their cells in a grid of three by three.
  const PIPS = { 3: "147", 4: "0268", 5: "02468", 6: "023568", 7: "0234568", 8: "01235678", 9: "012345678" };
  const pip = (cell) => `<path d="M${(cell % 3) * 21 - 21} ${Math.floor(cell / 3) * 23 - 33}l7.5 10-7.5 10-7.5-10z"/>`;

  const spell = (rank) => LETTERS[rank] ?? String(rank);
  const counted = (count) => `${count} card${count === 1 ? "" : "s"}`;

  function card(rank, secret) {
    if (!rank) return box("card back");
    const emblem = EMBLEMS[rank] ?? [...PIPS[rank]].map(pip).join("");
    const art = picture("0 0 100 140", `<g transform="translate(54 92)" fill="currentColor">${emblem}</g>`);
    return box(`card rank-${rank}${secret ? " secret" : ""}`, art, box("index", spell(rank)));
  }

  function marked(element, dataset) {
    Object.assign(element.dataset, dataset);
    return element;
  }

  // The rank is undefined where the viewer does not know it.
  function handOf(view, seat) {
    const { hand_size, known } = view.players[seat];
    const ranks = view.hidden?.hands[seat] ?? (seat === view.seat ? view.hand : known);
    const open = [...known];
    return Array.from({ length: hand_size }, (_, index) => {
      const seenAt = open.indexOf(ranks[index]);
      if (seenAt >= 0) open.splice(seenAt, 1);
      return { rank: ranks[index], secret: seenAt < 0, count: 1 };
    });
  }

  function stackedByRank(held) {
    const stacks = [];
    for (const each of held) {
      const last = stacks.at(-1);
      if (last && last.rank === each.rank) Object.assign(last, { count: last.count + 1, secret: last.secret || each.secret });
      else stacks.push({ ...each });
    }
    return stacks;
  }

  function hand({ view, before }, seat, event) {
    const held = handOf(view, seat);
    const stacks = held.length > LONGEST_FAN ? stackedByRank(held) : held;
    const cards = stacks.map(({ rank, secret, count }) => {
      const face = card(rank, secret);
      if (count > 1) face.append(box("copies", `×${count}`));
      const pickedUp = event("PickedUp")?.seat === seat && !secret && before.pile.includes(rank);
      if (seat === view.seat) marked(face, { pick: spell(rank), copies: count });
      return marked(face, pickedUp ? { from: "pile" } : {});
    });
    const drew = event("Drew");
    for (let drawn = 0; drew?.seat === seat && drawn < drew.count; drawn++) {
      const isNew = ({ rank, secret }, index) => secret && rank === drew.cards[drawn] && !cards[index].dataset.from;
      cards[stacks.findLastIndex(isNew)]?.setAttribute("data-from", "stock");
    }
    const fan = marked(box("fan", cards.length ? cards : box("card gap")), { spot: `hand-${seat}` });
    return box("hand", box("caption", `hand: ${held.length}`), fan);
  }

  // The face-up cards lie on the face-down ones, and leave their indexes clear.
  function tableCards(view, seat) {
    const { face_up, face_down_count, hand_size } = view.players[seat];
    const own = (face, pick) => (seat === view.seat && (!hand_size || view.phase === "swap") ? marked(face, { pick }) : face);
    const down = Array.from({ length: face_down_count }, (_, index) => own(card(view.hidden?.face_down[seat][index], true), "flip"));
    const gaps = Array.from({ length: 3 - face_down_count }, () => box("card gap"));
    const rows = [box("row face-down", gaps, down), box("row face-up", face_up.map((rank) => own(card(rank), spell(rank))))];
    return marked(box("on-table", rows), { spot: `table-${seat}` });
  }

  function heap(name, caption, ...cards) {
    return box(`heap ${name}`, marked(box("cards", ...cards), { spot: name }), box("caption", caption));
  }

  function pile({ view, before }, event) {
    const move = event("Played") ?? event("Flipped");
    const laid = move ? Array(move.count ?? 1).fill(move.rank) : [];
    // A pile that this move cleared stays faintly, to show what happened to it.
    const cleared = event("Burnt") ?? event("PickedUp");
    const ranks = cleared ? [...before.pile, ...laid] : view.pile;
    const cards = ranks.slice(-PILE_SHOWN).map((rank) => card(rank));
    const source = event("Flipped") || move?.face_up ? "table" : "hand";
    for (const face of cards.slice(cards.length - laid.length)) {
      marked(face, { from: `${source}-${move.seat}` }).classList.add("laid");
    }
    const flame = event("Burnt") && box("flame", picture("-32 -32 64 64", FLAME));
    const caption = !cleared ? `pile: ${ranks.length}` : `${counted(cleared.count)} ${event("Burnt") ? "burnt" : "picked up"}`;
    const whole = heap("pile", caption, cards.length ? cards : box("card gap"), flame);
    whole.classList.toggle("cleared", Boolean(cleared));
    marked(whole, { pick: "pickup" });
    whole.title = ranks.map(spell).join(" ");
    return whole;
  }

  function speech(view, events, seat) {
    const own = (type) => events.find((each) => each.type === type && each.seat === seat);
    const { place, hand_size, face_down_count } = view.players[seat];
    if (place && !hand_size && !face_down_count) return box("bubble out", "Out!");
    if (place && view.players.filter((player) => player.place === place).length === 1) return box("bubble bad loser", "Hovnivál");
    if (own("Burnt")) return box("bubble", "Burn!");
    if (own("PickedUp")) return box("bubble bad", `Picks up ${own("PickedUp").count}`);
    if (own("Opens")) return box("bubble", "Opens");
    return own("Chose") && view.phase === "swap" && box("bubble", "Has chosen");
  }

  arena.draw = (frame) => {
    const { view, events } = frame;
    const event = (type) => events.find((each) => each.type === type);
    const stock = view.stock_size ? card(view.hidden?.stock[0], true) : box("card gap");
    const ashes = box("card gap", view.burnt.length > 0 && picture("-50 -70 100 140", FLAME));
    const holdings = view.players.length === 2 ? "holdings roomy" : "holdings";
    return {
      centre: box(
        "heaps",
        heap("stock", `stock: ${view.stock_size}`, stock),
        pile(frame, event),
        heap("burnt", `burnt: ${view.burnt.length}`, ashes),
      ),
      seats: view.players.map((_, seat) =>
        box(holdings, tableCards(view, seat), hand(frame, seat, event), speech(view, events, seat)),
      ),
    };
  };
})();
