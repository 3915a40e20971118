// Runs a tape's schedule on the members, and compares what it did with a loss that is written in double precision.
#pragma once

#include <algorithm>
#include <map>

#include "tests/engine/rig.hpp"

namespace gda::test {

using Loss = std::function<double(const Matrices& weights)>;

// What one step did to one member.
struct Step {
  int member;
  Matrices weights;
  Matrices gradients;
  Matrices updated;
  double loss;
};

struct Model {
  // A graph of more than a few dozen nodes says so, to have more of its scratch spoiled.
  explicit Model(Device& device, int nodes = 0) : population(device), spoiled_floats(std::max(1 << 16, nodes << 11)) {}

  void allocate(const std::function<MemberState(int member)>& state = state_of);

  template <class T, class Source>
  void upload(Buffer<T> buffer, const Source& of_member) {
    std::vector<T> all;
    for (int member = 0; member < kMembers; ++member) std::ranges::copy(of_member(member), std::back_inserter(all));
    population.upload(buffer, all, kMembers);
  }

  Matrices read(Output flat_buffer, int member);
  Dense read(Output kept, int rows, int columns, int member);
  double read(const ScoreTerms& score, int member);

  // Each step starts from fresh weights and a fresh optimiser, but has the next step's draws.
  // Scratch starts as NaN, so that no op can count on what it holds.
  void step(const Schedule& schedule, const std::function<void(const Step&)>& check);

  Population population;
  Parameters parameters;
  Tape tape{population, parameters};
  int spoiled_floats;
  std::function<void(int member, Matrices& weights)> adjust_weights;  // once they are initialised
};

Matrix rounded(const Dense& matrix);
Weights named(const Matrices& matrices);
// Values that a Python script can make too.
Dense wave(int rows, int columns, int phase);
// Projecting it gives the weights themselves, so a test can set an op's input and read that input's gradient.
Features one_hot_features(int nodes);

Matrices finite_differences(const Loss& loss, const Matrices& weights);
void check_gradients(const Step& step, const Matrices& expected);
void check_against(const Step& step, const Loss& loss);

// For models too large to differentiate one weight at a time. Each gradient is compared with finite differences along a
// few random directions, to which every element contributes. They are worked out once for all devices.
class Slopes {
 public:
  void check(const Step& step, const Loss& loss, double tolerance = kRounding);

 private:
  std::map<int, Matrices> of_member_;
};

}  // namespace gda::test
