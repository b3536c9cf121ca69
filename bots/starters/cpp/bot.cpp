// A bot that gives each legal move a score, and makes the best. Change the scores to make it win.
//
// `arena rules GAME` gives a game's rules and its lines, and `arena check` on this folder tries
// the bot out. Standard output is for answers and notes only: print all else to cerr.

#include <iostream>
#include <iterator>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <vector>

using namespace std;
using Words = vector<string>;

// What the bot knows of one game.
struct Game {
    string name;
    int seat = 0;
    mt19937 rng;  // use no other randomness, and any game can be played again exactly
    map<string, string> params;
    map<string, Words> view;  // by field; a list is its length, then its items
    vector<Words> legal;
    map<string, int> caught;  // in Cobweb, how many of each card it has

    double chance() { return uniform_real_distribution<>()(rng); }

    void see(const Words& event) {
        if (name == "cobweb" && event[0] == "caught" && stoi(event[1]) == seat) caught[event[2]]++;
    }

    // Collects the bug that it has most of, and never bluffs if it can help it.
    double cobweb(const Words& move) {
        auto worth = [&](const string& card) { return card == "caterpillar" ? 9 : caught[card]; };
        auto web = [&](const string& slot) { return view["web"][1 + stoi(slot)]; };
        if (move[0] == "place") return worth(web(move[1]));
        if (move[0] == "accept") return stod(params["caution"]);
        if (move[0] == "object") return chance();
        string drawn = view["drawn"][0], beside = web(view["slot"][0]);
        if (move[0] == "take") return worth(move[1] == "web" ? beside : drawn);
        return move[1] == drawn || move[1] == beside ? worth(move[1]) : -1;  // a claim
    }

    // Lays its best cards face up and plays its worst, but high ones singly while the stock lasts.
    double hovnival(const Words& move) {
        if (move.size() == 1) return -99;  // pickup or flip
        static const string worst_first = "3456789JQKA21";  // by first letter, so 1 is the 10
        auto worth = [](const string& card) { return int(worst_first.find(card[0])); };
        if (move[0] == "faceup") return worth(move[1]) + worth(move[2]) + worth(move[3]);
        bool save = worth(move[1]) >= worth("K") && stoi(view["stock_size"][0]) > 0;
        return -worth(move[1]) + (save ? -0.1 : 0.1) * move.size();
    }

    double score(const Words& move) {
        return name == "cobweb" ? cobweb(move) : name == "hovnival" ? hovnival(move) : chance();
    }

    size_t choose() {
        size_t best = 0;
        vector<double> scores;
        for (const Words& move : legal) {
            scores.push_back(score(move));
            if (scores.back() > scores[best]) best = scores.size() - 1;
        }
        // Replays show a note beside its move, and plot the values.
        cout << "note The best of " << legal.size() << " moves\nvalue " << scores[best] << "\n";
        return best;
    }
};

int main() {
    ios::sync_with_stdio(false);
    Game game;
    for (string line, keyword; getline(cin, line);) {
        istringstream in(line);
        in >> keyword;
        Words words(istream_iterator<string>(in), {});

        if (keyword == "hello") {
            cout << "ready" << endl;  // endl flushes, as every answer must
        } else if (keyword == "start") {  // game, players, seat, seed, table
            game = Game();
            game.name = words[0];
            game.seat = stoi(words[2]);
            game.rng.seed(stoi(words[3]));
        } else if (keyword == "param") {
            game.params[words[0]] = words[1];
        } else if (keyword == "event") {
            game.see(words);
        } else if (keyword == "view") {
            game.view[words[0]] = Words(words.begin() + 1, words.end());
        } else if (keyword == "legal") {
            game.legal.push_back(words);
        } else if (keyword == "go") {  // milliseconds left
            size_t move = game.choose();
            cout << move << endl;
            game.legal.clear();
        }
    }
}
