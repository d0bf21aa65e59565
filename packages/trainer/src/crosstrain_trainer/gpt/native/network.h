// model.py's network, forward and backward. The tests hold the two to the same logits and gradients.
#pragma once
#include "active_units.h"
#include "attention.h"

// As `_Settings` in network.py.
struct Settings {
  Index layers, token_count, context;
  float attention_scale, logit_cap, norm_epsilon;
  float *embedding, *cos, *sin;
};

// A layer's matrices, in the order of its parameters. The head follows the last layer's.
enum Matrix { QUERY_KEY_VALUE, ATTENTION_OUT, EXPAND, CONTRACT, MATRICES };

// A matrix of [outputs, inputs], as the right operand of each pass.
struct Projection {
  Buffer forward_words, backward_words;
  Operand forward, backward;
};

struct Network : Settings {
  std::vector<Projection> projections;
  int logit_columns() const { return projections.back().forward.count; }
};

template <int SIZE>
float mean_product(const float* a, const float* b) {
  Vector sum{};
  for (int column = 0; column < SIZE; column += LANES) sum += load(a + column) * load(b + column);
  return total(sum) / SIZE;
}

// Returns the scale that it applied.
template <int SIZE>
float norm(const float* x, float epsilon, float* normed) {
  float scale = 1 / std::sqrt(mean_product<SIZE>(x, x) + epsilon);
  for (int column = 0; column < SIZE; column += LANES) store(normed + column, load(x + column) * scale);
  return scale;
}

template <int SIZE>
void norm_backward(const float* normed, float scale, const float* d_normed, Mode mode, float* d_x) {
  float mean = mean_product<SIZE>(normed, d_normed);
  for (int column = 0; column < SIZE; column += LANES) {
    Vector change = (load(d_normed + column) - load(normed + column) * mean) * scale;
    store(d_x + column, mode == ADD ? load(d_x + column) + change : change);
  }
}

// A `direction` of -1 turns back.
inline void rotate(float* x, const Network& network, Index position, float direction) {
  const float *cos = network.cos + position * HEAD_WIDTH, *sin = network.sin + position * HEAD_WIDTH;
#pragma omp simd
  for (int i = 0; i < HEAD_WIDTH / 2; i++) {
    float first = x[i], second = x[i + HEAD_WIDTH / 2], turn = direction * sin[i];
    x[i] = first * cos[i] + second * turn;
    x[i + HEAD_WIDTH / 2] = second * cos[i] - first * turn;
  }
}

// One pass over a few hundred tokens, which keeps what the backward pass needs while it is still in the cache.
class Pass {
  // Tokens whose operands are packed at a time.
  static constexpr int SPAN = 128;

  template <int COLUMNS>
  struct Table : Buffer {
    Rows rows(int count) { return {room(Index(count) * COLUMNS), COLUMNS}; }
    Rows rows() { return {data(), COLUMNS}; }
  };
  struct Normed {
    Table<WIDTH> values;
    Buffer scales;
  };
  struct Layer {
    Normed before_attention, before_expansion;
    Table<3 * WIDTH> parts;
    Table<2 * HEADS> part_scales;
    Table<WIDTH> mixed;
    Table<HIDDEN> expanded;
    ActiveUnits active;
  };

  const Network* network;
  const Index *tokens, *positions;
  // Past the last attention, `count` is that of the `wanted` rows alone.
  int count, all_tokens;
  const std::vector<int>* wanted;
  std::vector<Layer> layers;
  Normed embedded, final;
  Table<WIDTH> stream, d_narrow;
  Table<HIDDEN> d_wide;
  Buffer logits, left, right;

  template <class Source>
  void project(Rows out, Mode mode, Source source, const Operand& matrix) {
    for (int first = 0; first < count; first += SPAN) {
      auto span = [=](int row, int column) { return source(first + row, column); };
      multiply(out.from(first), mode, along(left, std::min(SPAN, count - first), matrix.depth * PER_WORD, span), matrix);
    }
  }

  // gradient[i][j] += the sum over tokens of tall[i] * wide[j]
  template <class Tall, class Wide>
  void add_gradient(float* gradient, int height, Tall tall, int width, Wide wide) {
    for (int first = 0; first < count; first += SPAN) {
      int rows = std::min(SPAN, count - first);
      multiply({gradient, width}, ADD,
               down(left, rows, height, [=](int row, int column) { return tall(first + row, column); }),
               down(right, rows, width, [=](int row, int column) { return wide(first + row, column); }));
    }
  }

  // Adds to the matrix's gradient, and sets that of its input.
  template <class Input, class Change>
  void project_backward(int matrix, Input input, Change d_output, Rows d_input, float* const* gradients) {
    const Projection& projection = network->projections[matrix];
    add_gradient(gradients[matrix], projection.forward.count, d_output, projection.backward.count, input);
    project(d_input, SET, d_output, projection.backward);
  }

  template <class RowOf>
  Rows norm_rows(Normed& normed, RowOf row_of) {
    Rows values = normed.values.rows(count);
    float* scales = normed.scales.room(count);
    for (int row = 0; row < count; row++) scales[row] = norm<WIDTH>(row_of(row), network->norm_epsilon, values[row]);
    return values;
  }
  Rows norm_stream(Normed& normed) {
    return norm_rows(normed, [x = stream.rows()](int row) { return x[row]; });
  }

  // Going backward, `stream` holds the residual stream's gradient.
  void norm_stream_backward(Normed& normed, Mode mode) {
    for (int row = 0; row < count; row++)
      norm_backward<WIDTH>(normed.values.rows()[row], normed.scales.data()[row], d_narrow.rows()[row], mode, stream.rows()[row]);
  }

  static auto squared_relu(Rows x) {
    return [=](int row, int column) {
      Vector positive = larger(Vector{}, x(row, column));
      return positive * positive;
    };
  }

  static Rows by_unit(const Operand& matrix) { return {const_cast<float*>(matrix.words), matrix.depth_step}; }

  // From the residual stream's gradient to that of the expansion's input, which it leaves in `d_narrow`.
  void hidden_backward(Layer& layer, int first_matrix, float* const* gradients) {
    int expand = first_matrix + EXPAND, contract = first_matrix + CONTRACT;
    const Projection &expansion = network->projections[expand], &contraction = network->projections[contract];
    Rows d_x = stream.rows(), input = layer.before_expansion.values.rows(), expanded = layer.expanded.rows(), wide = d_wide.rows();
    if (layer.active.are_few)
      return layer.active.backward(d_x, by_unit(contraction.forward), {gradients[contract], WIDTH}, by_unit(expansion.backward),
                                   {gradients[expand], WIDTH}, input, d_narrow.rows());
    add_gradient(gradients[contract], HIDDEN, squared_relu(expanded), WIDTH, d_x);
    project(wide, SET, d_x, contraction.backward);
    auto d_expanded = [=](int row, int column) { return 2 * larger(Vector{}, expanded(row, column)) * wide(row, column); };
    project_backward(expand, input, d_expanded, d_narrow.rows(), gradients);
  }

  void gather_wanted(Rows x) {
    for (int row = 0; row < count; row++)
      if ((*wanted)[row] != row) std::copy_n(x[(*wanted)[row]], WIDTH, x[row]);
  }

  // The other rows get zeros.
  void scatter_wanted(Rows x) {
    for (int token = all_tokens - 1, row = count - 1; token > row; token--)
      if (row >= 0 && (*wanted)[row] == token) std::copy_n(x[row--], WIDTH, x[token]);
      else std::fill_n(x[token], WIDTH, 0.f);
  }

 public:
  // `attend(layer, parts, mixed)` is all that knows how the tokens form sequences. With `only`, which rises,
  // just those tokens get logits, and the others skip all that follows the last attention.
  template <class Attend>
  void forward(const Network& of, const Index* of_tokens, const Index* at, int how_many, Attend attend,
               const std::vector<int>* only = nullptr) {
    network = &of, tokens = of_tokens, positions = at, count = all_tokens = how_many, wanted = only;
    layers.resize(of.layers);
    Rows x = stream.rows(count);
    Rows start = norm_rows(embedded, [&](int row) { return of.embedding + tokens[row] * WIDTH; });
    std::copy_n(start.data, Index(count) * WIDTH, x.data);
    for (int index = 0; index < of.layers; index++) {
      Layer& layer = layers[index];
      const Projection* matrices = &of.projections[index * MATRICES];
      Rows parts = layer.parts.rows(count), scales = layer.part_scales.rows(count);
      project(parts, SET, norm_stream(layer.before_attention), matrices[QUERY_KEY_VALUE].forward);
      for (int row = 0; row < count; row++)
        for (int head = 0; head < 2 * HEADS; head++) {
          float* part = parts[row] + head * HEAD_WIDTH;
          scales[row][head] = norm<HEAD_WIDTH>(part, of.norm_epsilon, part);
          rotate(part, of, positions[row], 1);
        }
      attend(index, parts, layer.mixed.rows(count));
      if (wanted && index == of.layers - 1) count = wanted->size(), gather_wanted(x), gather_wanted(layer.mixed.rows());
      project(x, ADD, layer.mixed.rows(), matrices[ATTENTION_OUT].forward);
      project(layer.expanded.rows(count), SET, norm_stream(layer.before_expansion), matrices[EXPAND].forward);
      layer.active.find(layer.expanded.rows(), count);
      if (layer.active.are_few) layer.active.contract(x, by_unit(matrices[CONTRACT].forward));
      else project(x, ADD, squared_relu(layer.expanded.rows()), matrices[CONTRACT].forward);
    }
  }

  // Capped. Columns past the tokenizer's tokens are far below all others.
  Rows read_logits() {
    int columns = network->logit_columns();
    float cap = network->logit_cap;
    Rows out{logits.room(Index(count) * columns), columns};
    project(out, SET, norm_stream(final), network->projections.back().forward);
    for (int row = 0; row < count; row++)
      for (int column = 0; column < columns; column += LANES) {
        Vector raw = out(row, column), falling = exponential(larger(raw, -raw) * (-2 / cap));
        Vector size = cap * (1 - falling) / (1 + falling);
        Integers is_token = counting_from(column) < int(network->token_count);
        store(out[row] + column, choose(is_token, choose(raw < 0.f, -size, size), splat(-1e9f)));
      }
    return out;
  }

  // `d_logits` is for the logits before their cap. `gradients` has one entry a matrix, then the embedding's.
  // A contraction's is transposed, so that a unit's weights lie together.
  template <class AttendBackward>
  void backward(Rows d_logits, float* const* gradients, AttendBackward attend_backward) {
    int head = network->layers * MATRICES;
    Rows d_x = stream.rows(), narrow = d_narrow.rows(all_tokens), wide = d_wide.rows(all_tokens);
    project_backward(head, final.values.rows(), d_logits, narrow, gradients);
    norm_stream_backward(final, SET);
    for (int index = network->layers - 1; index >= 0; index--) {
      Layer& layer = layers[index];
      int first = index * MATRICES;
      Rows parts = layer.parts.rows(), d_parts{wide.data, 3 * WIDTH};
      hidden_backward(layer, first, gradients);
      norm_stream_backward(layer.before_expansion, ADD);

      project_backward(first + ATTENTION_OUT, layer.mixed.rows(), d_x, narrow, gradients);
      if (count < all_tokens) scatter_wanted(d_x), scatter_wanted(narrow), count = all_tokens;
      std::fill_n(d_parts.data, Index(count) * 3 * WIDTH, 0.f);
      attend_backward(index, parts, narrow, d_parts);
      for (int row = 0; row < count; row++)
        for (int part = 0; part < 2 * HEADS; part++) {
          // A rotation keeps lengths and angles, so the norm can be undone before it.
          float* change = d_parts[row] + part * HEAD_WIDTH;
          norm_backward<HEAD_WIDTH>(parts[row] + part * HEAD_WIDTH, layer.part_scales.rows()[row][part], change, SET, change);
          rotate(change, *network, positions[row], -1);
        }
      project_backward(first + QUERY_KEY_VALUE, layer.before_attention.values.rows(), d_parts, narrow, gradients);
      norm_stream_backward(layer.before_attention, ADD);
    }
    for (int row = 0; row < count; row++)
      norm_backward<WIDTH>(embedded.values.rows()[row], embedded.scales.data()[row], d_x[row], ADD,
                           gradients[head + 1] + tokens[row] * WIDTH);
  }
};

// Fills `weights` with the exponentials of x * scale, less the largest.
struct Exponentials {
  float most, sum;
  Exponentials(const float* x, int columns, float scale, float* weights) {
    Vector mosts = load(x), sums{};
    for (int column = LANES; column < columns; column += LANES) mosts = larger(mosts, load(x + column));
    most = largest(mosts);
    for (int column = 0; column < columns; column += LANES) {
      Vector weight = exponential((load(x + column) - most) * scale);
      store(weights + column, weight);
      sums += weight;
    }
    sum = total(sums);
  }
};
