#include <doctest/doctest.h>

#include <atomic>

#include "api/commands.hpp"
#include "api/reports.hpp"
#include "cpu/device.hpp"
#include "datasets/demo.hpp"

namespace gda {
namespace {

BestReport run_search(const Dataset& dataset, const SearchOptions& options, Progress&& progress = Progress()) {
  return search(*open_cpu(2), dataset, options, progress);
}

const SearchOptions kBrief{.evaluation = {.training = {.hidden = 32, .epochs = 40}, .seeds = 2}, .budget = 20};

TEST_CASE("on the demo graph it comes near the policy that knows the regions, which one community cannot") {
  const Dataset dataset = demo_graph();
  SearchOptions options{.evaluation = {.training = {.hidden = 32, .epochs = 100}, .seeds = 4}, .budget = 150};
  const BestReport found = run_search(dataset, options);
  options.communities = 1;
  const BestReport global = run_search(dataset, options);

  Policy knowing = Policy::none({2});
  for (int node = 0; node < dataset.graph.node_count(); ++node) knowing.communities.of_node.push_back(node % 2);
  knowing.magnitudes[1]["remove_unlike"] = 100;
  Progress quiet;
  const double known = train(*open_cpu(2), dataset, knowing, options.evaluation, quiet).evaluation.test.mean();
  CHECK(found.augmented.test.mean() > known - 0.035);
  CHECK(found.augmented.test.mean() > global.augmented.test.mean() + 0.02);
  CHECK(found.gain.value_or(Interval{}).low > 0);
}

TEST_CASE("test labels have no say in the best recipe") {
  const Dataset dataset = demo_graph(400);
  Dataset scrambled = dataset;
  Random random(1);
  for (const int node : dataset.split.test) scrambled.labels[node] = random.below(4);
  const BestReport honest = run_search(dataset, kBrief), other = run_search(scrambled, kBrief);
  REQUIRE(augments(honest.findings.chosen));
  CHECK((other.findings.chosen == honest.findings.chosen));
  CHECK(journal_jsonl(other.findings) == journal_jsonl(honest.findings));
  CHECK((other.augmented.best.weights == honest.augmented.best.weights));
  CHECK(other.augmented.test.mean() < 0.4);
}

TEST_CASE("where the plain model is always right, it is the answer") {
  Dataset dataset = demo_graph(120);
  dataset.features = one_hot(dataset.labels, 4);
  dataset.graph = Graph(120, {});
  const BestReport report = run_search(dataset, kBrief);
  CHECK(!augments(report.findings.chosen));
  CHECK(report.augmented.test.mean() == 1);
  CHECK(report.majority.test.mean() < 0.3);
}

TEST_CASE("every searcher keeps to the budget and to the user's settings") {
  const Dataset dataset = demo_graph(120);
  SearchOptions options = kBrief;
  options.evaluation.training.dropout = 0.3F;
  for (const auto& [searcher, budget] : {std::pair{SearcherKind::kEs, 0.01},
                                         {SearcherKind::kEs, 3},
                                         {SearcherKind::kPpo, 20},
                                         {SearcherKind::kTpe, 20},
                                         {SearcherKind::kRandom, 20}}) {
    options.searcher = searcher;
    options.budget = budget;
    const BestReport report = run_search(dataset, options);
    CHECK(report.trainings <= budget);
    CHECK(report.trainings > 0.6 * budget - 0.2);
    for (const JournalEntry& entry : report.findings.journal)
      REQUIRE((!entry.policy.settings.contains("dropout") && !entry.policy.settings.contains("epoch_factor")));
  }
}

TEST_CASE("a search whose time is up still answers") {
  SearchOptions options = kBrief;
  options.seconds = 1e-9;
  const BestReport report = run_search(demo_graph(120), options);
  CHECK(report.trainings == 0);
  CHECK(report.augmented.val.runs.size() == 1);
}

// Most of its edges are random.
Dataset demo_with_wrong_edges() {
  Dataset dataset = demo_graph();
  const int nodes = dataset.graph.node_count();
  std::vector<Edge> edges = dataset.graph.edges();
  Random random(2);
  for (int node = 0; node < nodes; ++node) {
    for (int edge = 0; edge < 8; ++edge) edges.push_back({node, random.below(nodes)});
  }
  dataset.graph = Graph(nodes, edges);
  return dataset;
}

TEST_CASE("edges that mislead only the training nodes are mended, though a model without edges beats one with all") {
  constexpr int kNodes = 600;
  Dataset dataset = demo_graph(kNodes);
  Random random(3);
  const auto draw = [&](int label) {
    int node = random.below(kNodes);
    while (dataset.labels[node] != label) node = random.below(kNodes);
    return node;
  };
  std::vector<Edge> edges;
  for (int node = 0; node < kNodes; ++node) {
    const bool trains = std::ranges::binary_search(dataset.split.train, node);
    for (int edge = 0; edge < (trains ? 6 : 3); ++edge)
      edges.push_back({node, draw((dataset.labels[node] + (trains ? 1 : 0)) % 4)});
  }
  dataset.graph = Graph(kNodes, edges);
  SearchOptions options = kBrief;
  options.communities = 1;
  const BestReport report = run_search(dataset, options);
  const double edgeless = report.edgeless.value_or(Evaluation{}).test.mean();
  REQUIRE(edgeless > report.tuned.test.mean() + 0.05);
  CHECK(report.findings.chosen.uses("isolate_training"));
  CHECK(report.augmented.test.mean() > edgeless + 0.1);
}

// Interrupts the search some trainings into its third stage.
class Impatient final : public Progress {
 public:
  void stage(std::string_view name) override { counts_ = counts_ || name == "augmenting"; }
  void advance(int /*epochs*/) override { trainings_ += static_cast<int>(counts_); }
  bool is_interrupted() const override { return trainings_ > 18; }

 private:
  bool counts_ = false;
  std::atomic<int> trainings_ = 0;
};

TEST_CASE("an interrupted search returns the best so far") {
  SearchOptions options = kBrief;
  options.budget = 60;
  const BestReport report = run_search(demo_with_wrong_edges(), options, Impatient());
  CHECK(report.interrupted);
  CHECK(report.trainings < 30);
  CHECK(report.augmented.val.mean() > report.plain.val.mean() + 0.03);
}

TEST_CASE("a trial that diverges or lags loses, and the others are marked as ever") {
  const Dataset dataset = demo_graph();
  const Setup setup = make_setup(dataset, kBrief.evaluation);
  std::vector<Policy> policies(3, Policy::uniform(dataset.graph.node_count()));
  const auto device = open_cpu(2);
  PolicyTrainer trainer(*device, dataset.graph, dataset.features, setup.task, {setup.training}, policies[0]);
  Progress quiet;
  Judge judge(trainer, setup.task, {1000}, quiet);
  policies[0].settings["learning_rate"] = 1e30F;
  policies[1].settings["learning_rate"] = 0.1F;  // so that it is well ahead by the hurdle
  const std::vector<std::uint64_t> seeds{1};
  const std::vector<Mark> marks = judge.mark(std::span(policies).first(2), seeds);
  CHECK(marks.at(0).signal == 0);
  CHECK(marks.at(1).signal > 0.6);

  policies[2].settings["learning_rate"] = 1e-9F;
  CHECK(judge.mark(policies, seeds, &marks[1]).at(2).signal < 0.3);
  using End = JournalEntry::End;
  CHECK(std::ranges::equal(judge.journal(), std::array{End::kDiverged, End::kFinished, End::kStoppedEarly}, {},
                           &JournalEntry::end));
  CHECK(trainer.epochs_run() == 40 + 40 + 13);
}

}  // namespace
}  // namespace gda
