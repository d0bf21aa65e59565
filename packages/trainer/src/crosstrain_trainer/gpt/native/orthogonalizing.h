// `orthogonalize` of optimizer.py, for one matrix and in place. Sums stay in float32.
#pragma once
#include "vectors.h"

class Orthogonalizer {
  Buffer row_words, column_words, gram_words, gram_floats;

  static void scale(Rows x, int rows, float factor) {
    for (Index at = 0; at < rows * x.step; at += LANES) store(x.data + at, load(x.data + at) * factor);
  }

 public:
  // `coefficients` are the linear, the cubic and the quintic one.
  void orthogonalize(Rows x, int rows, int columns, const float* coefficients, int steps) {
    Vector squares{};
    for (Index at = 0; at < Index(rows) * columns; at += LANES) squares += load(x.data + at) * load(x.data + at);
    scale(x, rows, 1 / (std::sqrt(total(squares)) + 1e-12f));
    int side = std::min(rows, columns);
    Rows gram{gram_floats.room(Index(side) * side), side};
    while (steps-- > 0) {
      // The Gram matrix is taken of the shorter side.
      bool tall = rows >= columns;
      Operand by_column = down(column_words, rows, columns, x), by_row = along(row_words, rows, columns, x);
      if (tall) multiply(gram, SET, by_column, by_column);
      else multiply(gram, SET, by_row, turned(gram_words, by_row));
      // It is symmetric, so one layout serves on either side of a product.
      Operand factor = down(gram_words, side, side, gram);
      scale(gram, side, coefficients[1] / coefficients[2]);
      multiply(gram, ADD, factor, factor);
      factor = down(gram_words, side, side, [=](int row, int column) { return gram(row, column) * coefficients[2]; });
      scale(x, rows, coefficients[0]);
      multiply(x, ADD, tall ? by_row : factor, tall ? factor : by_column);
    }
  }
};
