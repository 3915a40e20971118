#include "tests/engine/rig.hpp"

#include <algorithm>
#include <limits>
#include <set>

namespace gda::test {

double error(const Dense& actual, const Dense& expected) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (actual.rows != expected.rows || actual.columns != expected.columns) return kInfinity;
  double difference = 0;
  double scale = std::numeric_limits<float>::min();
  for (std::size_t index = 0; index < actual.values.size(); ++index) {
    if (!std::isfinite(actual.values[index] - expected.values[index])) return kInfinity;
    difference = std::max(difference, std::abs(actual.values[index] - expected.values[index]));
    scale = std::max(scale, std::abs(expected.values[index]));
  }
  return difference / scale;
}

double error(double actual, double expected) {
  return error({1, 1, [&](int, int) { return actual; }}, {1, 1, [&](int, int) { return expected; }});
}

MemberState state_of(int member) {
  const auto level = static_cast<float>(member);
  return fresh_state(100 + member, 0.1F + 0.05F * level, 0.02F * level, 0.5F - 0.25F * level);
}

Rules rules_of(int member) {
  const std::vector<Rules> tables{
      {{}, {0, 0.3F, 0.1F}, {4, 0, 0.5F}, {7, 0.6F, 0}}, {{}, {10, 0, 1}, {0, 1, 0}, {2, 0.2F, 0.3F}}, Rules(kGroups)};
  return tables[member % tables.size()];
}

TaggedGraph sample_graph(int nodes, int hub_degree) {
  Random random(2);
  std::vector<Edge> edges;
  for (int node = 1; node <= hub_degree; ++node) edges.push_back({0, node});
  for (int count = 0; count < nodes; ++count) edges.push_back({random.below(nodes - 2), random.below(nodes - 2)});
  const auto group = [&] { return static_cast<std::uint16_t>(1 + random.below(kGroups - 1)); };
  TaggedGraph graph;
  for (const Edge edge : Graph(nodes, edges).edges()) {
    const auto id = static_cast<std::uint32_t>(graph.edges.size());
    graph.edges.push_back({edge, {id, group(), static_cast<std::uint16_t>(random.below(10))}});
  }
  std::generate_n(std::back_inserter(graph.node_groups), nodes, group);
  return graph;
}

Graph untagged(const TaggedGraph& graph) {
  std::vector<Edge> edges(graph.edges.size());
  std::ranges::transform(graph.edges, edges.begin(), &TaggedEdge::ends);
  return {graph.nodes(), edges};
}

Relations sample_relations(const TaggedGraph& graph) {
  constexpr int kNamed = 10;
  Random random(5);
  const int last = graph.nodes() - 1;
  std::set<TypedEdge> triples{{0, 2, 0}, {7, 3, 7}, {7, 4, 7}, {last, 2, last}, {last - 1, 0, 0}};
  for (const auto& [ends, tag] : graph.edges) {
    if (tag.edge % 13 == 5) continue;
    const int relation = ends.source == 0 ? 0 : 2 + random.below(kNamed - 2);
    triples.insert({ends.target, relation, ends.source});
    if (tag.edge % 4 == 0) triples.insert({ends.source, relation, ends.target});
    if (tag.edge % 5 == 0) triples.insert({ends.target, 2, ends.source});
  }
  return {std::vector<std::string>(kNamed), {triples.begin(), triples.end()}};
}

Task sample_task(int nodes, int features, int classes, bool sparse) {
  Random random(3);
  Task task{.classes = classes};
  Matrix matrix = Matrix::zeros(nodes, features);
  for (int node = 0; node < nodes; ++node) {
    const int label = random.below(classes);
    for (int column = 0; column < features; ++column) {
      if (sparse && (node % 11 == 5 || column == 4 || random.below(3) > 0)) continue;
      matrix.row(node)[column] = static_cast<float>(random.normal() + (column % classes == label ? 1 : 0));
    }
    // The hub and an isolated node are trained on. Most nodes have no label, so that there are rows to prune.
    if (node % 7 > 1 && node != nodes - 1) continue;
    LabelledNodes& part = node % 7 == 0 || node == nodes - 1 ? task.train : task.val;
    part.nodes.push_back(node);
    part.labels.push_back(label);
  }
  task.features = sparse ? Features(to_sparse(matrix)) : Features(matrix);
  return task;
}

Dense features_of(const Task& task) {
  const auto* sparse = std::get_if<Csr>(&task.features);
  return Dense(sparse != nullptr ? to_dense(*sparse) : std::get<Matrix>(task.features));
}

Matrix whole_embeddings(int nodes) {
  Random random(4);
  Matrix embeddings = Matrix::zeros(nodes, kChunk);
  for (float& value : embeddings.values) value = static_cast<float>(random.below(5) - 2);
  return embeddings;
}

std::vector<std::vector<double>> train_all(Trainer& trainer, std::span<const Trial> trials) {
  std::vector<std::vector<double>> results;
  trainer.train(trials, [&](const Outcome& outcome) {
    std::vector<double> numbers{outcome.val, static_cast<double>(outcome.best_epoch), outcome.last_loss};
    numbers.insert(numbers.end(), outcome.classes.begin(), outcome.classes.end());
    numbers.insert(numbers.end(), outcome.confidences.begin(), outcome.confidences.end());
    for (const auto& [name, matrix] : outcome.weights())
      numbers.insert(numbers.end(), matrix.values.begin(), matrix.values.end());
    results.push_back(std::move(numbers));
  });
  return results;
}

std::vector<Trial> sample_trials(int count) {
  std::vector<Trial> trials(count);
  for (int index = 0; index < count; ++index) trials[index] = {static_cast<std::uint64_t>(index), rules_of(index)};
  return trials;
}

Block Rig::add(int rows, int columns, int width, bool writable) {
  constexpr int kGuardFloats = 256;
  const auto first =
      static_cast<std::ptrdiff_t>(Population::aligned(before_[0].size() * sizeof(float)) / sizeof(float));
  const Block block{first + kGuardFloats, rows, columns, width};
  for (auto& memory : before_) memory.resize(block.first + place(rows, width, kGuardFloats), std::nanf(""));
  if (writable) writable_.push_back(block);
  return block;
}

Block Rig::filled(Block block, const Element& element) {
  for (int member = 0; member < kMembers; ++member) {
    for (int row = 0; row < block.rows; ++row) {
      float* values = &before_[member][block.first + place(row, block.width)];
      std::fill_n(values, block.width, 0.0F);
      for (int column = 0; column < block.columns; ++column) {
        values[column] = static_cast<float>(element ? element(member, row, column) : 2 * random_.uniform() - 1);
      }
    }
  }
  return block;
}

Block Rig::input(int rows, int columns, const Element& element) {
  return filled(add(rows, columns, padded(columns), false), element);
}
Block Rig::updated(int rows, int columns, const Element& element) { return filled(output(rows, columns), element); }
Block Rig::output(int rows, int columns) { return add(rows, columns, padded(columns), true); }
Block Rig::list(int count) { return add(1, count, count, true); }

Dense Rig::read(const std::vector<float>& memory, const Block& block) {
  bool padding_is_zero = true;
  for (int row = 0; row < block.rows; ++row) {
    for (int column = block.columns; column < block.width; ++column) {
      padding_is_zero = padding_is_zero && memory[block.first + place(row, block.width, column)] == 0;
    }
  }
  CHECK(padding_is_zero);
  return {block.rows, block.columns,
          [&](int row, int column) { return memory[block.first + place(row, block.width, column)]; }};
}

void Rig::run(const Kernels& kernels, const std::function<void(int)>& check, int steps) {
  const std::size_t floats = before_[0].size();
  std::vector<float> all;
  std::vector<MemberState> states;
  for (int member = 0; member < kCapacity.members; ++member) {
    all.insert(all.end(), before_[member].begin(), before_[member].end());
    states.push_back(state_of(member));
  }
  population.need_scratch(floats * sizeof(float));
  population.allocate_exactly(kCapacity);
  population.upload(Output::per_member(0), all, kCapacity.members);
  population.upload(kState, states, kCapacity.members);
  population.run({{population.compile(Kernels{Tick{}} + kernels), steps}}, kMembers);
  all = population.download(Output::per_member(0), floats, kCapacity.members);

  const bool whole_groups =
      std::ranges::any_of(kernels, [](const Kernel& one) { return std::holds_alternative<Gemm>(one); });
  const int writers = whole_groups ? ceil_div(kMembers, kCapacity.group) * kCapacity.group : kMembers;
  for (member_ = 0; member_ < kCapacity.members; ++member_) {
    INFO("member ", member_);
    after_.assign(all.data() + member_ * floats, all.data() + (member_ + 1) * floats);
    std::vector<float> allowed = before_[member_];
    for (const Block& block : writable_) {
      if (member_ < writers) std::copy_n(&after_[block.first], place(block.rows, block.width), &allowed[block.first]);
    }
    const bool only_outputs_changed =
        std::ranges::equal(std::as_bytes(std::span(allowed)), std::as_bytes(std::span(after_)));
    CHECK(only_outputs_changed);
    if (member_ < kMembers) check(member_);
  }
}

}  // namespace gda::test
