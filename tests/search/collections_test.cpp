#include "tests/support/collections.hpp"

#include <doctest/doctest.h>

#include "api/collections/job.hpp"
#include "api/collections/swap.hpp"
#include "cpu/device.hpp"
#include "datasets/split.hpp"

namespace gda::test {
namespace {

const EvaluationSettings kBrief{.training = {.layers = 2, .hidden = 8, .epochs = 3}};

TEST_CASE("no graph that is scored is a parent of one that trains, or a child") {
  Collection collection = awkward_collection(60, 3, true);
  const auto cpu = open_cpu(2);
  REQUIRE(grow(*cpu, collection, {{300}}).made == 180);
  Progress quiet;
  const CollectionJob job(*cpu, collection, kBrief, {}, quiet);
  REQUIRE(job.task().folds.size() == 10);
  for (const Fold& fold : job.task().folds) {
    std::vector<int> scored = fold.test;
    scored.insert(scored.end(), fold.val.nodes.begin(), fold.val.nodes.end());
    CHECK((scored.size() == 12 && std::ranges::max(scored) < 60));
    CHECK(fold.train.nodes.size() > 48 + 90);
    for (const int graph : fold.train.nodes) {
      for (const int relative : collection.parents[graph].value_or(Parents{graph, graph}))
        CHECK(std::ranges::count(scored, relative) == 0);
    }
  }
}

// Without values, so that nothing is standardised over all graphs.
TEST_CASE("no method's model, and no search's, depends on the test graphs, their labels or the threads") {
  Collection collection = awkward_collection(60, 3, false);
  collection.split = stratified_split(collection.labels, 3, 0);
  Collection other = collection;
  other.class_names.emplace_back("9");
  for (const int graph : collection.split->test) {
    other.graphs[graph] = awkward_collection(1, 1, false, graph).graphs.front();
    other.labels[graph] = graph % 4;
  }
  Progress quiet;
  const auto one = open_cpu(1), three = open_cpu(3);
  const Weights plain = train(*one, collection, {kBrief}, quiet).evaluation.model.weights;
  for (const Method& method : graph_methods()) {
    INFO(method.name);
    CollectionTrainOptions options{kBrief, {}, {&method}};
    options.evaluation.training.backbone = Backbone::kGin;
    const CollectionTrainReport honest = train(*one, collection, options, quiet);
    CHECK(honest.run.journal.size() == 3);
    CHECK((honest.evaluation.model.weights != plain));
    CHECK((honest.evaluation.model.weights == train(*three, other, options, quiet).evaluation.model.weights));
  }
  const CollectionSearchReport honest = search(*one, collection, {.evaluation = kBrief}, {}, quiet);
  const CollectionSearchReport blind = search(*three, other, {.evaluation = kBrief}, {}, quiet);
  CHECK(honest.run.journal.size() > 20);
  CHECK(std::ranges::equal(honest.run.journal, blind.run.journal, {}, &GraphJournalEntry::signal,
                           &GraphJournalEntry::signal));
  CHECK((honest.augmented.model.weights == blind.augmented.model.weights));
}

// The class is whether the nodes have many neighbours, which their random attributes do not tell.
TEST_CASE("a search keeps to its budget, learns what the edges tell, and predicts as it scored") {
  Collection collection{.name = "densities", .class_names = {"sparse", "dense"}};
  Random random(1);
  for (int graph = 0; graph < 200; ++graph) {
    std::vector<Edge> edges(graph % 2 == 0 ? 10 : 40);
    for (Edge& edge : edges) edge = {random.below(12), random.below(12)};
    SmallGraph& small = collection.graphs.emplace_back(SmallGraph{Graph(12, edges), Matrix::zeros(12, 1)});
    for (float& value : small.node_values.values) value = static_cast<float>(random.below(2));
    collection.labels.push_back(graph % 2);
  }
  collection.node_label_columns = 1;
  collection.parents.resize(200);
  Progress quiet;
  const auto cpu = open_cpu(2);
  const CollectionSearchReport report =
      search(*cpu, collection, {.evaluation = {.training = {.epochs = 20}}, .budget = 4}, {.folds = 3}, quiet);
  CHECK((report.trainings > 2 && report.trainings <= 4));
  CHECK(report.augmented.test.mean() > 0.95);
  CHECK(report.edgeless.test.mean() < 0.65);
  CHECK(report.majority.test.mean() == doctest::Approx(0.5).epsilon(0.02));
  CHECK(predict(*cpu, report.augmented.model, collection, quiet).classes == report.augmented.labels.classes);
}

}  // namespace
}  // namespace gda::test
