// Products that skip the hidden units which the ReLU has zeroed. In a trained model that is most of them.
#pragma once
#include "vectors.h"

constexpr int HIDDEN = 4 * WIDTH;

// As many as divide a row and fit the registers.
constexpr int vectors_at_once() {
  int vectors = 12;
  while (WIDTH / LANES % vectors) vectors--;
  return vectors;
}

// The entries of a matrix that are not zero, a line after another.
struct Entries {
  std::vector<int> starts, places;
  std::vector<float> values;

  // out[line] gets the sum of value * rows[place] over that line's entries.
  void multiply(Rows out, Mode mode, Rows rows) const {
    constexpr int VECTORS = vectors_at_once();
    for (size_t line = 0; line + 1 < starts.size(); line++)
      for (int column = 0; column < WIDTH; column += VECTORS * LANES) {
        Vector sums[VECTORS];
#pragma GCC unroll 12
        for (int v = 0; v < VECTORS; v++) sums[v] = mode == ADD ? out(line, column + v * LANES) : Vector{};
        for (int entry = starts[line]; entry < starts[line + 1]; entry++)
#pragma GCC unroll 12
          for (int v = 0; v < VECTORS; v++) sums[v] += values[entry] * rows(places[entry], column + v * LANES);
#pragma GCC unroll 12
        for (int v = 0; v < VECTORS; v++) store(out[line] + column + v * LANES, sums[v]);
      }
  }
};

class ActiveUnits {
  // Above this share of active units, dense products are faster.
  static constexpr float LARGEST_SHARE = 0.4f;
  Entries by_token, by_unit;
  std::vector<uint32_t> masks;
  std::vector<float> activations;
  // Where each entry of `by_token` lies in `by_unit`.
  std::vector<int> moved;

  // A bit for each of 32 values.
  static uint32_t positives(const float* x) {
    Integers bits{};
#pragma GCC unroll 8
    for (int first = 0; first < 32; first += LANES) bits |= (load(x + first) > 0.f) & (1 << counting_from(first));
    uint32_t mask = 0;
#pragma omp simd reduction(| : mask)
    for (int lane = 0; lane < LANES; lane++) mask |= bits[lane];
    return mask;
  }

  void sort_by_unit() {
    by_unit.starts.assign(HIDDEN + 1, 0);
    for (int unit : by_token.places) by_unit.starts[unit + 1]++;
    for (int unit = 0; unit < HIDDEN; unit++) by_unit.starts[unit + 1] += by_unit.starts[unit];
    std::vector<int> next = by_unit.starts;
    moved.resize(activations.size()), by_unit.places.resize(moved.size()), by_unit.values.resize(moved.size());
    for (size_t token = 0; token + 1 < by_token.starts.size(); token++)
      for (int entry = by_token.starts[token]; entry < by_token.starts[token + 1]; entry++)
        by_unit.places[moved[entry] = next[by_token.places[entry]]++] = token;
  }

  // gradient[unit] += the sum over tokens of the entry's value * rows[token]
  void add_gradient(Rows gradient, Rows rows) {
    for (size_t entry = 0; entry < moved.size(); entry++) by_unit.values[moved[entry]] = by_token.values[entry];
    by_unit.multiply(gradient, ADD, rows);
  }

 public:
  // Whether so few are active that they were listed. Packed bfloat16 weights cannot be read by unit.
  bool are_few;

  void find(Rows expanded, int tokens) {
    are_few = false;
    if (BFLOAT16) return;
    masks.resize(Index(tokens) * HIDDEN / 32);
    Index count = 0;
    for (size_t at = 0; at < masks.size(); at++) count += __builtin_popcount(masks[at] = positives(expanded.data + 32 * at));
    are_few = count <= LARGEST_SHARE * tokens * HIDDEN;
    if (!are_few) return;
    by_token.starts.assign(tokens + 1, 0);
    by_token.places.resize(count), by_token.values.resize(count), activations.resize(count);
    for (int token = 0, entry = 0; token < tokens; by_token.starts[++token] = entry)
      for (int first = 0; first < HIDDEN; first += 32)
        for (uint32_t mask = masks[(Index(token) * HIDDEN + first) / 32]; mask; mask &= mask - 1, entry++) {
          float activation = expanded[token][by_token.places[entry] = first + __builtin_ctz(mask)];
          activations[entry] = activation, by_token.values[entry] = activation * activation;
        }
  }

  // Here and below, matrices and their gradients have a row for each unit.
  void contract(Rows x, Rows contraction) const { by_token.multiply(x, ADD, contraction); }

  // Through the contraction, the squared ReLU and the expansion of `input`. It sets `d_input`.
  void backward(Rows d_x, Rows contraction, Rows d_contraction, Rows expansion, Rows d_expansion, Rows input, Rows d_input) {
    sort_by_unit();
    add_gradient(d_contraction, d_x);
    for (size_t token = 0; token + 1 < by_token.starts.size(); token++)
      for (int entry = by_token.starts[token]; entry < by_token.starts[token + 1]; entry++) {
        Vector sum{};
#pragma GCC unroll 12
        for (int column = 0; column < WIDTH; column += LANES) sum += d_x(token, column) * contraction(by_token.places[entry], column);
        by_token.values[entry] = 2 * activations[entry] * total(sum);
      }
    add_gradient(d_expansion, input);
    by_token.multiply(d_input, SET, expansion);
  }
};
