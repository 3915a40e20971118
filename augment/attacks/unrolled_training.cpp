#include "augment/attacks/unrolled_training.hpp"

#include "core/padding.hpp"

namespace gda {
namespace {

constexpr int kHidden = kSurrogateHidden;
constexpr float kLearningRate = 0.1F;
constexpr float kMomentum = 0.9F;
constexpr bool kAdds = true;
using enum Transpose;

Kernel decayed(PerChunk grid, Output velocity) { return Accumulate{grid, velocity, velocity, kMomentum - 1}; }

}  // namespace

UnrolledTraining::UnrolledTraining(Population& population, std::vector<int> labels, int rows, int features, int classes,
                                   int steps)
    : population_(population),
      rows_(rows),
      features_(features),
      classes_(classes),
      width_(padded(classes)),
      weight_(1 / static_cast<float>(labels.size())) {
  labels.resize(rows, -1);
  labels_ = population.share(labels);
  for (Output* buffer : {&inputs, &inputs_gradient}) *buffer = reserve(features, rows);
  for (Output* buffer : {&weights, &weights_gradient}) *buffer = reserve(features, width_);
  for (Output* buffer : {&first_start_, &first_end_, &first_gradient_, &projected_gradient_})
    *buffer = reserve(features, kHidden);
  for (Output* buffer : {&hidden_start_, &hidden_gradient_, &hidden_start_gradient_}) *buffer = reserve(rows, kHidden);
  if (rows < features) {
    for (Output* buffer : {&gram_, &gram_gradient_}) *buffer = reserve(rows, rows);
  }
  logits_gradient_ = reserve(rows, width_);
  losses_ = reserve(rows, 1);
  velocity_ = reserve_pair();
  gradient_ = reserve_pair();
  for (int step = 0; step < steps; ++step) {
    steps_.push_back({reserve_pair(), reserve(rows, kHidden), reserve(rows, width_), reserve(rows, width_),
                      gram_ ? Output{} : reserve(features, kHidden)});
  }
  steps_.push_back({reserve_pair()});
}

UnrolledTraining::Pair UnrolledTraining::reserve_pair() const {
  const Output both = reserve(kHidden, rows_ + width_);
  return {both, both + place(rows_, kHidden)};
}

// The first alpha is never written, and so stays zero.
void UnrolledTraining::start_from(const SurrogateWeights& start) const {
  population_.upload(first_start_, padded_rows(start.first, features_));
  population_.upload(steps_.front().weights.second, padded_rows(start.second, kHidden));
}

Kernels UnrolledTraining::add_gram_product(Input input, Output projected, Output total) const {
  if (gram_) return {Gemm{rows_, kHidden, rows_, gram_, input, total, kNeither, kAdds}};
  return {Gemm{features_, kHidden, rows_, inputs, input, projected},
          Gemm{rows_, kHidden, features_, inputs, projected, total, kLeft, kAdds}};
}

Kernels UnrolledTraining::forward() const {
  Kernels kernels{Gemm{rows_, kHidden, features_, inputs, first_start_, hidden_start_, kLeft},
                  Copy{pair_grid(), {}, velocity_.alpha}};
  if (gram_) kernels.emplace_back(Gemm{rows_, rows_, features_, inputs, inputs, gram_, kLeft});
  for (auto step = steps_.begin(); step + 1 != steps_.end(); ++step) {
    const auto& [own, hidden, logits, errors, projected] = *step;
    const Output next = step[1].weights.alpha;
    kernels = std::move(kernels) + Kernels{Copy{{rows_}, hidden_start_, hidden}} +
              add_gram_product(own.alpha, projected, hidden) +
              Kernels{Gemm{rows_, width_, kHidden, hidden, own.second, logits},
                      CrossEntropy{{rows_}, logits, classes_, labels_, weight_, losses_, errors},
                      decayed(pair_grid(), velocity_.alpha),
                      Gemm{rows_, kHidden, width_, errors, own.second, velocity_.alpha, kRight, kAdds},
                      Gemm{kHidden, width_, rows_, hidden, errors, velocity_.second, kLeft, kAdds},
                      Copy{pair_grid(), own.alpha, next},
                      Accumulate{pair_grid(), velocity_.alpha, next, -kLearningRate}};
  }
  const Pair& last = steps_.back().weights;
  return std::move(kernels) + Kernels{Copy{{features_}, first_start_, first_end_},
                                      Gemm{features_, kHidden, rows_, inputs, last.alpha, first_end_, kNeither, kAdds},
                                      Gemm{features_, width_, kHidden, first_end_, last.second, weights}};
}

// Takes the gradients of the weights and the velocity from after the step to before it.
Kernels UnrolledTraining::step_backward(const Step& step) const {
  const auto& [own, hidden, logits, errors, projected] = step;
  const Kernels through_update{
      decayed(pair_grid(), velocity_.alpha),
      Accumulate{pair_grid(), gradient_.alpha, velocity_.alpha, -kLearningRate},
      Gemm{rows_, width_, kHidden, velocity_.alpha, own.second, logits_gradient_},
      Gemm{rows_, width_, kHidden, hidden, velocity_.second, logits_gradient_, kNeither, kAdds},
      Gemm{kHidden, width_, rows_, velocity_.alpha, errors, gradient_.second, kLeft, kAdds},
      Gemm{rows_, kHidden, width_, errors, velocity_.second, hidden_gradient_, kRight}};
  const Kernels through_logits{
      SoftmaxBackward{{rows_}, logits, classes_, labels_, weight_, logits_gradient_, logits_gradient_},
      Gemm{rows_, kHidden, width_, logits_gradient_, own.second, hidden_gradient_, kRight, kAdds},
      Gemm{kHidden, width_, rows_, hidden, logits_gradient_, gradient_.second, kLeft, kAdds},
      Accumulate{{rows_}, hidden_gradient_, hidden_start_gradient_}};
  const Kernels to_inputs =
      gram_ ? Kernels{Gemm{rows_, rows_, kHidden, hidden_gradient_, own.alpha, gram_gradient_, kRight, kAdds}}
            : Kernels{Gemm{features_, rows_, kHidden, projected, hidden_gradient_, inputs_gradient, kRight, kAdds},
                      Gemm{features_, rows_, kHidden, projected_gradient_, own.alpha, inputs_gradient, kRight, kAdds}};
  return through_update + through_logits + add_gram_product(hidden_gradient_, projected_gradient_, gradient_.alpha) +
         to_inputs;
}

Kernels UnrolledTraining::backward() const {
  const Pair& last = steps_.back().weights;
  Kernels kernels{Gemm{features_, kHidden, width_, weights_gradient, last.second, first_gradient_, kRight},
                  Gemm{kHidden, width_, features_, first_end_, weights_gradient, gradient_.second, kLeft},
                  Gemm{rows_, kHidden, features_, inputs, first_gradient_, gradient_.alpha, kLeft},
                  Gemm{features_, rows_, kHidden, first_gradient_, last.alpha, inputs_gradient, kRight},
                  Copy{pair_grid(), {}, velocity_.alpha},
                  Copy{{rows_}, {}, hidden_start_gradient_}};
  if (gram_) kernels.emplace_back(Copy{{rows_, rows_}, {}, gram_gradient_});
  for (auto step = steps_.rbegin() + 1; step != steps_.rend(); ++step)
    kernels = std::move(kernels) + step_backward(*step);
  kernels.emplace_back(
      Gemm{features_, rows_, kHidden, first_start_, hidden_start_gradient_, inputs_gradient, kRight, kAdds});
  if (!gram_) return kernels;
  for (const Transpose transpose : {kNeither, kRight})
    kernels.emplace_back(Gemm{features_, rows_, rows_, inputs, gram_gradient_, inputs_gradient, transpose, kAdds});
  return kernels;
}

}  // namespace gda
