// What the engine's tests share: a comparison, sample data, and a rig that runs kernels under guard.
#pragma once

#include <doctest/doctest.h>

#include <cstring>

#include "core/random.hpp"
#include "core/trainer.hpp"
#include "tests/engine/reference.hpp"
#include "tests/support/devices.hpp"

namespace gda::test {

// A float rounds by 6e-8. Sums here have up to 2,500 terms, whose errors grow as the root of that, and the vector exp,
// log and cos are a few units in the last place off.
inline constexpr double kRounding = 1e-5;

// The largest difference, as a share of the largest expected magnitude. A NaN or a wrong shape makes it infinite.
double error(const Dense& actual, const Dense& expected);
double error(double actual, double expected);

// Tests run three members with different seeds, settings and rules. They fill one and a half of three groups.
inline constexpr int kMembers = 3;
inline constexpr Capacity kCapacity{6, 2};
inline constexpr int kGroups = 4;
MemberState state_of(int member);
Rules rules_of(int member);
inline Draws draws_of(int member, int step = 1) { return {state_of(member).seed, step}; }

// Node 0 has at least `hub_degree` neighbours, and the last two nodes have none.
TaggedGraph sample_graph(int nodes, int hub_degree);
Graph untagged(const TaggedGraph& graph);
// Ten relations, of which the second is empty and the first has most of the hub's edges. Some edges have two relations,
// some go both ways and some have none; there are loops, and one triple that is no edge of the graph.
Relations sample_relations(const TaggedGraph& graph);
// Features hint at the labels. Sparse ones leave some rows and a column empty.
Task sample_task(int nodes, int features, int classes, bool sparse);
Dense features_of(const Task& task);
// Small whole numbers, so that logits are exact on every device and many of them tie.
Matrix whole_embeddings(int nodes);

// All that a trial gives back, for comparing bit by bit.
std::vector<std::vector<double>> train_all(Trainer& trainer, std::span<const Trial> trials);
std::vector<Trial> sample_trials(int count);

// A matrix in each member's memory.
struct Block {
  operator Output() const { return Output::per_member(first * std::ptrdiff_t{sizeof(float)}); }
  operator Input() const { return Output(*this); }
  std::ptrdiff_t first = 0;
  int rows = 0;
  int columns = 0;
  int width = 0;
};

// The address sanitizer cannot see inside a member's memory, so blocks lie between bands of NaN, which spoil a result
// if they are read. Outputs start as NaN too. A run checks that nothing but the running members' outputs changed.
class Rig {
 public:
  using Element = std::function<double(int member, int row, int column)>;

  explicit Rig(Device& device) : population(device) {}

  // Uniform in [-1, 1) unless `element` is given.
  Block input(int rows, int columns, const Element& element = {});
  Block updated(int rows, int columns, const Element& element = {});
  Block output(int rows, int columns);
  // An output of one row, without padding.
  Block list(int count);
  // `of_member` returns a vector.
  template <class Source, class T = std::invoke_result_t<Source, int>::value_type>
  Buffer<const T> records(Source of_member) {
    const auto words = static_cast<int>(of_member(0).size() * sizeof(T) / sizeof(float));
    const Block block = add(1, words, words, false);
    for (int member = 0; member < kMembers; ++member) {
      std::memcpy(&before_[member][block.first], of_member(member).data(), words * sizeof(float));
    }
    return Buffer<const T>::per_member(Output(block).offset);
  }

  // Runs the kernels as the first step, or as many steps. Then calls `check` for each member.
  void run(const Kernels& kernels, const std::function<void(int member)>& check, int steps = 1);

  // These three are about the member that is being checked.
  Dense before(const Block& block) const { return read(before_[member_], block); }
  Dense after(const Block& block) const { return read(after_, block); }
  MemberState state() { return population.download(kState, 1, 1, member_)[0]; }

  Population population;

 private:
  Block add(int rows, int columns, int width, bool writable);
  Block filled(Block block, const Element& element);
  static Dense read(const std::vector<float>& memory, const Block& block);

  Random random_{1};
  std::vector<std::vector<float>> before_{kCapacity.members};
  std::vector<Block> writable_;
  std::vector<float> after_;
  int member_ = 0;
};

}  // namespace gda::test
