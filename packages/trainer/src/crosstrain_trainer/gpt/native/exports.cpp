// What network.py and decoder.py call. Each thread has its own working memory, so calls may run side by side.
#include <new>

#include "decoding.h"
#include "learning.h"
#include "orthogonalizing.h"

#if defined(__SSE__)
#include <xmmintrin.h>
#endif

namespace {
// An exception must not cross into Python. Returns whether there was memory for the work.
template <class Work>
bool attempt(Work work) {
#if defined(__SSE__)
  // Denormals are flushed for each thread apart, and a confident model's gradients are full of them.
  _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
  try {
    work();
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }
}
}  // namespace

#pragma GCC visibility push(default)
extern "C" {
Index page_positions() { return LANES; }

Network* new_network() { return new Network(); }
void free_network(Network* network) { delete network; }

// `shapes` has each matrix's outputs and inputs.
bool set_weights(Network* network, const Settings* settings, float* const* matrices, const Index* shapes) {
  return attempt([&] {
    thread_local Buffer spare;
    static_cast<Settings&>(*network) = *settings;
    network->projections.resize(settings->layers * MATRICES + 1);
    for (Projection& projection : network->projections) {
      int outputs = *shapes++, inputs = *shapes++;
      Rows matrix{*matrices++, inputs};
      projection.forward = turned(projection.forward_words, along(spare, outputs, inputs, matrix));
      projection.backward = down(projection.backward_words, outputs, inputs, matrix);
    }
  });
}

bool learn(const Network* network, const Forest* forest, Index first, Index end, float temperature, float penalty,
           float* const* gradients, double* loss) {
  thread_local Learner learner;
  return attempt([&] { *loss = learner.learn(*network, *forest, first, end, temperature, penalty, gradients); });
}

bool orthogonalize(float* matrix, Index rows, Index columns, const float* coefficients, Index steps) {
  thread_local Orthogonalizer orthogonalizer;
  return attempt([&] { orthogonalizer.orthogonalize({matrix, columns}, rows, columns, coefficients, steps); });
}

bool decode(const Network* network, const Rollouts* rollouts, Index first, Index end, bool from_start, Index steps) {
  thread_local Decoder decoder;
  return attempt([&] { decoder.decode(*network, *rollouts, first, end, from_start, steps); });
}
}
#pragma GCC visibility pop
