// Draws a game's `Board` as SVG, and the cards, dice and stakes of a game of betting.
"use strict";

const pictures = (() => {
  const CELL = 100;
  const HEXAGON = "M0-57.7 50-28.9V28.9L0 57.7-50 28.9V-28.9z";
  const ROW_OF_HEXAGONS = 86.6;

  // Each is drawn about the origin: a filled outline, and then lines on it.
  const FOOT = "M-27 39v-6q0-6 7-6h40q7 0 7 6v6z";
  const DISC = "M-42 0a42 42 0 1 0 84 0a42 42 0 1 0-84 0";
  const SHAPES = {
    disc: [DISC],
    crowned: [DISC, "M-18 14l-5-27 14 11 9-17 9 17 14-11-5 27z"],
    cross: ["M-22-32 0-10 22-32 32-22 10 0 32 22 22 32 0 10-22 32-32 22-10 0-32-22z"],
    ring: ["M-33 0a33 33 0 1 0 66 0a33 33 0 1 0-66 0M-19 0a19 19 0 1 1 38 0a19 19 0 1 1-38 0"],
    block: ["M-36-36h72v72h-72z", "M-18-18 18 18M18-18-18 18"],
    pawn: [`M-17 27q10-10 10-26h-8q0-7 8-9a13 13 0 1 1 14 0q8 2 8 9h-8q0 16 10 26z${FOOT}`],
    rook: [`M-19 27l4-39-8-7v-16h10v7h8v-7h10v7h8v-7h10v16l-8 7 4 39z${FOOT}`, "M-12-12h24M-15 19h30"],
    knight: [`M-18 27q0-14 15-25q3-3 2-8q-7 7-14 8l-6 7q-9 1-12-8q9-13 14-24l6-4-1-12 10 8q31 1 28 58z${FOOT}`, "M-14-16l2-2M6-21q11 12 11 38"],
    bishop: [`M-15 27q6-6 6-14q-13-5-11-19q2-12 16-23a6.5 6.5 0 1 1 8 0q14 11 16 23q2 14-11 19q0 8 6 14z${FOOT}`, "M8-15-1-3M-7 14h14"],
    queen: [`M-20 27l-2-14-11-32a5 5 0 1 1 4-2l12 22 2-30a5 5 0 1 1 5-1l10 28 10-28a5 5 0 1 1 5 1l2 30 12-22a5 5 0 1 1 4 2l-11 32-2 14z${FOOT}`, "M-18 16q18-6 36 0"],
    king: [`M-20 27v-9q-16-14-13-25q5-16 29-6v-13h-8v-8h8v-8h8v8h8v8h-8v13q24-10 29 6q3 11-13 25v9z${FOOT}`, "M0-7v20M-16 18q16-6 32 0"],
  };
  // So that discs differ by more than colour.
  const MARKINGS = {
    white: "M-27 0a27 27 0 1 0 54 0a27 27 0 1 0-54 0",
    yellow: "M0-24 24 0 0 24-24 0z",
    red: "M-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0",
    blue: "M-18-18h36v36h-36z",
    green: "M0-24 22 15h-44z",
  };
  const PIPS = { 1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568" };

  function shape(tag, attributes, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const name in attributes) element.setAttribute(name, attributes[name]);
    element.append(...children.filter(Boolean));
    return element;
  }

  function figure(piece, colours) {
    const colour = colours[piece.seat] ?? "grey";
    const [body, lines = piece.shape === "disc" && !piece.text && MARKINGS[colour]] = SHAPES[piece.shape];
    return shape(
      "g",
      { class: `piece ${piece.shape} ${colour}` },
      shape("path", { d: body }),
      lines && shape("path", { class: "lines", d: lines }),
      piece.text && shape("text", {}, piece.text),
    );
  }

  // Where cells lie. Turning a board of holes round must leave its discs at the bottom.
  function geometry(board, turned) {
    const [height, width] = [board.rows.length, board.column_labels.length];
    const hexagons = board.grid === "hexagons";
    const place = (down, across) => (hexagons ? [(across + down / 2) * CELL, down * ROW_OF_HEXAGONS] : [across * CELL, down * CELL]);
    const down = (row) => (turned && board.grid !== "holes" ? height - 1 - row : row);
    const across = (column) => (turned ? width - 1 - column : column);
    return { height, width, hexagons, place, down, across, at: (row, column) => place(down(row), across(column)) };
  }

  function lattice({ height, width }) {
    const lines = [];
    for (let row = 0; row < height; row++) lines.push(`M0 ${row * CELL}H${(width - 1) * CELL}`);
    for (let column = 0; column < width; column++) lines.push(`M${column * CELL} 0V${(height - 1) * CELL}`);
    const inset = width > 11 ? 3 : 2;
    const stars = width === height && width > 6 ? [inset, width - 1 - inset, ...(width % 2 && width > 13 ? [(width - 1) / 2] : [])] : [];
    const dots = stars.flatMap((x) => stars.map((y) => `M${x * CELL} ${y * CELL}h0`));
    return [shape("path", { class: "lattice", d: lines.join("") }), shape("path", { class: "stars", d: dots.join("") })];
  }

  function edges(board, { height, width, hexagons, place }) {
    const out = hexagons ? 0.9 : 0.6;
    const corners = [[-out, -out], [-out, width - 1 + out], [height - 1 + out, width - 1 + out], [height - 1 + out, -out]];
    const middle = place((height - 1) / 2, (width - 1) / 2);
    return corners.map((corner, side) => {
      const d = `M${middle}L${place(...corner)} ${place(...corners[(side + 1) % 4])}z`;
      return shape("path", { class: `edge ${board.colours[board.edges[side % 2]]}`, d });
    });
  }

  function labels(board, { height, hexagons, place, down, across }, size) {
    const out = (hexagons ? 1.05 : 0.55) + (size * 0.6) / CELL;
    const label = (text, [x, y]) => shape("text", { class: "label", x, y, "font-size": size }, String(text));
    return [
      ...[...board.row_labels].map((text, row) => label(text, place(down(row), -out))),
      ...[...board.column_labels].map((text, column) => label(text, place(height - 1 + out, across(column)))),
    ];
  }

  function emptyBoard(board, where) {
    const { height, width, hexagons } = where;
    const cells = board.rows.flatMap((_, row) =>
      board.column_labels.map((_, column) =>
        shape("path", { class: (row + column) % 2 ? "cell odd" : "cell", ...outline(board, where.at(row, column)), "data-cell": [row, column] }),
      ),
    );
    const size = Math.max(height, width * (hexagons ? 1.4 : 1), 3) * 3.4;
    const rim = (hexagons ? 100 : 58) + size * 1.2;
    const [right, bottom] = where.place(height - 1, width - 1);
    const side = hexagons ? rim + 25 : rim;
    const frame = { x: -side, y: -rim, width: right + 2 * side, height: bottom + 2 * rim };
    const svg = shape("svg", { class: `board ${board.grid}`, viewBox: Object.values(frame).join(" "), role: "img", "aria-label": "The board" });
    svg.style.setProperty("--aspect", frame.width / frame.height);
    svg.append(
      shape("rect", { class: "frame", ...frame, rx: size / 2 }),
      ...(board.edges ? edges(board, where) : []),
      ...cells,
      ...(board.grid === "points" ? lattice(where) : []),
      ...labels(board, where, size),
    );
    return svg;
  }

  function outline({ grid }, [x, y]) {
    return { d: grid === "hexagons" ? HEXAGON : grid === "holes" ? DISC : "M-50-50h100v100h-100z", transform: `translate(${x} ${y})` };
  }

  // By "row,column", each piece as text that can be compared.
  function piecesOn({ rows, pieces }) {
    const kinds = new Map(Object.entries(pieces).map(([symbol, piece]) => [symbol, JSON.stringify(piece)]));
    const cells = rows.flatMap((symbols, row) => Array.from(symbols, (symbol, column) => [`${row},${column}`, kinds.get(symbol)]));
    return new Map(cells.filter(([, kind]) => kind));
  }

  // It changes only the pieces that differ, as painting a whole board of Go is too slow for a step.
  class BoardPicture {
    #layout = null;
    #figures = new Map();
    #marks = shape("g", {});

    // `before` is the board before the last move. With `glide`, in milliseconds, pieces travel.
    show(board, before, turned, glide) {
      const where = geometry(board, turned);
      const at = (cell) => where.at(...cell.split(",").map(Number));
      const layout = JSON.stringify([board.grid, board.row_labels, board.column_labels, board.colours, board.edges, turned]);
      if (layout !== this.#layout) {
        this.#layout = layout;
        this.#figures.clear();
        this.svg = emptyBoard(board, where);
        this.svg.append(this.#marks);
      }
      const [now, then] = [piecesOn(board), piecesOn(before ?? board)];
      this.#place(now, board.colours, at);
      const left = [...then.keys()].filter((cell) => !now.has(cell));
      const arrived = [...now.keys()].filter((cell) => now.get(cell) !== then.get(cell));
      const mark = (kind) => (cell) => shape("path", { class: `changed ${kind}`, ...outline(board, at(cell)) });
      this.#marks.replaceChildren(...left.map(mark("emptied")), ...arrived.map(mark("filled")));
      for (const dot of this.svg.querySelectorAll(".latest")) dot.remove();
      for (const cell of arrived) {
        const [drawn, [x, y]] = [this.#figures.get(cell).element.firstChild, at(cell)];
        const origin = left.find((each) => then.get(each) === now.get(cell));
        const from = origin ? at(origin) : board.grid === "holes" && [x, 0];
        if (!origin && !then.has(cell) && drawn.matches(".disc:not(:has(text))")) drawn.append(shape("circle", { class: "latest", r: 15 }));
        if (from && glide) drawn.animate({ translate: [`${from[0] - x}px ${from[1] - y}px`, "0 0"] }, { duration: glide * 0.6, easing: "ease-out" });
      }
      return this.svg;
    }

    #place(pieces, colours, at) {
      for (const [cell, { kind, element }] of this.#figures) {
        if (pieces.get(cell) === kind) continue;
        element.remove();
        this.#figures.delete(cell);
      }
      for (const [cell, kind] of pieces) {
        if (this.#figures.has(cell)) continue;
        const element = shape("g", { transform: `translate(${at(cell)})`, "data-on": cell }, figure(JSON.parse(kind), colours));
        this.#figures.set(cell, { kind, element: this.svg.appendChild(element) });
      }
    }
  }

  // One of a seat's pieces, to stand beside its name.
  function sample(board, seat) {
    const piece = Object.values(board.pieces).find((each) => each.seat === seat);
    return piece && shape("svg", { class: "sample", viewBox: "-50 -50 100 100" }, figure(piece, board.colours));
  }

  function card(face) {
    if (!face) return arena.box("card back");
    const [, rank, suit] = face.match(/(\w+)(.*)/);
    return arena.box(`card plain${suit === "♥" ? " red" : ""}`, arena.box("rank", rank), suit && arena.box("suit", suit));
  }

  function die(face) {
    if (!Object.hasOwn(PIPS, face)) return arena.box(face ? "die" : "die covered", face ?? "?");
    const pip = (cell) => shape("circle", { cx: (cell % 3) - 1, cy: Math.floor(cell / 3) - 1, r: 0.36 });
    return arena.box("die", shape("svg", { viewBox: "-2 -2 4 4", role: "img", "aria-label": face }, ...[...PIPS[face]].map(pip)));
  }

  function chips(count, caption) {
    const stack = arena.box("chips", Array.from({ length: Math.min(count, 26) }, () => arena.box("token")));
    return arena.box("stake", stack, arena.box("amount", `${caption} ${count}`));
  }

  // Gives what a game's draw.js would.
  function drawHands({ kind, seats, shared, pot, caption }) {
    const { box } = arena;
    const holdings = ({ held, stake, said }) =>
      box(`holding${said === "Fold" ? " folded" : ""}`, held.map(kind === "dice" ? die : card), stake !== null && chips(stake, "Staked"), said && box("bubble", said));
    return {
      centre: box("holding middle", shared.map((face) => (face ? card(face) : box("card gap"))), pot !== null && chips(pot, "Pot"), caption),
      seats: seats.map(holdings),
    };
  }

  return { BoardPicture, drawHands, sample };
})();
