// Sampling. Rows that have written the same tokens so far share a lane, which is computed once and named after one
// of them. The cache is in pages of LANES positions, so a lane that forks copies one page and points to the rest.
#pragma once
#include "network.h"

// As `_Rollouts` in decoder.py. Arrays have a row for each rollout, as `Batch` explains.
struct Rollouts {
  Index *sequences, *positions;
  const Index* limits;
  const float* draws;
  bool* active;
  const bool* stops;
  Index* lanes;
  // [lane][page]: the lane in whose part of the cache that page lies.
  Index* owners;
  // [lane][layer][page]. It starts as zeros, since a position not yet written is multiplied by its weight of zero.
  float* cache;
  float temperature;
};

class Decoder {
  // A page has its keys as [word of a key][position], then its values as [word of positions][channel].
  static constexpr int KEY_WORDS = WIDTH / PER_WORD * LANES, PAGE_WORDS = 2 * KEY_WORDS;
  static constexpr int HEAD_WORDS = HEAD_WIDTH / PER_WORD, HEAD_VECTORS = HEAD_WIDTH / LANES;
  const Network* network;
  Rollouts rollouts;
  Pass pass;
  ForestAttention attention;
  Buffer scores, words, left;
  std::vector<Index> tokens, positions, lanes, slots;
  std::vector<const float*> pages;

  Index page_count() const { return network->context / LANES; }
  Index* owners(Index lane) const { return rollouts.owners + lane * page_count(); }
  float* page(Index owner, int layer, int index) const {
    return rollouts.cache + ((owner * network->layers + layer) * page_count() + index) * PAGE_WORDS;
  }

  void remember(Index lane, int layer, int position, Rows parts) {
    float* keys = page(lane, layer, position / LANES);
    int place = position % LANES;
    owners(lane)[position / LANES] = lane;
    const float* key = along(left, 1, WIDTH, parts.from(0, KEY)).words;
    for (int word = 0; word < WIDTH / PER_WORD; word++) keys[word * LANES + place] = key[word];
    float* values = keys + KEY_WORDS + place / PER_WORD * WIDTH;
    for (int column = 0; column < WIDTH; column += LANES)
      store(values + column, with_part(load(values + column), place % PER_WORD, parts(0, VALUE + column)));
  }

  void attend(Index lane, int layer, int position, Rows parts, float* mixed) {
    int count = position / LANES + 1, columns = count * LANES;
    pages.resize(count);
    for (int index = 0; index < count; index++) pages[index] = page(owners(lane)[index], layer, index);
    const float* query = along(left, 1, WIDTH, parts.from(0, QUERY)).words;
    Rows weights{scores.room(HEADS * columns), columns};
    for (int index = 0; index < count; index++)
      for (int head = 0; head < HEADS; head++) {
        // Two sums, since each addition waits for the one before.
        Vector sums[2] = {};
        for (int word = head * HEAD_WORDS; word < (head + 1) * HEAD_WORDS; word += 2)
          for (int i = 0; i < 2; i++)
            sums[i] = multiply_add(sums[i], splat(query[word + i]), load(pages[index] + (word + i) * LANES));
        store(weights[head] + index * LANES, choose(counting_from(index * LANES) <= position, sums[0] + sums[1], splat(-1e30f)));
      }
    float shares[HEADS];
    for (int head = 0; head < HEADS; head++)
      shares[head] = 1 / Exponentials(weights[head], columns, network->attention_scale, weights[head]).sum;
    Operand by_head = along(words, HEADS, columns, weights);
    Vector sums[WIDTH / LANES] = {};
    for (int word = 0; word < words_in(position + 1); word++) {
      const float* values = pages[word * PER_WORD / LANES] + KEY_WORDS + word % (LANES / PER_WORD) * WIDTH;
#pragma GCC unroll 16
      for (int v = 0; v < WIDTH / LANES; v++)
        sums[v] = multiply_add(sums[v], splat(by_head.words[v / HEAD_VECTORS * by_head.count_step + word]), load(values + v * LANES));
    }
    for (int v = 0; v < WIDTH / LANES; v++) store(mixed + v * LANES, sums[v] * shares[v / HEAD_VECTORS]);
  }

  // As `choose_tokens` in decoding.py.
  Index choose_token(const float* logits, float draw) {
    int last = network->token_count - 1, token = 0;
    if (draw < 0) return std::max_element(logits, logits + last + 1) - logits;
    float* chances = scores.room(network->logit_columns());
    float target = draw * Exponentials(logits, network->logit_columns(), 1 / rollouts.temperature, chances).sum;
    for (float sum = chances[0]; token < last && sum <= target;) sum += chances[++token];
    return token;
  }

  void fork(Index from, Index to, int next_position) {
    int open = next_position / LANES;
    std::copy_n(owners(from), open, owners(to));
    if (next_position % LANES)
      for (int layer = 0; layer < network->layers; layer++) std::copy_n(page(from, layer, open), PAGE_WORDS, page(to, layer, open));
  }

  // Adds a token to each active row. Returns whether there was one.
  bool step(Index first, Index end) {
    auto newest = [&](Index row) -> Index& { return rollouts.sequences[row * network->context + rollouts.positions[row]]; };
    tokens.clear(), positions.clear(), lanes.clear(), slots.assign(end - first, -1);
    for (Index row = first; row < end; row++)
      if (rollouts.active[row] && slots[rollouts.lanes[row] - first] < 0) {
        slots[rollouts.lanes[row] - first] = lanes.size();
        lanes.push_back(rollouts.lanes[row]), tokens.push_back(newest(row)), positions.push_back(rollouts.positions[row]);
      }
    if (lanes.empty()) return false;
    pass.forward(*network, tokens.data(), positions.data(), lanes.size(), [&](int layer, Rows parts, Rows mixed) {
      for (size_t slot = 0; slot < lanes.size(); slot++) {
        remember(lanes[slot], layer, positions[slot], parts.from(slot));
        attend(lanes[slot], layer, positions[slot], parts.from(slot), mixed[slot]);
      }
    });
    Rows logits = pass.read_logits();
    // A lane's first row, after which it is named, keeps it. Others that part from it are listed here.
    struct Branch {
      Index from, token, lane;
    };
    std::vector<Branch> branches;
    for (Index row = first; row < end; row++) {
      if (!rollouts.active[row]) continue;
      Index lane = rollouts.lanes[row], position = rollouts.positions[row]++;
      Index token = newest(row) = choose_token(logits[slots[lane - first]], rollouts.draws[row * network->context + position]);
      rollouts.active[row] = !rollouts.stops[token] && position + 1 < rollouts.limits[row];
      if (lane == row || (rollouts.positions[lane] == position + 1 && newest(lane) == token)) continue;
      auto same = std::find_if(branches.begin(), branches.end(), [&](Branch b) { return b.from == lane && b.token == token; });
      rollouts.lanes[row] = same == branches.end() ? row : same->lane;
      if (same == branches.end()) {
        branches.push_back({lane, token, row});
        fork(lane, row, position + 1);
      }
    }
    return true;
  }

  // All but the prompt's last token, which the first step reads.
  void read_prompt(Index lane) {
    int count = rollouts.positions[lane];
    std::vector<Index> lasts(count, count - 1);
    positions.resize(count);
    for (int position = 0; position < count; position++) positions[position] = position;
    attention.plan(lasts.data(), 0, count);
    pass.forward(*network, rollouts.sequences + lane * network->context, positions.data(), count, [&](int layer, Rows parts, Rows mixed) {
      for (int position = 0; position < count; position++) remember(lane, layer, position, parts.from(position));
      attention.forward(parts, network->attention_scale, scores.room(attention.weight_count()), mixed);
    });
  }

 public:
  // Writes up to `steps` tokens in the rows from `first` up to `end`, whose lanes must all be among them.
  void decode(const Network& of, const Rollouts& all, Index first, Index end, bool from_start, Index steps) {
    network = &of, rollouts = all;
    for (Index row = first; from_start && row < end; row++)
      if (rollouts.lanes[row] == row) read_prompt(row);
    while (steps-- > 0 && step(first, end)) {
    }
  }
};
