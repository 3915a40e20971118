#include "api/attack.hpp"

#include <set>

#include "api/settings.hpp"
#include "augment/attacks/dice.hpp"
#include "augment/attacks/metattack.hpp"
#include "core/stopwatch.hpp"
#include "datasets/input.hpp"

namespace gda {
namespace {

int flip_count(const Dataset& dataset, double rate) {
  constexpr double kRounding = 1e-6;  // 0.29 * 100 is a hair under 29
  if (!dataset.relations.names.empty()) refuse(dataset.name, "has typed edges, and the attacks are for graphs without");
  const int edges = dataset.graph.edge_count();
  const double count = std::floor(rate * edges + kRounding);
  if (count < 1) refuse("--rate", "{} of {} is less than one flip; raise it", rate, counted(edges, "edge"));
  if (edges + count > kMaxEdges) refuse("--rate", "could make more than the limit of {} edges; lower it", kMaxEdges);
  return static_cast<int>(count);
}

// It sees the training nodes' labels and no others.
void extend_by_metattack(Device& device, const Dataset& dataset, const AttackOptions& options, int count,
                         std::vector<Edge>& flips, const KeepFlips& keep, Progress& progress) {
  constexpr double kSecondsBetweenKeeping = 5;
  const std::vector<int> classes = classes_of(dataset.labels, dataset.split.train);
  if (classes.size() < 2) refuse(dataset.name, "Metattack needs training nodes of two classes or more");
  if (std::ssize(dataset.split.train) == dataset.graph.node_count())
    refuse(dataset.name, "every node is for training, which leaves Metattack none to mislead the model on");
  const AttackTask task = attack_task(device, dataset.graph, dataset.features, static_cast<int>(classes.size()),
                                      labelled(dataset.labels, classes, dataset.split.train), options.seed);
  const SurrogateWeights start = surrogate_start(task, options.seed);
  Metattack metattack(device, task, dataset.graph, options.tests_degrees);
  Graph graph = dataset.graph;
  for (const Edge flip : flips) graph.flip(flip);

  progress.begin(count - std::ssize(flips));
  progress.stage("attacking");
  for (Stopwatch since_kept; std::ssize(flips) < count; progress.advance(1)) {
    const auto flip = metattack.best_flip(graph, start);
    if (!flip) return;
    graph.flip(flips.emplace_back(flip->ends));
    if (!keep || since_kept.seconds() < kSecondsBetweenKeeping) continue;
    keep(flips);
    since_kept = {};
  }
}

// A stored attack may have a pair twice.
void apply_flips(const Graph& graph, AttackReport& report) {
  std::set<Edge> changed;
  for (const Edge flip : report.flips) {
    const bool is_first = changed.insert(flip).second;
    if (!is_first) changed.erase(flip);
    report.adds.push_back(graph.has(flip) != is_first);
  }
  std::vector<Edge> edges;
  std::ranges::set_symmetric_difference(graph.edges(), changed, std::back_inserter(edges));
  report.graph = Graph(graph.node_count(), edges);
}

}  // namespace

AttackReport attack(Device& device, const Dataset& dataset, const AttackOptions& options, Progress& progress,
                    std::vector<Edge> known, const KeepFlips& keep) {
  const Stopwatch watch;
  const int count = flip_count(dataset, options.rate);
  const bool is_dice = options.method == AttackMethod::kDice;
  AttackReport report{.options = options, .flips = std::move(known), .device = device.name()};
  std::vector<Edge>& flips = report.flips;
  report.reused = std::min(static_cast<int>(flips.size()), count);
  if (report.reused < count) {
    if (is_dice)
      flips = dice_flips(dataset.graph, dataset.labels, count, options.seed);
    else
      extend_by_metattack(device, dataset, options, count, flips, keep, progress);
    if (keep && std::ssize(flips) > report.reused) keep(flips);
  }
  if (std::ssize(flips) < count) {
    refuse("--rate", "asks for {}, but after {} {}", counted(count, "flip"), flips.size(),
           is_dice                 ? "DICE has no pair of labelled nodes left; lower it"
           : options.tests_degrees ? "the constraints bar all others; lower it, or add --no-degree-test"
                                   : "every other would take a node's last edge; lower it");
  }
  flips.resize(count);
  apply_flips(dataset.graph, report);
  report.seconds = watch.seconds();
  return report;
}

}  // namespace gda
