// A bot that plays legal moves at random. Change act() to make it win.
//
// `arena rules GAME` gives a game's rules, and proto/arena/games/ has its View, Event and Action.
// Here their fields are in camelCase, enums are their names, and `kind` tells which one of a
// oneof is set.

// Code up here runs once, before the clock starts: the place to load a table or a model.

// Each game gets a new object, so keep what you learn of that game in `this`.
export class Bot {
  act(turn) {
    // turn.legal       the Actions to choose from: return one of them
    // turn.view        all that you can see now
    // turn.events      what you saw happen since your last turn
    // turn.seat        your seat, from 0, of turn.players
    // turn.game        the game's name, and turn.options its rule options
    // turn.moveTimeMs  the time that you may take
    // turn.random()    use it instead of Math.random(), and any game can be played again exactly
    //
    // What to try next:
    // 1. Look at a turn: console.log(turn.view, turn.legal), then run `arena debug` on a game.
    // 2. Give each move a score, and return the best.
    // 3. Keep a copy of this folder, and let `arena duel` tell whether a change made it stronger.

    // Replays show a note beside its move. Add your own estimate, note(text, 0.3), and they plot it.
    turn.note(`One of ${turn.legal.length} moves, at random`);
    return turn.legal[Math.floor(turn.random() * turn.legal.length)];
  }

  // Optional. ending.places[ending.seat] is your place, and 1 is best. It has a view and events too.
  gameOver(ending) {}
}
