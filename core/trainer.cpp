#include "core/trainer.hpp"

#include <algorithm>
#include <numeric>

#include "core/padding.hpp"

namespace gda {

std::vector<Trial> trials_of(const Rules& rules, std::span<const std::uint64_t> seeds) {
  std::vector<Trial> trials;
  for (const std::uint64_t seed : seeds) trials.push_back({seed, rules});
  return trials;
}

ClassifierPopulation::ClassifierPopulation(Device& device, const Task& task, const GraphView& view,
                                           const TrainingSettings& settings)
    : settings_(settings),
      val_nodes_(static_cast<int>(task.val.nodes.size())),
      groups_(view.groups),
      population_(device),
      model_(parameters_, column_count(task.features), settings.hidden, task.classes),
      rules_(population_.reserve<GroupRule>(view.groups)) {
  ensure(!task.train.nodes.empty() && !task.val.nodes.empty(), "a task has training and validation nodes");
  parameters_.place_in(population_);
}

void ClassifierPopulation::for_each_batch(std::span<const Trial> trials, const std::function<void(int)>& run) {
  const int count = static_cast<int>(trials.size());
  for (int first = 0; first < count; first += population_.capacity()) {
    const int members = std::min(population_.capacity(), count - first);
    std::vector<MemberState> states;
    Rules rules;
    for (const Trial& trial : trials.subspan(first, members)) {
      ensure(static_cast<int>(trial.rules.size()) == groups_, "a trial has a rule for each group");
      states.push_back(fresh_state(trial.seed, settings_.learning_rate, settings_.weight_decay, settings_.dropout));
      rules.insert(rules.end(), trial.rules.begin(), trial.rules.end());
    }
    population_.upload(kState, states, members);
    population_.upload(rules_, rules, members);
    run(members);
  }
}

// An epoch validates the weights that the last one left, then steps. In that order the two passes read the same
// weights and share their first layers, at the cost of one more forward pass at the end.
Trainer::Trainer(Device& device, const Task& task, const GraphView& view, const TrainingSettings& settings, int trials)
    : ClassifierPopulation(device, task, view, settings),
      nodes_(view.matrix.rows),
      best_weights_(population_.reserve<float>(parameters_.floats())) {
  ensure(settings.epochs > 0, "a training has an epoch");
  Tape training(population_, parameters_);
  const Output correct =
      count_correct(training, model_.record(training, task.features, {&view, rules_}).logits, task.val);
  cross_entropy(training, model_.record(training, task.features, {&view, rules_, true}).logits, task.train);
  const Schedule step = training.compile();
  losses_ = step.losses;

  Tape inference(population_, parameters_);
  predictions_ = predict(inference, model_.record(inference, task.features, {&view, rules_}).logits);
  const Schedule labelling = inference.compile();

  const PerChunk all_weights = flat(parameters_.floats());
  const Kernels validate =
      step.forward + Kernels{TrackBest{{}, correct}, Copy{all_weights, parameters_.weights(), best_weights_, true}};
  begin_ = population_.compile(parameters_.initialise() + step.setup);
  epoch_ = population_.compile(validate + step.backward);
  end_ = population_.compile(validate + Kernels{Copy{all_weights, best_weights_, parameters_.weights()}} +
                             labelling.setup + labelling.forward);
  population_.allocate(trials);
}

void Trainer::train(std::span<const Trial> trials, const std::function<void(Outcome)>& receive,
                    const EpochCounter& count) {
  for_each_batch(trials, [&](int members) {
    population_.run({{begin_}}, members);
    run_epochs(population_, epoch_, settings_.epochs, members, count);
    population_.run({{end_}}, members);

    const auto states = population_.download(kState, 1, members);
    const auto losses = read_losses(population_, losses_, members);
    const auto classes = population_.download(predictions_.classes, nodes_, members);
    const auto confidences = population_.download(predictions_.confidences, nodes_, members);
    for (int member = 0; member < members; ++member) {
      const auto first = place(member, nodes_);
      const auto last = first + nodes_;
      receive({static_cast<double>(states[member].best_score) / val_nodes_,
               states[member].best_step - 1,
               losses[member],
               {classes.begin() + first, classes.begin() + last},
               {confidences.begin() + first, confidences.begin() + last},
               [&] {
                 return parameters_.unflatten(population_.download(best_weights_, parameters_.floats(), 1, member));
               }});
    }
  });
}

FineTuner::FineTuner(Device& device, const Task& task, const GraphView& view, const TrainingSettings& settings,
                     const Weights& start, const Csr& pooling, int trials)
    : ClassifierPopulation(device, task, view, settings), pools_(pooling.rows) {
  Tape training(population_, parameters_);
  cross_entropy(training, model_.record(training, task.features, {&view, rules_, true}).logits, task.train);
  const Schedule step = training.compile();
  losses_ = step.losses;

  Tape probing(population_, parameters_);
  const Layers layers = model_.record(probing, task.features, {&view, rules_});
  correct_ = count_correct(probing, layers.logits, task.val);
  pooled_ = keep(probing, multiply(probing, pooling, layers.hidden));
  const Schedule probe = probing.compile();

  begin_ = population_.compile(parameters_.load({population_.share(parameters_.flatten(start))}) + step.setup);
  epoch_ = population_.compile(step.forward + step.backward);
  end_ = population_.compile(probe.setup + probe.forward);
  population_.allocate(trials);
}

std::vector<Probe> FineTuner::tune(std::span<const Trial> trials, int epochs) {
  std::vector<Probe> probes;
  for_each_batch(trials, [&](int members) {
    population_.run({{begin_}, {epoch_, epochs}, {end_}}, members);

    const int width = padded(settings_.hidden);
    const auto correct = population_.download(correct_, kChunk, members);
    const auto losses = read_losses(population_, losses_, members);
    const auto pooled = population_.download(pooled_, place(pools_, width), members);
    for (int member = 0; member < members; ++member) {
      const auto counts = correct.begin() + place(member, kChunk);
      probes.push_back({std::accumulate(counts, counts + kChunk, 0.0) / val_nodes_, losses[member],
                        unpadded(std::span(pooled).subspan(place(member * pools_, width)), pools_, settings_.hidden)});
    }
  });
  return probes;
}

}  // namespace gda
