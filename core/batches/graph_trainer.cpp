#include "core/batches/graph_trainer.hpp"

#include <fmt/core.h>

#include <cstddef>
#include <map>

#include "core/batches/batch_plan.hpp"
#include "core/labelling.hpp"
#include "core/padding.hpp"
#include "core/tape/batch_ops.hpp"

namespace gda {
namespace {

template <class T>
Buffer<T> state_field(std::size_t offset) {
  return Buffer<T>::per_member(kStateOffset + static_cast<std::ptrdiff_t>(offset));
}

std::vector<int> observed_by(const GraphTrial& trial) {
  std::vector<int> graphs = trial.val.nodes;
  graphs.insert(graphs.end(), trial.watched.begin(), trial.watched.end());
  return graphs;
}

// A trial on its way through the epochs.
struct Run {
  explicit Run(const GraphTrial& own_trial)
      : trial(own_trial),
        order(all_below(trial.train.nodes.size())),
        shuffler(trial.seed, Stream::kBatches),
        viewer(trial.seed, Stream::kViews) {}

  std::vector<int> next_graphs() {
    shuffler.shuffle(order);
    std::vector<int> graphs;
    for (const int index : order) graphs.push_back(trial.train.nodes[index]);
    return graphs;
  }

  const GraphTrial& trial;
  std::vector<int> order;
  Random shuffler;
  Random viewer;
  std::optional<std::pair<double, double>> best;  // the score, and the negated loss
  std::vector<float> kept_weights;
};

class GraphTrainer {
 public:
  GraphTrainer(Device& device, const GraphProblem& problem, std::span<const GraphTrial> trials)
      : device_(device),
        problem_(problem),
        settings_(problem.settings),
        trials_(trials),
        views_(problem.contrasts ? 2 : 1),
        population_(device),
        network_(make_graph_network(settings_, problem.encoding.columns(), problem.classes, parameters_)),
        kept_parameters_(parameters_.all().size()) {
    ensure(!problem.contrasts || problem.view, "contrasting has views");
    network_.weighting.ignores_edges = problem.ignores_edges;
    const NodeInputs inputs = store_graphs();
    make_room();
    compile(inputs);
    population_.allocate(static_cast<int>(trials.size()));
  }

  // Members step together, so those that run side by side have as many steps.
  std::vector<GraphOutcome> train(const GraphListener& listener) {
    std::map<int, std::vector<int>> by_steps;
    for (int index = 0; index < std::ssize(trials_); ++index) by_steps[steps_of(trials_[index])].push_back(index);
    std::vector<GraphOutcome> outcomes(trials_.size());
    for (const auto& [steps, indices] : by_steps) {
      for (std::span<const int> rest = indices; !rest.empty();) {
        const auto members = std::min<std::size_t>(rest.size(), population_.capacity());
        train_together(rest.first(members), listener, outcomes);
        rest = rest.subspan(members);
      }
    }
    return outcomes;
  }

 private:
  Cuts cuts_of(const GraphTrial& trial) const {
    return even_cuts(static_cast<int>(trial.train.nodes.size()), settings_.batch_size);
  }
  int steps_of(const GraphTrial& trial) const { return static_cast<int>(cuts_of(trial).size()) - 1; }

  NodeInputs store_graphs() {
    const NodeEncoding& encoding = problem_.encoding;
    std::int64_t all_nodes = 0;
    std::int64_t entries = 0;
    for (const SmallGraph* graph : problem_.graphs) {
      all_nodes += graph->graph.node_count();
      entries += graph->graph.adjacency().entries();
    }
    if (views_ * std::max(all_nodes, entries) >= INT32_MAX) {
      throw InputError(fmt::format("a training takes up to {} edges and {} nodes in all its graphs; use fewer graphs",
                                   INT32_MAX / views_ / 2, INT32_MAX / views_));
    }
    const std::size_t input_bytes = sizeof(float) * all_nodes * padded(encoding.dense_columns());
    if (input_bytes > device_.memory_bytes() / 2) {
      throw InputError(fmt::format("the nodes' inputs would be {} wide and take {} GiB, which is too much for {}",
                                   encoding.columns(), input_bytes >> 30, device_.name()));
    }
    EncodedNodes nodes;
    nodes.attributes.reserve(input_bytes / sizeof(float));
    for (const SmallGraph* graph : problem_.graphs) {
      first_inputs_.push_back(static_cast<int>(nodes.hashes.size()));
      nodes.add(*graph, encoding);
      packed_.add(graph->graph, all_below(graph->graph.node_count()), first_inputs_.back(), nodes.hashes,
                  network_.weighting);
    }
    input_hashes_ = std::move(nodes.hashes);
    batch_.store = packed_.share(population_);
    packed_.neighbours = std::vector<int>();
    return {encoding.columns(), population_.share(nodes.attributes), padded(encoding.dense_columns()),
            population_.share(nodes.hot), encoding.hot_count()};
  }

  // Every shuffle is known beforehand. Room for the largest graphs together would be several times too much.
  void make_room() {
    constexpr int kLeastRoom = 1024;
    std::vector<int> most_rows = packed_.nodes;  // a view may part twins
    for (int graph = 0; graph < std::ssize(most_rows) && !problem_.view; ++graph)
      most_rows[graph] = packed_.rows_of(graph);
    batch_.most_rows = std::max(kLeastRoom, std::ranges::max(most_rows));
    batch_.most_graphs = views_ * std::min(settings_.batch_size, static_cast<int>(problem_.graphs.size()));
    std::int64_t viewed_nodes = 0;
    std::int64_t viewed_entries = 0;
    for (const GraphTrial& trial : trials_) {
      Run run(trial);
      for (int epoch = 0; epoch < settings_.epochs; ++epoch)
        batch_.most_rows =
            std::max(batch_.most_rows, views_ * most_in_a_batch(most_rows, run.next_graphs(), cuts_of(trial)));
      std::int64_t nodes = 0;
      std::int64_t entries = 0;
      for (const int graph : trial.train.nodes) {
        nodes += packed_.nodes[graph];
        entries += problem_.graphs[graph]->graph.adjacency().entries();
      }
      viewed_nodes = std::max(viewed_nodes, views_ * nodes);
      viewed_entries = std::max(viewed_entries, views_ * entries);
    }
    if (problem_.view) own_store_.emplace(population_, viewed_nodes, viewed_entries);

    int batches = 0;
    for (const GraphTrial& trial : trials_) {
      batches = std::max(batches, steps_of(trial));
      for (const std::vector<int>& graphs : {observed_by(trial), trial.predicted}) {
        batches = std::max(batches, static_cast<int>(full_cuts(packed_, graphs, batch_).size()) - 1);
        most_classified_ = std::max(most_classified_, static_cast<int>(graphs.size()));
      }
    }
    batch_.slots = slots_ = population_.reserve<BatchSlot>(place(batches, batch_.most_graphs));
    batch_.slot_of_row = population_.reserve<int>(batch_.most_rows);
    batch_.count_of_row = population_.reserve<float>(batch_.most_rows);
  }

  void compile(const NodeInputs& inputs) {
    const auto projection = problem_.contrasts ? make_projection(settings_.hidden, parameters_) : nullptr;
    parameters_.place_in(population_);
    initialise_ = population_.compile(parameters_.initialise());

    Batch seen = batch_;
    if (own_store_) seen.store = own_store_->store();
    Tape training(population_, parameters_);
    const Value embedding = network_.embed(training, seen, true, batch_inputs(training, seen, inputs));
    if (projection)
      contrastive_loss(training, projection(training, embedding));
    else
      batch_cross_entropy(training, seen, network_.logits(training, embedding, true));
    const Schedule step = training.compile();
    step_ = population_.compile(step.forward + step.backward);

    Tape classifying(population_, parameters_);
    const Value settled = network_.embed(classifying, batch_, false, batch_inputs(classifying, batch_, inputs));
    logits_ = keep_by_position(classifying, batch_, network_.logits(classifying, settled, false), most_classified_);
    classify_ = population_.compile(classifying.compile().forward);
  }

  void run_pass(Program* program, int batches, const std::vector<BatchSlot>& slots, int members) {
    if (batches == 0) return;
    population_.upload(slots_, slots, members);
    population_.upload(state_field<int>(offsetof(MemberState, next_slot)), std::vector<int>(members), members);
    population_.run({{program, batches}}, members);
  }

  // Draws the views into `viewed`, if there are any.
  std::vector<BatchSlot> plan_epoch(Run& run, PackedGraphs& viewed) const {
    const LabelledNodes& train = run.trial.train;
    const std::vector<int> graphs = run.next_graphs();
    Cuts cuts = cuts_of(run.trial);
    for (int& cut : cuts) cut *= views_;
    for (std::size_t position = 0; problem_.view && position < views_ * graphs.size(); ++position) {
      const int graph = graphs[position / views_];
      const View view = problem_.view(problem_.graphs[graph]->graph, run.viewer);
      viewed.add(view.graph, view.sources, first_inputs_[graph], input_hashes_, network_.weighting);
    }
    std::vector<BatchSlot> slots =
        slots_of(problem_.view ? viewed : packed_, problem_.view ? all_below(views_ * graphs.size()) : graphs, cuts,
                 batch_, steps_of(run.trial));
    if (problem_.contrasts) return slots;
    const bool balances = problem_.scoring.metric != Metric::kAccuracy;
    const std::vector<float> weights =
        balances ? balancing_weights(train, problem_.classes) : std::vector<float>(problem_.classes, 1);
    for (BatchSlot& slot : slots) {
      if (slot.batch_graphs == 0) continue;
      slot.label = train.labels[run.order[slot.position]];
      slot.weight = weights[slot.label] / static_cast<float>(slot.batch_graphs);
    }
    return slots;
  }

  void run_epoch(std::vector<Run>& runs, int epoch) {
    const auto members = static_cast<int>(runs.size());
    std::vector<std::vector<BatchSlot>> plans(members);
    std::vector<PackedGraphs> viewed(members);
    device_.for_each_job(members, 1, [&](int member) { plans[member] = plan_epoch(runs[member], viewed[member]); });
    std::vector<BatchSlot> slots;
    for (int member = 0; member < members; ++member) {
      slots.insert(slots.end(), plans[member].begin(), plans[member].end());
      if (own_store_) own_store_->fill(member, viewed[member]);
    }
    if (settings_.anneals) {
      const double share = (1 + std::cos(std::numbers::pi * epoch / settings_.epochs)) / 2;
      population_.upload(state_field<float>(offsetof(MemberState, learning_rate)),
                         std::vector(members, static_cast<float>(share * settings_.learning_rate)), members);
    }
    run_pass(step_, steps_of(runs.front().trial), slots, members);
  }

  std::vector<Matrix> classify(const std::vector<Run>& runs,
                               const std::function<std::vector<int>(const GraphTrial&)>& choose) {
    const auto members = static_cast<int>(runs.size());
    std::vector<std::pair<std::vector<int>, Cuts>> passes;
    int batches = 0;
    std::size_t most = 0;
    for (const Run& run : runs) {
      const std::vector<int> graphs = choose(run.trial);
      passes.emplace_back(graphs, full_cuts(packed_, graphs, batch_));
      batches = std::max(batches, static_cast<int>(passes.back().second.size()) - 1);
      most = std::max(most, graphs.size());
    }
    std::vector<BatchSlot> slots;
    for (const auto& [graphs, cuts] : passes)
      std::ranges::copy(slots_of(packed_, graphs, cuts, batch_, batches), std::back_inserter(slots));
    run_pass(classify_, batches, slots, members);

    const std::size_t share = most * padded(problem_.classes);
    const std::vector<float> floats = population_.download(logits_, share, members);
    std::vector<Matrix> logits;
    for (const auto& [graphs, cuts] : passes) {
      logits.push_back(unpadded(std::span(floats).subspan(logits.size() * share), static_cast<int>(graphs.size()),
                                problem_.classes));
    }
    return logits;
  }

  std::vector<float> weights_of(int member) {
    return population_.download(parameters_.weights(), parameters_.floats(), 1, member);
  }

  void keep_if_best(Run& run, int member, const Matrix& logits) {
    const std::vector<int>& labels = run.trial.val.labels;
    if (problem_.keeps_last_epoch || labels.empty()) return;
    const std::pair mark(Labelling(logits, problem_.scoring).score({all_below(labels.size()), labels}),
                         -mean_loss(logits, labels));
    if (!std::isfinite(mark.second) || mark <= run.best) return;
    run.best = mark;
    run.kept_weights = weights_of(member);
  }

  void train_together(std::span<const int> indices, const GraphListener& listener,
                      std::vector<GraphOutcome>& outcomes) {
    const auto members = static_cast<int>(indices.size());
    std::vector<Run> runs;
    std::vector<MemberState> states;
    for (const int index : indices) {
      runs.emplace_back(trials_[index]);
      states.push_back(
          fresh_state(trials_[index].seed, settings_.learning_rate, settings_.weight_decay, settings_.dropout));
    }
    population_.upload(kState, states, members);
    population_.run({{initialise_}}, members);
    for (int member = 0; member < members; ++member) {
      const Weights& start = runs[member].trial.start;
      if (!start.empty()) population_.upload(parameters_.weights(), parameters_.flatten(start), 1, member);
    }

    for (int epoch = 0; epoch < settings_.epochs; ++epoch) {
      run_epoch(runs, epoch);
      const std::vector<Matrix> logits = classify(runs, observed_by);
      for (int member = 0; member < members; ++member) {
        keep_if_best(runs[member], member, logits[member]);
        if (listener.observe) listener.observe(indices[member], epoch, logits[member]);
      }
      if (listener.count) listener.count(members);
    }

    for (int member = 0; member < members; ++member) {
      if (runs[member].best) population_.upload(parameters_.weights(), runs[member].kept_weights, 1, member);
    }
    std::vector<Matrix> logits = classify(runs, &GraphTrial::predicted);
    for (int member = 0; member < members; ++member) {
      Weights weights = parameters_.unflatten(weights_of(member));
      weights.resize(kept_parameters_);
      outcomes[indices[member]] = {std::move(weights), std::move(logits[member])};
    }
  }

  Device& device_;
  const GraphProblem& problem_;
  const GraphSettings& settings_;
  std::span<const GraphTrial> trials_;
  int views_;  // of each graph in a step
  Population population_;
  Parameters parameters_;
  GraphNetwork network_;
  std::size_t kept_parameters_;  // the projection's follow
  PackedGraphs packed_;
  std::vector<int> first_inputs_;  // of each graph
  std::vector<std::uint64_t> input_hashes_;
  std::optional<OwnStore> own_store_;
  Batch batch_;
  Buffer<BatchSlot> slots_;
  int most_classified_ = 0;
  Output logits_;
  Program* initialise_ = nullptr;
  Program* step_ = nullptr;
  Program* classify_ = nullptr;
};

}  // namespace

std::vector<GraphOutcome> train_graphs(Device& device, const GraphProblem& problem, std::span<const GraphTrial> trials,
                                       const GraphListener& listener) {
  return GraphTrainer(device, problem, trials).train(listener);
}

}  // namespace gda
