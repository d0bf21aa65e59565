// The processor's vectors, and matrix products made of them. WIDTH, HEAD_WIDTH and BFLOAT16 come from library.py.
//
// Products here are too small for BLAS: attention's are 32 columns wide, and a decoder's a few rows tall. These
// also take their operands from a function, so that gathering, an activation and rounding share one pass.
#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#if defined(__AVX512F__) && HEAD_WIDTH % 16 == 0
constexpr int LANES = 16;
#elif defined(__AVX__)
constexpr int LANES = 8;
#else
constexpr int LANES = 4;
#endif

// A tile's sums, a row of its right operand and one value of its left must fit the registers: 32 here, 16 elsewhere.
#if defined(__AVX512F__) || defined(__aarch64__)
constexpr int TILE_ROWS = 8, TILE_VECTORS = 3;
#else
constexpr int TILE_ROWS = 6, TILE_VECTORS = 2;
#endif

using Index = int64_t;
typedef float Vector __attribute__((vector_size(4 * LANES)));
typedef int32_t Integers __attribute__((vector_size(4 * LANES)));

inline Vector load(const float* from) {
  Vector value;
  std::memcpy(&value, from, sizeof value);
  return value;
}
inline void store(float* to, Vector value) { std::memcpy(to, &value, sizeof value); }
inline Vector splat(float value) { return value - Vector{}; }
inline Vector choose(Integers mask, Vector yes, Vector no) { return mask ? yes : no; }
inline Vector larger(Vector a, Vector b) { return a > b ? a : b; }

inline Integers counting_from(int first) {
  Integers lanes{};
  for (int lane = 0; lane < LANES; lane++) lanes[lane] = lane;
  return lanes + first;
}

// Joins the two halves of the lanes until one lane is left, which keeps the work in registers.
template <int COUNT = LANES, class Lanes, class Join>
inline float fold(Lanes value, Join join) {
  if constexpr (COUNT == 2) {
    return join(value[0], value[1]);
  } else {
    typedef float Half __attribute__((vector_size(2 * COUNT)));
    Half low, high;
    std::memcpy(&low, &value, sizeof low);
    std::memcpy(&high, (char*)&value + sizeof low, sizeof high);
    return fold<COUNT / 2>(join(low, high), join);
  }
}
inline float total(Vector value) {
  return fold(value, [](auto a, auto b) { return a + b; });
}
inline float largest(Vector value) {
  return fold(value, [](auto a, auto b) { return a > b ? a : b; });
}

// For x up to 80. Below -60 it is 0, so that a masked score has no weight and nothing becomes denormal.
inline Vector exponential(Vector x) {
  constexpr float ROUNDS = 12582912;  // Adding it leaves the nearest integer in the low bits.
  Vector shifted = x * 1.44269504f + ROUNDS, rest = x - (shifted - ROUNDS) * 0.69314718f;
  Vector series = splat(1.f / 720);
  for (float coefficient : {1.f / 120, 1.f / 24, 1.f / 6, 0.5f, 1.f, 1.f}) series = series * rest + coefficient;
  return choose(x < -60.f, Vector{}, series * (Vector)((((Integers)shifted & 511) + 127) << 23));
}

// A product's operands are 32-bit words. Each holds PER_WORD neighbours along the dimension that is summed.
#if BFLOAT16
#include <immintrin.h>
constexpr int PER_WORD = 2;
inline Vector multiply_add(Vector sum, Vector a, Vector b) { return _mm512_dpbf16_ps(sum, (__m512bh)a, (__m512bh)b); }
inline void store_words(float* to, Vector value) {
  _mm256_storeu_si256((__m256i*)to, (__m256i)_mm512_cvtneps_pbh(value));
}
inline Vector words_of(Vector first, Vector second) {
  Integers lane = counting_from(0), order = lane | (lane + LANES) << 16;
  return (Vector)_mm512_permutexvar_epi16((__m512i)order, (__m512i)_mm512_cvtne2ps_pbh(second, first));
}
inline Vector with_part(Vector words, int part, Vector value) {
  Integers mask = Integers{} + (part ? ~0xffff : 0xffff);
  return (Vector)(((Integers)words & ~mask) | ((Integers)words_of(value, value) & mask));
}
#else
constexpr int PER_WORD = 1;
inline Vector multiply_add(Vector sum, Vector a, Vector b) { return sum + a * b; }
inline void store_words(float* to, Vector value) { store(to, value); }
inline Vector words_of(Vector only, Vector) { return only; }
inline Vector with_part(Vector, int, Vector value) { return value; }
#endif

constexpr int round_up(int count, int unit) { return (count + unit - 1) / unit * unit; }
constexpr int words_in(int count) { return round_up(count, PER_WORD) / PER_WORD; }

// Memory that only grows, so that no step allocates.
class Buffer {
  std::vector<Vector> vectors;

 public:
  float* room(Index floats) {
    if (Index(vectors.size()) * LANES < floats) vectors.resize(floats / LANES + 1);
    return data();
  }
  float* data() { return (float*)vectors.data(); }
};

// Rows of floats. It is the simplest source: a function from a row and a column to the vector that starts there.
struct Rows {
  float* data;
  Index step;
  float* operator[](Index row) const { return data + row * step; }
  Vector operator()(Index row, int column) const { return load((*this)[row] + column); }
  Rows from(Index row, int column = 0) const { return {(*this)[row] + column, step}; }
};

// `depth` words are summed for each of `count` rows or columns of a product.
struct Operand {
  const float* words;
  int count, depth;
  Index count_step, depth_step;
};

// A source that is summed along each row. It can only be a product's left operand.
template <class Source>
Operand along(Buffer& buffer, int rows, int columns, Source source) {
  int depth = columns / PER_WORD;
  float* words = buffer.room(Index(rows) * depth);
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < columns; column += LANES)
      store_words(words + Index(row) * depth + column / PER_WORD, source(row, column));
  return {words, rows, depth, depth, 1};
}

// A source that is summed down each column.
template <class Source>
Operand down(Buffer& buffer, int rows, int columns, Source source) {
  // With an odd number of vectors to a row, a column does not crowd into a few sets of the cache.
  Index step = (columns / LANES | 1) * LANES;
  float* words = buffer.room(words_in(rows) * step);
  for (int row = 0; row < rows; row += PER_WORD)
    for (int column = 0; column < columns; column += LANES) {
      Vector second = PER_WORD > 1 && row + 1 < rows ? source(row + 1, column) : Vector{};
      store(words + row / PER_WORD * step + column, words_of(source(row, column), second));
    }
  return {words, columns, words_in(rows), 1, step};
}

// A left operand, laid out afresh as a right one.
inline Operand turned(Buffer& buffer, Operand left) {
  Index step = (left.count / LANES | 1) * LANES;
  float* words = buffer.room(left.depth * step);
  for (int first = 0; first < left.count; first += LANES)
    for (int word = 0; word < left.depth; word++)
      for (int row = first; row < first + LANES; row++)
        words[word * step + row] = left.words[row * left.count_step + word];
  return {words, left.count, left.depth, 1, step};
}

enum Mode { SET, ADD };

template <int ROWS, int VECTORS>
void multiply_tile(Rows out, Mode mode, const Operand& left, const float* a, const Operand& right, const float* b) {
  Vector sums[ROWS][VECTORS];
#pragma GCC unroll 8
  for (int row = 0; row < ROWS; row++)
#pragma GCC unroll 4
    for (int v = 0; v < VECTORS; v++) sums[row][v] = mode == ADD ? out(row, v * LANES) : Vector{};
  for (int word = left.depth; word > 0; word--, a += left.depth_step, b += right.depth_step)
#pragma GCC unroll 8
    for (int row = 0; row < ROWS; row++)
#pragma GCC unroll 4
      for (int v = 0; v < VECTORS; v++)
        sums[row][v] = multiply_add(sums[row][v], splat(a[row * left.count_step]), load(b + v * LANES));
#pragma GCC unroll 8
  for (int row = 0; row < ROWS; row++)
#pragma GCC unroll 4
    for (int v = 0; v < VECTORS; v++) store(out[row] + v * LANES, sums[row][v]);
}

template <int VECTORS, int ROWS = TILE_ROWS>
void multiply_panel(Rows out, Mode mode, const Operand& left, const Operand& right, int column, int row = 0) {
  for (; row + ROWS <= left.count; row += ROWS)
    multiply_tile<ROWS, VECTORS>(out.from(row, column), mode, left, left.words + row * left.count_step, right,
                                 right.words + column);
  if constexpr (ROWS > 1) multiply_panel<VECTORS, ROWS - 1>(out, mode, left, right, column, row);
}

inline void multiply(Rows out, Mode mode, Operand left, Operand right) {
  // Widths such as 64 would otherwise go in narrow tiles, which load nearly as often as they multiply.
  if constexpr (TILE_VECTORS == 3)
    if (right.count % (4 * LANES) == 0 && right.count % (3 * LANES)) {
      for (int column = 0; column < right.count; column += 4 * LANES) multiply_panel<4, 6>(out, mode, left, right, column);
      return;
    }
  for (int column = 0; column < right.count;) {
    int remaining = (right.count - column) / LANES, vectors = remaining == 4 ? 2 : std::min(remaining, TILE_VECTORS);
    if constexpr (TILE_VECTORS == 3)
      if (vectors == 3) multiply_panel<3>(out, mode, left, right, column, 0);
    if (vectors == 2) multiply_panel<2>(out, mode, left, right, column, 0);
    if (vectors == 1) multiply_panel<1>(out, mode, left, right, column, 0);
    column += vectors * LANES;
  }
}
