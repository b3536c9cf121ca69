// Serves bot.js to the referee, as proto/arena/v1/bot.proto describes. You need not change this.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { inspect } from "node:util";

import grpc from "@grpc/grpc-js";
import protoLoader from "@grpc/proto-loader";

import { Bot } from "./bot.js";

const PROTOCOL_VERSION = 1;

function protoFiles(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? protoFiles(path) : path.endsWith(".proto") ? [path] : [];
  });
}

const protoFolder = fileURLToPath(new URL("proto", import.meta.url));
const definitions = protoLoader.loadSync(protoFiles(protoFolder), {
  includeDirs: [protoFolder],
  longs: String, // ids and seeds have 64 bits, and a Number would round them to 53
  enums: String,
  defaults: true,
  oneofs: true,
});

// A game in protobuf whose file is not in proto/ keeps its messages as bytes.
function decoder({ game, encoding }, message) {
  if (encoding === "ENCODING_JSON") return (bytes) => JSON.parse(bytes);
  const type = definitions[`arena.games.${game}.v1.${message}`];
  return (bytes) => (type ? type.deserialize(bytes) : bytes);
}

// SplitMix64, giving numbers from 0 up to but not including 1.
function seededRandom(seed) {
  let state = BigInt(seed);
  return () => {
    state = BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n);
    let mixed = BigInt.asUintN(64, (state ^ (state >> 30n)) * 0xbf58476d1ce4e5b9n);
    mixed = BigInt.asUintN(64, (mixed ^ (mixed >> 27n)) * 0x94d049bb133111ebn);
    return Number((mixed ^ (mixed >> 31n)) >> 11n) / 2 ** 53;
  };
}

function optionValue(option) {
  return option.value === "number" ? Number(option.number) : option[option.value];
}

// What a turn and an ending have in common.
function moment(table, message) {
  const options = Object.entries(table.options).map(([name, value]) => [name, optionValue(value)]);
  return {
    game: table.game,
    players: table.players,
    options: Object.fromEntries(options),
    tableId: table.id,
    seat: message.seat,
    view: decoder(table, "View")(message.view),
    events: message.events.map(decoder(table, "Event")),
  };
}

class IllegalMove extends Error {}

// turn.note(text, value) and turn.count({ nodes: 1200 }), which write into a Note.
function noting(note) {
  return {
    note(text, value) {
      // The referee keeps less still, and says so.
      const lines = [note.text, String(text ?? "")].filter(Boolean).join("\n");
      note.text = Buffer.from(lines).subarray(0, 2004).toString();
      if (value !== undefined) note.value = Number(value);
    },
    count(numbers) {
      note.counts ??= {};
      for (const [name, n] of Object.entries(numbers)) note.counts[name] = (note.counts[name] ?? 0) + n;
    },
  };
}

function chooseIndex(games, table, turn, note) {
  if (!games.has(turn.gameId)) {
    games.set(turn.gameId, { bot: new Bot(), random: seededRandom(turn.seed) });
  }
  const { bot, random } = games.get(turn.gameId);
  const legal = turn.legal.map(decoder(table, "Action"));
  // The bot gets a copy of the list, so that sorting it does not change what an index means.
  const action = bot.act({
    ...moment(table, turn),
    legal: [...legal],
    moveTimeMs: table.moveTimeMs,
    random,
    ...noting(note),
  });
  if (action === undefined) {
    throw new Error("act() in bot.js returned nothing; return one of turn.legal.");
  }
  if (!legal.includes(action)) {
    throw new IllegalMove(`act() in bot.js returned ${inspect(action)}; return one of turn.legal.`);
  }
  return legal.indexOf(action);
}

function endGame(games, table, ending) {
  const { gameId, places, scores, forfeited } = ending;
  const game = games.get(gameId);
  games.delete(gameId);
  try {
    game?.bot.gameOver?.({ ...moment(table, ending), places, scores, forfeited });
  } catch (error) {
    console.error(error); // the game is over, so there is nothing left to forfeit
  }
}

function answer(games, { sequence, table, turns, endings }) {
  endings.forEach((ending) => endGame(games, table, ending));
  const problems = [];
  const notes = turns.map((_, position) => ({ turn: position }));
  const actions = turns.map((turn, position) => {
    try {
      return chooseIndex(games, table, turn, notes[position]);
    } catch (error) {
      const illegal = error instanceof IllegalMove;
      problems.push({ turn: position, text: illegal ? error.message : inspect(error), illegal });
      return 0;
    }
  });
  return { sequence, actions, problems, notes: notes.filter((note) => Object.keys(note).length > 1) };
}

const server = new grpc.Server();
server.addService(definitions["arena.v1.BotService"], {
  Hello(call, respond) {
    respond(null, { protocolVersion: PROTOCOL_VERSION }); // bot.toml names the games
  },
  Play(stream) {
    const games = new Map();
    stream.on("data", (request) => stream.write(answer(games, request)));
    stream.on("end", () => stream.end());
  },
});

const address = process.env.ARENA_ADDRESS;
if (!address) {
  console.error("Usage: ARENA_ADDRESS=127.0.0.1:50051 node server.js");
  process.exit(2);
}
server.bindAsync(address, grpc.ServerCredentials.createInsecure(), (error) => {
  if (error) {
    console.error(`Cannot listen at ${address}: ${error.message}`);
    process.exit(1);
  }
});
