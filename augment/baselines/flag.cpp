#include "augment/baselines/flag.hpp"

#include "augment/baselines/regime_baseline.hpp"

namespace gda {

Flag::Flag(const Graph& /*graph*/, const Task& task) : features_(sparse_copy(task.features)) {}

Course Flag::plan(const Workshop& workshop) const {
  Tape validation = workshop.new_tape();
  Course course{.score = workshop.validate(validation)};
  Schedule& epoch = course.epoch;
  epoch = validation.compile();
  epoch.forward.insert(epoch.forward.begin(), Tick{});

  const Parameters& parameters = workshop.parameters;
  const PerChunk all = flat(parameters.floats());
  const Output mean = workshop.population.reserve<float>(parameters.floats());
  epoch.backward = {Copy{all, {}, mean}};
  Output features;
  for (std::uint32_t pass = 1; pass <= kPasses; ++pass) {
    Tape tape = workshop.new_tape();
    workshop.learn(tape, perturbed_features(tape, features_, features, pass < kPasses));
    const Schedule own = tape.compile({.adam = false, .pass = pass});
    epoch.setup = epoch.setup + own.setup;
    epoch.backward = epoch.backward + own.forward + own.backward +
                     Kernels{Accumulate{all, parameters.gradients(), mean, 1.0F / kPasses}};
    epoch.losses = own.losses;
  }
  epoch.backward.emplace_back(Adam{all, mean, parameters.adam_target({})});
  return course;
}

Method flag_method() {
  return {"flag", {{"step", 0, 10, 0, {1e-5, 1e-4, 1e-3, 1e-2}}}, 4, 1, true, RegimeBaseline<Flag>::make};
}

}  // namespace gda
