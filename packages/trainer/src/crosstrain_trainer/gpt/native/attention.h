// Attention over a forest: tokens in depth-first order, where token j is seen by tokens j to lasts[j].
//
// A document is a tree with one branch, so pretraining and RL share this. Queries go a block at a time, and a
// block reads only the keys that one of them sees: no padding, and nothing of other documents or branches.
#pragma once
#include "vectors.h"

constexpr int HEADS = WIDTH / HEAD_WIDTH;
constexpr int BLOCK = 32;
// Where each part starts in a token's row of queries, keys and values.
constexpr int QUERY = 0, KEY = WIDTH, VALUE = 2 * WIDTH;

class ForestAttention {
  struct Block {
    int first, queries, keys;
    // Into `seen`. It also places the block's weights, which are [head][key][query].
    Index offset;
  };
  std::vector<Block> blocks;
  std::vector<int> seen, last_of;
  Buffer left, right, spare, scores, result;

  // One head's columns of a block's queries. A short block repeats its last, whose weights are zero there.
  static auto of_queries(const Block& block, Rows rows) {
    return [=](int query, int column) { return rows(block.first + std::min(query, block.queries - 1), column); };
  }
  auto of_keys(const Block& block, Rows rows) const {
    return [keys = &seen[block.offset], rows](int key, int column) { return rows(keys[key], column); };
  }
  static Rows weights_of(const Block& block, int head, float* weights) {
    return {weights + (block.offset * HEADS + Index(head) * block.keys) * BLOCK, BLOCK};
  }

  // out[key][query] = keyed[key] . queried[query]
  void compare(Rows out, const Block& block, Rows keyed, Rows queried) {
    Operand queries = turned(right, along(spare, BLOCK, HEAD_WIDTH, of_queries(block, queried)));
    multiply(out, SET, along(left, block.keys, HEAD_WIDTH, of_keys(block, keyed)), queries);
  }

  // out[query] = the sum over keys of weights[key][query] * keyed[key]
  void mix_keys(Rows out, const Block& block, Rows weights, Rows keyed) {
    Operand by_query = down(left, block.keys, BLOCK, weights);
    by_query.count = block.queries;
    multiply(out.from(block.first), SET, by_query, down(right, block.keys, HEAD_WIDTH, of_keys(block, keyed)));
  }

  // out[key] += the sum over queries of weights[key][query] * queried[query]
  void mix_queries(Rows out, const Block& block, Rows weights, Rows queried) {
    Rows sums{result.room(block.keys * HEAD_WIDTH), HEAD_WIDTH};
    multiply(sums, SET, along(left, block.keys, BLOCK, weights),
             down(right, BLOCK, HEAD_WIDTH, of_queries(block, queried)));
    for (int key = 0; key < block.keys; key++) {
      float* row = out[seen[block.offset + key]];
      for (int column = 0; column < HEAD_WIDTH; column += LANES) store(row + column, load(row + column) + sums(key, column));
    }
  }

  void softmax(const Block& block, Rows weights, float scale) const {
    for (int column = 0; column < BLOCK; column += LANES) {
      Integers query = counting_from(block.first + column);
      Vector most = splat(-1e9f), sum{};
      for (int key = 0; key < block.keys; key++) {
        int token = seen[block.offset + key];
        Vector score = choose((query >= token) & (query <= last_of[token]), weights(key, column) * scale, splat(-1e30f));
        store(weights[key] + column, score);
        most = larger(most, score);
      }
      for (int key = 0; key < block.keys; key++) {
        Vector weight = exponential(weights(key, column) - most);
        store(weights[key] + column, weight);
        sum += weight;
      }
      Vector share = 1 / larger(sum, splat(1e-9f));
      for (int key = 0; key < block.keys; key++) store(weights[key] + column, weights(key, column) * share);
    }
  }

 public:
  // `lasts` count from `origin`, the index of the first of these tokens.
  void plan(const Index* lasts, Index origin, int count) {
    blocks.clear(), seen.clear(), last_of.resize(count);
    for (int token = 0; token < count; token++) last_of[token] = lasts[token] - origin;
    for (int first = 0; first < count; first += BLOCK) {
      Index offset = seen.size();
      int end = std::min(count, first + BLOCK);
      for (int token = 0; token < end; token++)
        if (last_of[token] >= first) seen.push_back(token);
      blocks.push_back({first, end - first, int(seen.size() - offset), offset});
    }
  }

  Index weight_count() const { return seen.size() * HEADS * BLOCK; }

  void forward(Rows parts, float scale, float* all_weights, Rows mixed) {
    for (const Block& block : blocks)
      for (int head = 0; head < HEADS; head++) {
        Rows own = parts.from(0, head * HEAD_WIDTH), weights = weights_of(block, head, all_weights);
        compare(weights, block, own.from(0, KEY), own.from(0, QUERY));
        softmax(block, weights, scale);
        mix_keys(mixed.from(0, head * HEAD_WIDTH), block, weights, own.from(0, VALUE));
      }
  }

  // `d_parts` must start at zero.
  void backward(Rows parts, float scale, float* all_weights, Rows d_mixed, Rows d_parts) {
    for (const Block& block : blocks)
      for (int head = 0; head < HEADS; head++) {
        Rows own = parts.from(0, head * HEAD_WIDTH), d_own = d_parts.from(0, head * HEAD_WIDTH);
        Rows weights = weights_of(block, head, all_weights), d_out = d_mixed.from(0, head * HEAD_WIDTH);
        Rows d_scores{scores.room(block.keys * BLOCK), BLOCK};
        compare(d_scores, block, own.from(0, VALUE), d_out);
        for (int column = 0; column < BLOCK; column += LANES) {
          Vector mean{};
          for (int key = 0; key < block.keys; key++) mean += weights(key, column) * d_scores(key, column);
          for (int key = 0; key < block.keys; key++)
            store(d_scores[key] + column, (d_scores(key, column) - mean) * weights(key, column) * scale);
        }
        mix_queries(d_own.from(0, VALUE), block, weights, d_out);
        mix_queries(d_own.from(0, KEY), block, d_scores, own.from(0, QUERY));
        mix_keys(d_own.from(0, QUERY), block, d_scores, own.from(0, KEY));
      }
  }
};
