// The two-layer graph convolutional network of Kipf and Welling (2017), with dropout on the hidden layer.
#pragma once

#include <cmath>

#include "core/tape/ops.hpp"

namespace gda {

struct Layers {
  Value hidden;
  Value logits;
};

class Gcn {
 public:
  Gcn(Parameters& parameters, int features, int hidden, int classes)
      : hidden_weights_(parameters.add_matrix("hidden_weights", features, hidden, bound(hidden))),
        hidden_bias_(parameters.add_bias("hidden_bias", hidden, bound(hidden))),
        output_weights_(parameters.add_matrix("output_weights", hidden, classes, bound(classes))),
        output_bias_(parameters.add_bias("output_bias", classes, bound(classes))) {}

  Layers record(Tape& tape, const Features& features, const Pass& pass) const {
    Value hidden = graph_convolution(tape, pass, node_features(tape, features), hidden_weights_,
                                     {hidden_bias_, Activation::kRelu});
    if (pass.training) hidden = dropout(tape, hidden);
    return {hidden, graph_convolution(tape, pass, hidden, output_weights_, {output_bias_})};
  }

 private:
  static float bound(int outputs) { return 1 / std::sqrt(static_cast<float>(outputs)); }

  Parameter hidden_weights_;
  Parameter hidden_bias_;
  Parameter output_weights_;
  Parameter output_bias_;
};

}  // namespace gda
