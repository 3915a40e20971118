#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "rl/grid_searcher.hpp"
#include "rl/tuning.hpp"

namespace gda {
namespace {

// A bowl with ripples. optuna_bests.py has the same.
double cost(const GridPoint& point) {
  constexpr int kOptimum[]{17, 62, 88, 40};
  double sum = 0;
  for (std::size_t index = 0; index < point.size(); ++index) {
    const int offset = point[index] - kOptimum[index];
    sum += offset * offset + 20 * (1 - std::cos(offset));
  }
  return std::log(1 + sum);
}

double mean_best(decltype(tpe_searcher)* make, int trials, int side_by_side = 1) {
  constexpr int kSeeds = 200;
  double mean = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    const auto searcher = make({100, 100, 100, 100}, Random(seed));
    double best = HUGE_VAL;
    for (int done = 0; done < trials; done += side_by_side) {
      for (const GridPoint& point : searcher->ask(side_by_side)) {
        best = std::min(best, cost(point));
        searcher->tell(point, -cost(point));
      }
    }
    mean += best / kSeeds;
  }
  return mean;
}

TEST_CASE("TPE does as well as Optuna's, which random search does not") {
  struct Optuna {
    int trials;
    double mean;
    double error;
  };
  constexpr Optuna kOptuna[]{
#include "tests/search/optuna_bests.inc"
  };
  for (const Optuna optuna : kOptuna) {
    CAPTURE(optuna.trials);
    // Three standard errors of the difference, with ours from twice the seeds.
    const double tolerance = 3 * optuna.error * std::sqrt(1.5);
    CHECK(std::abs(mean_best(tpe_searcher, optuna.trials) - optuna.mean) < tolerance);
    CHECK(mean_best(random_searcher, optuna.trials) > optuna.mean + tolerance);
  }
  CHECK(mean_best(tpe_searcher, 96, 8) < mean_best(random_searcher, 96) - 1);
}

TEST_CASE("the evolution strategy does better than random search") {
  CHECK(mean_best(evolution_searcher, 96, 4) < mean_best(random_searcher, 96) - 0.5);
}

TEST_CASE("TPE stays on its grid, whatever the scores") {
  const std::vector sizes{1, 2, 300};
  const auto searcher = tpe_searcher(sizes, Random(0));
  for (int trial = 0; trial < 200; ++trial) {
    const GridPoint point = searcher->ask(1).front();
    REQUIRE(std::ranges::equal(point, sizes, [](int value, int size) { return value >= 0 && value < size; }));
    searcher->tell(point, trial % 3 == 0 ? NAN : 0.5);
  }
}

// Scores best where its first dial is 0.3.
struct Hill final : Baseline {
  void train(std::span<const Candidate> candidates, const Receiver& receive) override {
    for (const Candidate& candidate : candidates) {
      seen.push_back(candidate);
      receive({{.val = 1 - std::abs(candidate.values[0] - 0.3)}});
    }
  }
  std::vector<Candidate> seen;
};

TEST_CASE("tuning keeps what is given, shares seeds between rivals, and returns the best of the rest") {
  const Method method{"hill", {even_dial("x", 0, 1, 0.1), even_dial("y", 0, 1, 0.01)}, 40, 2};
  Hill hill;
  SUBCASE("a grid that the trials cover is swept") {
    const Tuner tuner(method, {{"y", 0.125}}, {});
    CHECK((tuner.run(hill, 0).values == std::vector{0.3, 0.125}));
    CHECK(hill.seen.size() == 22);
    CHECK(tuner.trainings() == 22);
    std::set<std::uint64_t> seeds;
    for (const Candidate& candidate : hill.seen) seeds.insert(candidate.seed);
    CHECK(seeds.size() == 2);
  }
  SUBCASE("a larger one is searched") {
    const Tuned tuned = Tuner(method, {}, 30).run(hill, 0);
    CHECK(tuned.trials.size() == 30);
    CHECK(tuned.values[0] == 0.3);
  }
  SUBCASE("nothing is trained when all is given") {
    CHECK((Tuner(method, {{"x", 1}, {"y", 0}}, {}).run(hill, 0).values == std::vector{1.0, 0.0}));
    CHECK(hill.seen.empty());
  }
  CHECK_THROWS_AS(Tuner(method, {{"z", 0}}, {}), InputError);
  CHECK_THROWS_AS(Tuner(method, {{"x", 1.5}}, {}), InputError);
}

}  // namespace
}  // namespace gda
