#include <doctest/doctest.h>

#include <algorithm>

#include "api/commands.hpp"
#include "api/policy_file.hpp"
#include "api/reports.hpp"
#include "cpu/device.hpp"
#include "datasets/demo.hpp"

namespace gda {
namespace {

SearchReport run_search(const Dataset& dataset, const SearchOptions& options, int threads = 2) {
  Progress quiet;
  return search_as_paper(*open_cpu(threads), dataset, options, quiet);
}

const SearchOptions kBrief{.evaluation = {.training = {.epochs = 40}, .seeds = 2}, .budget = 12};

TEST_CASE("on the demo graph the reward rises, and the policy beats plain training by treating regions differently") {
  const SearchReport report = run_search(demo_graph(), {.evaluation = {.seeds = 5}, .budget = 220});
  const std::vector<Rollout>& rollouts = report.search.rollouts;
  const auto mean_of_five = [](const auto& first) {
    double sum = 0;
    for (const Rollout& rollout : std::ranges::subrange(first, first + 5)) sum += rollout.mean_val();
    return sum / 5;
  };
  CHECK(mean_of_five(rollouts.rbegin()) > mean_of_five(rollouts.begin()) + 0.05);
  CHECK(report.augmented.test.mean() > report.plain.test.mean() + 0.05);

  // Even nodes are in the regions whose edges help, odd ones in those whose edges are random.
  const Policy& policy = report.policy;
  const auto removed_around = [&](int node) { return policy.magnitudes[policy.communities.of_node[node]]["remove"]; };
  CHECK(std::min(removed_around(1), removed_around(3)) > std::max(removed_around(0), removed_around(2)));
}

TEST_CASE("test labels have no say in a search") {
  const Dataset dataset = demo_graph();
  Dataset scrambled = dataset;
  Random random(1);
  for (const int node : dataset.split.test) scrambled.labels[node] = random.below(4);
  const SearchReport honest = run_search(dataset, kBrief), other = run_search(scrambled, kBrief);
  REQUIRE(!changes_nothing(honest.policy));
  CHECK(policy_json(other.policy, scrambled) == policy_json(honest.policy, dataset));
  CHECK(journal_jsonl(other.search) == journal_jsonl(honest.search));
  CHECK((other.augmented.best.weights == honest.augmented.best.weights));
  CHECK(other.augmented.test.mean() < 0.4);
}

TEST_CASE("a search stays within its budget, and uses most of it") {
  const Dataset dataset = demo_graph(120);
  for (const double budget : {5.0, 12.0, 30.0, 77.0}) {
    SearchOptions options = kBrief;
    options.budget = budget;
    const double spent = run_search(dataset, options).search.trainings;
    CHECK(spent <= budget);
    CHECK(spent > 0.6 * budget);
  }
}

TEST_CASE("a search whose time is up makes one rollout and still answers") {
  SearchOptions options = kBrief;
  options.budget = 1000;
  options.seconds = 1e-9;
  const SearchReport report = run_search(demo_graph(120), options);
  CHECK(report.search.rollouts.size() == 1);
  CHECK(report.augmented.val.runs.size() == 2);
}

TEST_CASE("the winner is the best finalist, and no augmentation is always one of them") {
  const SearchResult result = run_search(demo_graph(200), kBrief).search;
  CHECK(changes_nothing(result.finalists.front().policy));
  for (const Finalist& finalist : result.finalists) CHECK(finalist.val <= result.finalists[result.winner].val);
}

TEST_CASE("graphs without edges, or with as many communities as nodes, can be searched") {
  Dataset dataset = demo_graph(40);
  SearchOptions options = kBrief;
  options.communities = 40;
  CHECK(run_search(dataset, options).policy.communities.count == 40);
  dataset.graph = Graph(40, {});
  CHECK(run_search(dataset, kBrief).augmented.best.edits.added.empty());
}

}  // namespace
}  // namespace gda
