// The weighted log loss of a forest's tokens, and its gradient.
#pragma once
#include "network.h"

// As `Forest` in forest.py. The choices are in the order of their sources.
struct Forest {
  const Index *tokens, *depths, *lasts, *sources, *targets;
  const float* weights;
  Index choices;
  // If not null, it gets the likeliest id after each token.
  Index* likeliest;
  // If not null, the weight of a bonus for the entropy after each token. It shows only in the gradient.
  const float* bonuses;
  // If not null, it gets each choice's log loss.
  float* losses;
};

class Learner {
  // Whole trees are added to a pass until it has this many tokens.
  static constexpr int PASS_TOKENS = 192;
  Pass pass;
  ForestAttention attention;
  Buffer attention_weights, chances;
  // The tokens of a pass whose logits something reads.
  std::vector<int> wanted;

  // Returns the loss of the choices made at `token`, and replaces its logits with their gradient.
  float score(const Network& network, const Forest& forest, Index token, float* logits, float temperature, float penalty) {
    int columns = network.logit_columns();
    float* change = chances.room(columns);
    Exponentials softmax(logits, columns, 1 / temperature, change);
    float normalizer = softmax.most / temperature + std::log(softmax.sum), loss = 0, mass = 0;
    auto [first, end] = std::equal_range(forest.sources, forest.sources + forest.choices, token);
    for (Index choice = first - forest.sources; choice < end - forest.sources; choice++) mass += forest.weights[choice];
    float share = mass * (1 + 2 * penalty * normalizer) / softmax.sum;
    // A logit's gradient of minus the entropy is its chance times its lead over the mean logit.
    float bonus = forest.bonuses ? forest.bonuses[token] / (softmax.sum * temperature) : 0, mean = 0;
    if (bonus != 0)
      for (int column = 0; column < columns; column += LANES)
        mean += total(load(change + column) * load(logits + column)) / softmax.sum;
    for (int column = 0; column < columns; column += LANES)
      store(change + column, load(change + column) * (share + bonus * (load(logits + column) - mean)));
    for (Index choice = first - forest.sources; choice < end - forest.sources; choice++) {
      float surprise = normalizer - logits[forest.targets[choice]] / temperature;
      if (forest.losses) forest.losses[choice] = surprise;
      loss += forest.weights[choice] * surprise;
      change[forest.targets[choice]] -= forest.weights[choice];
    }
    for (int column = 0; column < columns; column += LANES) {
      Vector reach = load(logits + column) / network.logit_cap;
      store(logits + column, load(change + column) * (1 - reach * reach) / temperature);
    }
    return loss;
  }

 public:
  // Reads the trees from token `first` up to `end`. Without `gradients` it only measures.
  double learn(const Network& network, const Forest& forest, Index first, Index end, float temperature, float penalty,
               float* const* gradients) {
    double loss = 0;
    for (Index next = first; first < end; first = next) {
      while (next < end && next - first < PASS_TOKENS) next = forest.lasts[next] + 1;
      wanted.clear();
      for (Index token = first; token < next; token++)
        if (forest.likeliest || (forest.bonuses && forest.bonuses[token] != 0) ||
            std::binary_search(forest.sources, forest.sources + forest.choices, token))
          wanted.push_back(token - first);
      if (wanted.empty()) continue;
      attention.plan(forest.lasts + first, first, next - first);
      Rows weights{attention_weights.room(network.layers * attention.weight_count()), attention.weight_count()};
      pass.forward(network, forest.tokens + first, forest.depths + first, next - first, [&](int layer, Rows parts, Rows mixed) {
        attention.forward(parts, network.attention_scale, weights[layer], mixed);
      }, &wanted);
      Rows logits = pass.read_logits();
      for (size_t place = 0; place < wanted.size(); place++) {
        Index token = first + wanted[place];
        float* row = logits[place];
        if (forest.likeliest) forest.likeliest[token] = std::max_element(row, row + network.token_count) - row;
        loss += score(network, forest, token, row, temperature, penalty);
      }
      if (gradients)
        pass.backward(logits, gradients, [&](int layer, Rows parts, Rows d_mixed, Rows d_parts) {
          attention.backward(parts, network.attention_scale, weights[layer], d_mixed, d_parts);
        });
    }
    return loss;
  }
};
