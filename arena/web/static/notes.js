// Shows what a bot noted and printed at a move, and plots each bot's values over the game.
"use strict";

class ReplayNotes {
  // `goTo` is called with the move that the visitor picks on a plot.
  constructor(panel, game, moves, goTo) {
    this.panel = panel;
    this.game = game;
    this.moves = Math.max(1, moves);
    this.byMove = new Map(game.notes.map((note) => [note.move, note]));
    this.plots = [...panel.querySelectorAll(".values")].map((figure) => this.plot(figure, goTo));
  }

  // A seat's point of view holds only its own notes.
  show(move, viewpoint) {
    const seen = (seat) => viewpoint === "all" || viewpoint === String(seat);
    const found = this.byMove.get(move);
    const note = found && seen(found.seat) ? found : {};
    const facts = [this.game.names[note.seat]];
    if (note.value != null) facts.push(`value ${ReplayNotes.number(note.value)}`);
    if (note.seconds != null) facts.push(ReplayNotes.time(note.seconds));
    const part = (name) => this.panel.querySelector(name);
    part("#note").className = note === found ? `seat-${note.seat}` : "";
    part("#note-facts").textContent = note === found ? facts.join(" · ") : "No note at this move.";
    part("#note-text").textContent = note.text ?? "";
    part("#note-output").textContent = note.output ?? "";
    for (const { figure, seat, cursor } of this.plots) {
      figure.hidden = !seen(seat);
      cursor.setAttribute("d", `M${this.x(Math.max(0, move))} -8V108`);
    }
  }

  // Each bot has a plot of its own, as each may use another scale.
  plot(figure, goTo) {
    const seat = Number(figure.dataset.seat);
    const notes = this.game.notes.filter((note) => note.seat === seat && note.value != null);
    const [low, high] = ReplayNotes.range(notes.map((note) => note.value));
    const span = high / 2 - low / 2; // halves, as the whole span may overflow
    const onScale = (value) => (span ? 100 * ((high / 2 - value / 2) / span) : 50);
    const y = (value) => (value > high ? -8 : value < low ? 108 : onScale(value));
    const points = notes.map((note) => `${this.x(note.move)} ${y(note.value)}`);
    const draw = (name, path) => figure.querySelector(name).setAttribute("d", path);
    draw(".line", `M${points.join("L")}`);
    if (points.length <= 60) draw(".points", points.map((point) => `M${point}h0`).join(""));
    if (low < 0 && high > 0) draw(".zero", `M0 ${y(0)}H100`);
    figure.querySelector(".range").textContent = [...new Set([low, high])].map(ReplayNotes.number).join(" to ");
    const drawing = figure.querySelector("svg");
    drawing.onclick = ({ clientX, clientY }) => {
      const { x } = new DOMPoint(clientX, clientY).matrixTransform(drawing.getScreenCTM().inverse());
      const distance = (note) => Math.abs(this.x(note.move) - x);
      goTo(notes.reduce((best, note) => (distance(note) < distance(best) ? note : best)).move);
    };
    return { figure, seat, cursor: figure.querySelector(".cursor") };
  }

  x(move) {
    return (100 * move) / this.moves;
  }

  // The values that the scale spans. Engines' mates would flatten all the others, so they lie
  // beyond its ends, unless the bot has others that are nearly as large.
  static range(values) {
    const isMate = (value) => Number.isInteger(value) && Math.abs(Math.abs(value) - 31500) <= 500;
    const others = values.filter((value) => !isMate(value));
    const apart = others.length && others.every((value) => Math.abs(value) < 16000);
    const shown = apart ? others : values;
    return [Math.min, Math.max].map((pick) => shown.reduce((end, value) => pick(end, value)));
  }

  static number(value) {
    return String(Number.isInteger(value) && Math.abs(value) < 1e6 ? value : Number(value.toPrecision(4)));
  }

  static time(seconds) {
    return seconds < 1 ? `${Number((seconds * 1000).toPrecision(3))} ms` : `${seconds.toFixed(1)} s`;
  }
}
