// A bot that gives each legal move a score, and makes the best. Change the scores to make it win.
//
// `arena rules GAME` gives a game's rules and its lines, and `arena check` on this folder tries
// the bot out. Standard output is for answers and notes only: print all else with console.error.

import { createInterface } from "node:readline";

// Each game gets a new object.
class Bot {
  params = {};
  view = {}; // by field; a list is its length, then its items
  legal = [];
  caught = []; // in Cobweb, the cards that it has

  constructor(game, players, seat, seed, table) {
    Object.assign(this, { game, seat, seed: Number(seed) });
  }

  // Use it instead of Math.random(), and any game can be played again exactly.
  random() {
    this.seed = (this.seed * 1664525 + 1013904223) % 2 ** 32;
    return this.seed / 2 ** 32;
  }

  see(event, seat, card) {
    if (this.game === "cobweb" && event === "caught" && seat === this.seat) this.caught.push(card);
  }

  // Collects the bug that it has most of, and never bluffs if it can help it.
  cobweb(verb, what) {
    const worth = (card) =>
      card === "caterpillar" ? 9 : this.caught.filter((each) => each === card).length;
    const web = this.view.web.slice(1);
    if (verb === "place") return worth(web[what]);
    if (verb === "accept") return Number(this.params.caution);
    if (verb === "object") return this.random();
    const drawn = this.view.drawn[0];
    const beside = web[this.view.slot[0]];
    if (verb === "take") return worth(what === "web" ? beside : drawn);
    return what === drawn || what === beside ? worth(what) : -1; // a claim
  }

  // Lays its best cards face up and plays its worst, but high ones singly while the stock lasts.
  hovnival(verb, ...cards) {
    if (!cards.length) return -99; // pickup or flip
    const worth = (card) => "3456789JQKA21".indexOf(card[0]); // worst first; 1 is the 10
    if (verb === "faceup") return worth(cards[0]) + worth(cards[1]) + worth(cards[2]);
    const save = worth(cards[0]) >= worth("K") && Number(this.view.stock_size[0]) > 0;
    return -worth(cards[0]) + (save ? -0.1 : 0.1) * cards.length;
  }

  score(move) {
    if (this.game === "cobweb") return this.cobweb(...move);
    if (this.game === "hovnival") return this.hovnival(...move);
    return this.random();
  }

  choose() {
    const scores = this.legal.map((move) => this.score(move));
    const best = Math.max(...scores);
    // Replays show a note beside its move, and plot the values.
    console.log(`note The best of ${scores.length} moves\nvalue ${best}`);
    return scores.indexOf(best);
  }
}

let bot;
createInterface({ input: process.stdin }).on("line", (line) => {
  const [keyword, ...words] = line.split(" ");
  if (keyword === "hello") console.log("ready");
  else if (keyword === "start") bot = new Bot(...words);
  else if (keyword === "param") bot.params[words[0]] = words[1];
  else if (keyword === "event") bot.see(...words);
  else if (keyword === "view") bot.view[words[0]] = words.slice(1);
  else if (keyword === "legal") bot.legal.push(words);
  else if (keyword === "go") {
    console.log(bot.choose()); // words[0] is the milliseconds left
    bot.legal = [];
  }
});
