// A bot that gives each legal move a score, and makes the best. Change the scores to make it win.
//
// `arena rules GAME` gives a game's rules and its lines, and `arena check` on this folder tries
// the bot out. Standard output is for answers and notes only: print all else to System.err.

import java.io.*;
import java.util.*;

/** Each game gets a new object. */
public class Bot {
    final String game;
    final int seat;
    final Random rng; // use no other randomness, and any game can be played again exactly
    final Map<String, String> params = new HashMap<>();
    final Map<String, String[]> view = new HashMap<>(); // a list is its length, then its items
    final List<String[]> legal = new ArrayList<>();
    final List<String> caught = new ArrayList<>(); // in Cobweb, the cards that it has

    Bot(String[] start) { // game, players, seat, seed, table
        game = start[0];
        seat = Integer.parseInt(start[2]);
        rng = new Random(Integer.parseInt(start[3]));
    }

    void see(String[] event) {
        boolean isCatch = game.equals("cobweb") && event[0].equals("caught");
        if (isCatch && Integer.parseInt(event[1]) == seat) caught.add(event[2]);
    }

    /** Collects the bug that it has most of, and never bluffs if it can help it. */
    double cobweb(String[] move) {
        if (move[0].equals("place")) return bugWorth(web(move[1]));
        if (move[0].equals("accept")) return Double.parseDouble(params.get("caution"));
        if (move[0].equals("object")) return rng.nextDouble();
        String drawn = view.get("drawn")[0], beside = web(view.get("slot")[0]);
        if (move[0].equals("take")) return bugWorth(move[1].equals("web") ? beside : drawn);
        return move[1].equals(drawn) || move[1].equals(beside) ? bugWorth(move[1]) : -1; // a claim
    }

    String web(String slot) {
        return view.get("web")[1 + Integer.parseInt(slot)];
    }

    int bugWorth(String card) {
        return card.equals("caterpillar") ? 9 : Collections.frequency(caught, card);
    }

    /** Lays its best cards face up. Plays its worst, but high ones singly while the stock lasts. */
    double hovnival(String[] move) {
        if (move.length == 1) return -99; // pickup or flip
        if (move[0].equals("faceup")) return worth(move[1]) + worth(move[2]) + worth(move[3]);
        boolean save = worth(move[1]) >= worth("K") && !view.get("stock_size")[0].equals("0");
        return -worth(move[1]) + (save ? -0.1 : 0.1) * move.length;
    }

    static int worth(String card) {
        return "3456789JQKA21".indexOf(card.charAt(0)); // worst first; 1 is the 10
    }

    double score(String[] move) {
        return switch (game) {
            case "cobweb" -> cobweb(move);
            case "hovnival" -> hovnival(move);
            default -> rng.nextDouble();
        };
    }

    int choose() {
        List<Double> scores = legal.stream().map(this::score).toList();
        double best = Collections.max(scores);
        // Replays show a note beside its move, and plot the values.
        System.out.println("note The best of " + legal.size() + " moves\nvalue " + best);
        return scores.indexOf(best);
    }

    static String[] rest(String[] words) {
        return Arrays.copyOfRange(words, 1, words.length);
    }

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        Bot bot = null;
        for (String line; (line = in.readLine()) != null; ) {
            String[] all = line.split(" "), words = rest(all);
            switch (all[0]) {
                case "hello" -> System.out.println("ready"); // this flushes, as every answer must
                case "start" -> bot = new Bot(words);
                case "param" -> bot.params.put(words[0], words[1]);
                case "event" -> bot.see(words);
                case "view" -> bot.view.put(words[0], rest(words));
                case "legal" -> bot.legal.add(words);
                case "go" -> { // milliseconds left
                    System.out.println(bot.choose());
                    bot.legal.clear();
                }
            }
        }
    }
}
