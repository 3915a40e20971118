// ElasticGNN's two penalties. The model is core/models/elastic.cpp.
#include "augment/baselines/regime_baseline.hpp"

namespace gda {
namespace {

struct Elastic final : Regime {
  Elastic(const Graph& /*graph*/, const Task& /*task*/) {}
  static Knobs knobs(const std::vector<double>& values) { return elastic_knobs(values[0], values[1]); }
};

}  // namespace

Method elastic_method() {
  return {.name = "elastic",
          .dials = {{"lambda1", 0, 1000, 0, {0, 3, 9}}, {"lambda2", 0, 1000, 0, {0, 3, 9}}},
          .tuning_trials = 9,
          .needs_features = true,
          .make = RegimeBaseline<Elastic>::make,
          .backbone = Backbone::kElastic};
}

}  // namespace gda
