#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

#include "api/commands.hpp"
#include "augment/baselines/adaedge.hpp"
#include "augment/community_profile.hpp"
#include "cpu/device.hpp"
#include "datasets/demo.hpp"

namespace gda {
namespace {

const Method* method_named(std::string_view name) { return &*std::ranges::find(methods(), name, &Method::name); }

TrainReport run(const Dataset& dataset, const MethodOptions& options, const EvaluationSettings& settings,
                int threads = 2) {
  Progress quiet;
  return train(*open_cpu(threads), dataset, options, settings, quiet);
}

// The demo graph, with a relation for the edges inside a class and one for the rest.
Dataset typed_demo(int nodes) {
  Dataset dataset = demo_graph(nodes);
  dataset.relations.names = {"alike", "unlike"};
  for (const auto [source, target] : dataset.graph.edges())
    dataset.relations.edges.push_back({source, dataset.labels[source] == dataset.labels[target] ? 0 : 1, target});
  std::ranges::sort(dataset.relations.edges);
  return dataset;
}

TEST_CASE("no method's result depends on the test labels or on the threads") {
  const Dataset dataset = typed_demo(100);
  Dataset scrambled = dataset;
  scrambled.class_names.emplace_back("only in the test set");
  Random random(1);
  for (const int node : dataset.split.test) scrambled.labels[node] = random.below(5);

  for (const Method& method : methods()) {
    for (const std::string_view& name : kBackboneNames) {
      INFO(method.name, " with ", name);
      const auto backbone = static_cast<Backbone>(&name - kBackboneNames.data());
      EvaluationSettings settings{.training = {.backbone = backbone, .hidden = 16, .epochs = 8}, .seeds = 5};
      if (!classifies_nodes(backbone) || method.backbone.has_value() != (backbone == Backbone::kElastic)) continue;
      if (method.backbone) {
        CHECK_THROWS_AS(run(dataset, {&method}, settings), InputError);
        settings.training.backbone.reset();
      }
      if (method.needs_features && backbone == Backbone::kRgcn) {
        CHECK_THROWS_AS(run(dataset, {&method}, settings), InputError);
        continue;
      }
      const TrainReport honest = run(dataset, {.method = &method, .trials = 3}, settings, 1);
      const TrainReport other = run(scrambled, {.method = &method, .trials = 3}, settings, 3);
      CHECK(honest.tuned.trials.size() == (method.dials.empty() ? 0 : 3));
      CHECK((honest.tuned.values == other.tuned.values));
      CHECK((honest.evaluation.val.runs == other.evaluation.val.runs));
      CHECK((honest.evaluation.best.weights == other.evaluation.best.weights));
      CHECK((honest.evaluation.test.runs != other.evaluation.test.runs));
    }
  }
}

TEST_CASE("a method that is a policy trains as that policy does") {
  const Dataset dataset = demo_graph(200);
  const EvaluationSettings settings{.training = {.epochs = 20}, .seed = 3, .seeds = 2};
  const TrainReport tuned = run(dataset, {method_named("gaugm"), {{"add", 0.2}}, 6}, settings);
  Progress quiet;
  const TrainReport again = train(*open_cpu(2), dataset, tuned.policy.value_or(Policy{}), settings, quiet);
  CHECK(std::ssize(tuned.evaluation.best.edits.added) == dataset.graph.edge_count() / 5);
  CHECK((tuned.evaluation.best.edits.removed == again.evaluation.best.edits.removed));
  CHECK((tuned.evaluation.best.weights == again.evaluation.best.weights));
}

TEST_CASE("GNN-Jaccard removes the edges whose ends share too little, by either measure") {
  Dataset dataset = demo_graph(200);
  Matrix features = to_dense(std::get<Csr>(dataset.features));
  for (const int node : {0, dataset.graph.neighbours(0).front()}) std::ranges::fill(features.row(node), 0);
  dataset.features = to_sparse(features);
  for (const double cosine : {0.0, 1.0}) {
    constexpr double kThreshold = 0.093;
    std::vector<Edge> expected = dataset.graph.edges();
    std::erase_if(expected, [&](Edge edge) {
      const auto own = features.row(edge.source), other = features.row(edge.target);
      const double shared = std::inner_product(own.begin(), own.end(), other.begin(), 0.0);
      const double sizes[]{std::reduce(own.begin(), own.end()), std::reduce(other.begin(), other.end())};
      return shared / (cosine > 0 ? std::sqrt(sizes[0] * sizes[1]) : sizes[0] + sizes[1] - shared) >= kThreshold;
    });
    const MethodOptions options{method_named("jaccard"), {{"threshold", kThreshold}, {"cosine", cosine}}};
    CHECK((run(dataset, options, {.training = {.epochs = 2}}).evaluation.best.edits.removed == expected));
  }
}

TEST_CASE("AdaEdge joins and parts confident nodes in order of index, within its limits") {
  const Graph graph(6, std::vector<Edge>{{0, 1}, {0, 2}, {1, 2}, {2, 5}, {3, 4}});
  const std::vector classes{0, 1, 0, 0, 1, 0};
  const std::vector confidences{0.9F, 0.9F, 0.9F, 0.9F, 0.5F, 0.9F};
  const auto edges = [&](Adaptation adaptation) { return adapted(graph, classes, confidences, adaptation).edges(); };
  CHECK((edges({1, 1, 0.8}) == std::vector<Edge>{{0, 2}, {0, 3}, {1, 2}, {2, 5}, {3, 4}}));
  CHECK((edges({9, 9, 0.8}) == std::vector<Edge>{{0, 2}, {0, 3}, {0, 5}, {2, 3}, {2, 5}, {3, 4}, {3, 5}}));
  CHECK((edges({9, 9, 0.95}) == graph.edges()));
}

TEST_CASE("AdaEdge never ends below plain training, and its model is the one for the graph that it reports") {
  const Dataset dataset = demo_graph(400);
  const EvaluationSettings settings{.training = {.epochs = 60}, .seeds = 4};
  const Evaluation plain = run(dataset, {}, settings).evaluation;
  const Evaluation adapted =
      run(dataset, {method_named("adaedge"), {{"add", 0.1}, {"remove", 1}, {"confidence", 0.3}}}, settings).evaluation;
  CHECK(std::ranges::equal(adapted.val.runs, plain.val.runs, std::greater_equal()));
  REQUIRE(!adapted.best.edits.removed.empty());

  Dataset edited = dataset;
  std::vector<Edge> edges = adapted.best.edits.added;
  std::ranges::set_difference(dataset.graph.edges(), adapted.best.edits.removed, std::back_inserter(edges));
  edited.graph = Graph(dataset.graph.node_count(), edges);
  const auto best_seed = std::ranges::max_element(adapted.val.runs) - adapted.val.runs.begin();
  CHECK(run(edited, {}, settings).evaluation.val.runs[best_seed] == adapted.val.runs[best_seed]);
}

TEST_CASE("a rare class is scored by AUC by default, and is predicted") {
  Dataset dataset = demo_graph(1000);
  dataset.class_names = {"fraud", "normal"};
  for (int node = 0; node < dataset.graph.node_count(); ++node)
    dataset.labels[node] = dataset.labels[node] == 0 && node % 3 == 0 ? 0 : 1;
  const TrainReport report = run(dataset, {}, {.training = {.epochs = 40}});
  CHECK(report.run.metric == Metric::kAuc);
  CHECK(report.evaluation.test.mean() > 0.7);
  CHECK(std::ranges::count(report.evaluation.best.classes, 0) > std::ranges::count(dataset.labels, 0) / 2);

  std::erase_if(dataset.split.val, [&](int node) { return dataset.labels[node] == 0; });
  for (const Metric metric : {Metric::kF1, Metric::kAuc, Metric::kAp})
    CHECK_THROWS_AS(run(dataset, {}, {.metric = metric}), InputError);
}

TEST_CASE("searchers spend the same budget, on the operations that they are given") {
  const Dataset dataset = demo_graph(200);
  Progress quiet;
  for (const SearcherKind kind : {SearcherKind::kPpo, SearcherKind::kRandom, SearcherKind::kTpe, SearcherKind::kEs}) {
    const SearchReport report = search_as_paper(*open_cpu(2), dataset,
                                                {.evaluation = {.training = {.epochs = 20}},
                                                 .communities = 3,
                                                 .budget = 10,
                                                 .searcher = kind,
                                                 .operations = {paper_operations()[1], paper_operations()[3]}},
                                                quiet);
    // Four rounds of four steps and eight fine-tunes. PPO then plays its likeliest policy.
    CHECK(report.search.fine_tunes == 4 * 4 * 8 + (kind == SearcherKind::kPpo ? 4 : 0));
    const EpisodeRecord& last = report.search.rollouts.back().episodes.back();
    const std::vector<Operation> used = operations_of({report.policy.communities, last.magnitudes, last.between});
    CHECK(std::ranges::is_permutation(used, report.options.operations));
  }
}

TEST_CASE("a typed graph gets R-GCN, whose search only drops edges") {
  Progress quiet;
  SearchOptions options{.evaluation = {.training = {.epochs = 10}}, .budget = 2};
  const SearchReport report = search_as_paper(*open_cpu(2), typed_demo(100), options, quiet);
  CHECK(report.run.training.backbone == Backbone::kRgcn);
  REQUIRE(report.options.operations.size() == 1);
  CHECK((report.options.operations[0] == drop_edge_operation()));
  options.operations = {paper_operations()[2]};
  CHECK_THROWS_AS(search_as_paper(*open_cpu(2), typed_demo(100), options, quiet), InputError);
}

TEST_CASE("the best recipe searches a typed graph with what needs no features") {
  Progress quiet;
  const BestReport report =
      search(*open_cpu(2), typed_demo(100), {.evaluation = {.training = {.epochs = 10}}, .budget = 4}, quiet);
  CHECK(!report.edgeless);
  for (const Operation& operation : operations()) {
    const auto tries_it = [&](const JournalEntry& entry) { return entry.policy.uses(operation.name); };
    CHECK_MESSAGE(
        std::ranges::any_of(report.findings.journal, tries_it) == (operation.by_default && !operation.needs_features),
        std::string(operation.name));
  }
}

TEST_CASE("R-GCN trains with no edge left") {
  Progress quiet;
  const Policy policy = Policy::uniform(100, {{"remove_disagreeing", 100}});
  const Dataset dataset = typed_demo(100);
  CHECK(train(*open_cpu(2), dataset, policy, {.training = {.epochs = 5}}, quiet).evaluation.best.edits.removed.size() ==
        dataset.graph.edge_count());
}

TEST_CASE("the profile of a triangle with a tail") {
  const Graph graph(5, std::vector<Edge>{{0, 1}, {0, 2}, {1, 2}, {2, 3}, {3, 4}});
  const auto profiles = profile_communities(graph, {2, {0, 0, 0, 1, 1}}, std::vector{0, 0, 1, 1, kUnlabelled});
  CHECK(profiles[0].degree == doctest::Approx(7.0 / 3));
  CHECK(profiles[0].triangles == doctest::Approx(1));
  CHECK(profiles[0].homophily == doctest::Approx(1.0 / 3));
  CHECK(profiles[1].triangles == 0);
  CHECK(profiles[1].closeness == doctest::Approx((3 + 1.5 + 2.0 / 3) / 5 / 2));
}

}  // namespace
}  // namespace gda
