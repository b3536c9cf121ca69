// Draws On The Cobweb for the replay viewer.
"use strict";

(() => {
  const { box, picture } = arena;

  const mirrored = (half) => `${half}<g transform="scale(-1 1)">${half}</g>`;
  const limbs = (colour, width, path) =>
    `<path d="${path}" fill="none" stroke="${colour}" stroke-width="${width}" stroke-linecap="round" stroke-linejoin="round"/>`;
  const segment = ([x, y], index) =>
    `${limbs("#5c3a86", 2.5, `M${x - 2} ${y + 8}v7M${x + 3} ${y + 8}v7`)}${limbs("#5c3a86", 1.2, `M${x} ${y - 9}v-7M${x - 4} ${y - 8}l-3-6`)}
    <circle cx="${x}" cy="${y}" r="10.5" fill="${index % 2 ? "#b388e0" : "#9565cc"}"/><circle cx="${x - 1}" cy="${y - 2}" r="2.4" fill="#ffe08a"/>`;

  // Each is drawn about the origin, within 45 either way.
  const BUGS = {
    shieldbug: `
      ${mirrored(limbs("#5b2413", 2.8, "M16-14l13-7 3-11M20 2l15 2 5 10M16 16l13 10 1 14") + limbs("#5b2413", 1.8, "M4-31l7-8 9-4"))}
      <path d="M-9-22q0-14 9-14t9 14z" fill="#5b2413"/>
      <path d="M-10-24h20l17 13-4 8q1 26-23 40q-24-14-23-40l-4-8z" fill="#dd5631"/>
      <path d="M-10-24h20l17 13-4 5h-46l-4-5z" fill="#b83d1e"/>
      <path d="M0 17l10 12q-4 5-10 8q-6-3-10-8z" fill="#5b2413"/>
      <path d="M-13-6h26l-13 24z" fill="#ffc75e"/>
      ${mirrored('<circle cx="14" cy="10" r="3.4" fill="#5b2413"/><circle cx="7" cy="-15" r="2.2" fill="#ffc75e"/><circle cx="5.5" cy="-29" r="1.8" fill="#fff"/>')}`,
    fly: `
      ${mirrored(limbs("#1d2a3d", 2.4, "M9-14l13-8 2-13M11-7l18-2 9-8M8 8l10 20-1 13"))}
      <ellipse cy="14" rx="13" ry="21" fill="#2c5d8f"/>
      ${limbs("#1d2a3d", 2, "M-12 10q12 5 24 0M-12 18q12 5 24 0M-9 26q9 4 18 0")}
      ${mirrored(`<path d="M4-11c18 0 38 24 35 38c-3 10-28 2-35-38z" fill="#d9f0ff" fill-opacity=".88" stroke="#4a86b8" stroke-width="1.4"/>${limbs("#7fb1d8", 1, "M6-8q18 14 29 35M8-3q8 18 18 29")}`)}
      <ellipse cy="-9" rx="12" ry="13" fill="#24364f"/><ellipse cy="-26" rx="10" ry="8" fill="#1d2a3d"/>
      ${mirrored(`<ellipse cx="8" cy="-28" rx="6.5" ry="7.5" fill="#d64533"/><circle cx="9" cy="-31" r="1.8" fill="#fff"/>${limbs("#4a86b8", 1.6, "M4-16v12")}`)}`,
    grasshopper: `<g transform="rotate(-14) translate(0 3)">
      ${limbs("#2f6418", 1.6, "M30-14q-2-20-20-27M33-13q7-14 2-29")}
      ${limbs("#2f6418", 2.6, "M20 8l7 10-1 10h7M10 10l-2 10 4 8h6")}
      <path d="M-42 8q20-16 58-14v18q-30 10-58-4z" fill="#a6cf4f"/>
      ${limbs("#6ba32c", 1.3, "M-30 6v6M-22 6v8M-14 6v9M-6 6v9")}
      <path d="M-44-1q30-13 58-8v12q-30 6-58-4z" fill="#4f962a"/>
      <path d="M8-12l16-2 2 24-15 2z" fill="#3f8220"/>
      <path d="M22-12q12-8 17 3q4 12-1 21q-9 2-15-6z" fill="#74b936"/>
      <circle cx="32" cy="-5" r="4.2" fill="#fff"/><circle cx="33" cy="-5" r="2.4" fill="#1d2a14"/>
      ${limbs("#2f6418", 3, "M-21-27l-10 53h-9")}
      <path d="M5 8q-18-4-29-35l5-3q22 14 27 32z" fill="#8cc63f" stroke="#2f6418" stroke-width="1.5" stroke-linejoin="round"/></g>`,
    caterpillar: `
      ${[[-32, 17], [-22, 9], [-13, -1], [0, 0], [9, 10], [21, 7]].map(segment).join("")}
      ${limbs("#5c3a86", 1.8, "M24-20q-2-9-7-11M33-20q2-9 6-11")}
      <circle cx="17" cy="-31" r="2.6" fill="#e8743b"/><circle cx="39" cy="-31" r="2.6" fill="#e8743b"/>
      <circle cx="28" cy="-9" r="13" fill="#f6b73c"/>
      <circle cx="24" cy="-11" r="2.2" fill="#33204d"/><circle cx="33" cy="-11" r="2.2" fill="#33204d"/>
      ${limbs("#33204d", 1.5, "M24-4q4.5 4 9 0")}`,
  };

  // It looks left, and draw.css turns it round.
  const SPIDER = `
    ${["#fff8", "#221a26"].map((colour, inner) => limbs(colour, inner ? 3.4 : 5, "M-8 4l-16-22-18 10M-8 6l-24-4-12 18M-6 10l-16 8-4 16M-2 10l-4 12 2 13M4 10l10 12 0 13M8 8l22 8 6 17M8 4l28-6 10 18")).join("")}
    <ellipse cx="13" cy="-5" rx="21" ry="19" fill="#33263a" stroke="#fff8"/>
    ${limbs("#f6c453", 3, "M15-17v20M8-9h14")}
    <circle cx="-13" cy="3" r="14" fill="#43324c" stroke="#fff8"/>
    <circle cx="-21" cy="-1" r="6" fill="#fff"/><circle cx="-9" cy="-1" r="6.5" fill="#fff"/>
    <circle cx="-23.5" cy="-1" r="3" fill="#140e17"/><circle cx="-12" cy="-1" r="3.2" fill="#140e17"/>
    <path d="M-21 11l2 6 2-6M-14 12l2 6 2-6" fill="#fff"/>`;

  function threads() {
    const SPOKES = 14;
    const point = (spoke, reach) => {
      const angle = (2 * Math.PI * (spoke + 0.5)) / SPOKES;
      return `${(210 * reach * Math.cos(angle)).toFixed(1)} ${(125 * reach * Math.sin(angle)).toFixed(1)}`;
    };
    const around = (part) => Array.from({ length: SPOKES }, (_, spoke) => part(spoke)).join("");
    const ring = (reach) => `M${point(0, reach)}${around((spoke) => `Q${point(spoke + 0.5, reach * 0.88)} ${point(spoke + 1, reach)}`)}`;
    const rings = [0.14, 0.3, 0.46, 0.62, 0.78, 0.94].map(ring).join("");
    return limbs("#fff", 1, around((spoke) => `M0 0L${point(spoke, 1.04)}`) + rings);
  }
  const THREADS = threads();

  const bugPicture = (bug) => picture("-46 -46 92 92", BUGS[bug]);
  const spiderPicture = () => picture("-50 -30 100 68", SPIDER);

  function card(bug, secret) {
    if (!bug) return box("card back");
    const face = box(`card bug ${bug}${secret ? " secret" : ""}`, box("portrait", bugPicture(bug)), box("species", bug));
    face.title = bug;
    return face;
  }

  function marked(element, dataset) {
    Object.assign(element.dataset, dataset);
    return element;
  }

  // The move that settles a hunt also clears it from the view, so it is then read from `before`.
  function huntOf({ view, before, events }) {
    const event = (type) => events.find((each) => each.type === type);
    const caught = event("Caught");
    const hunt = caught ? before : view;
    const drawn = hunt.drawn ?? event("Showed")?.card ?? event("Refilled")?.card;
    const objected = hunt.phase === "take" || event("Answered")?.objects;
    const onWeb = hunt.claim && hunt.claim === hunt.web[hunt.slot];
    const truth = !hunt.claim ? null : onWeb ? "on the web" : !drawn ? null : drawn === hunt.claim ? "true" : "bluff";
    return { ...hunt, event, caught, drawn, objected, truth, answers: answersTo(hunt, caught, objected) };
  }

  // By seat, "accept" or "object" for those who have answered.
  function answersTo(hunt, caught, objected) {
    const answers = [];
    if (!hunt.claim) return answers;
    const players = hunt.catches.length;
    const next = (seat) => (seat + (hunt.facing === "left" ? 1 : players - 1)) % players;
    for (let seat = next(hunt.hunter); seat !== hunt.to_move; seat = next(seat)) answers[seat] = "accept";
    if (objected || caught) answers[hunt.to_move] = objected ? "object" : "accept";
    return answers;
  }

  function headline(hunt) {
    if (hunt.objected && hunt.truth === "bluff") return box("headline called", "Bluff called!");
    if (hunt.objected) return box("headline upheld", hunt.truth === "true" ? "No bluff: it was drawn" : "No bluff: it is on the web");
    if (hunt.caught && hunt.truth === "bluff") return box("headline slipped", "The bluff gets through");
    if (hunt.caught) return box("headline", "Nobody objects");
    return null;
  }

  function web(view, hunt) {
    const slots = view.web.map((bug, slot) => {
      const refilled = hunt.event("Refilled")?.slot === slot;
      const state = slot === hunt.slot ? " hunted" : slot === hunt.barred ? " barred" : "";
      const pick = `${slot} ${bug}${slot === hunt.slot ? " web" : ""}`;
      const face = marked(card(bug), { spot: `slot-${slot}`, pick, ...(refilled && { from: "drawn" }) });
      return box(`slot${state}`, slot === hunt.slot && spider(hunt), face, box("caption", `slot ${slot}`));
    });
    return box("web", box("threads", picture("-220 -130 440 260", THREADS)), slots);
  }

  function spider(hunt) {
    const gaze = hunt.catches.length > 2 && box("gaze", hunt.facing === "left" ? "\u21bb left" : "right \u21ba");
    const figure = box(`spider ${hunt.facing}`, spiderPicture(), gaze);
    figure.title = `The spider looks ${hunt.facing}`;
    return marked(figure, hunt.event("Placed") ? { from: "token" } : {});
  }

  function deck(view) {
    const top = view.deck_size ? card(view.deck[0], true) : box("card gap");
    return box("heap deck", marked(top, { spot: "deck" }), box("caption", `deck: ${view.deck_size}`));
  }

  function drawnCard(hunt) {
    const shown = hunt.phase === "take" || hunt.event("Showed") || hunt.event("Refilled");
    const face = hunt.slot === null ? box("card gap") : card(hunt.drawn, !shown);
    marked(face, { spot: "drawn", pick: `${hunt.drawn} hand`, ...(hunt.event("Drew") && { from: "deck" }) });
    const stamp = hunt.truth && box(`stamp ${hunt.truth === "bluff" ? "false" : "true"}`, hunt.truth);
    return box(`heap drawn${hunt.caught ? " gone" : ""}`, face, stamp, box("caption", "drawn"));
  }

  function catchOf(view, hunt, seat) {
    const { shown, unseen, unseen_count } = view.catches[seat];
    const held = [
      ...shown.map((bug) => ({ bug, unseen: false })),
      ...Array.from({ length: unseen_count }, (_, index) => ({ bug: unseen[index], unseen: true })),
    ];
    held.sort((one, other) => (one.bug ?? "unknown").localeCompare(other.bug ?? "unknown"));
    const cards = held.map((each) => card(each.bug, each.unseen && view.phase !== "over"));
    const { caught } = hunt;
    if (caught?.seat === seat) {
      const newest = held.findLastIndex((each) => each.unseen === caught.unseen && (!caught.card || each.bug === caught.card));
      marked(cards[newest], { from: caught.source === "web" ? `slot-${hunt.slot}` : "drawn" }).classList.add("newest");
    }
    return box("fan", cards.length ? cards : box("card gap"));
  }

  function speech(hunt, seat) {
    if (hunt.answers[seat]) return box(`bubble ${hunt.answers[seat]}`, hunt.answers[seat] === "object" ? "I object!" : "I accept");
    return seat === hunt.hunter && hunt.claim && box("bubble claim", bugPicture(hunt.claim), `A ${hunt.claim}!`);
  }

  function hunterToken(hunt) {
    const token = marked(box("hunter", spiderPicture()), { spot: "token", from: "token" });
    token.title = "The hunter";
    return hunt.phase !== "over" && token;
  }

  arena.draw = (frame) => {
    const { view } = frame;
    const hunt = huntOf(frame);
    const number = 13 - hunt.deck_size + (hunt.slot === null);
    const title = headline(hunt) ?? box("headline quietly", view.phase === "over" ? "The deck is empty" : `Hunt ${number} of 13`);
    return {
      centre: box("hunt", box("clearing", deck(view), web(view, hunt), drawnCard(hunt)), title),
      seats: view.catches.map((_, seat) =>
        box("catch", catchOf(view, hunt, seat), seat === hunt.hunter && hunterToken(hunt), speech(hunt, seat)),
      ),
    };
  };
})();
