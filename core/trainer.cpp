#include "core/trainer.hpp"

#include <algorithm>
#include <numeric>

#include "core/padding.hpp"

namespace gda {

TrainingSettings shape_of(TrainingSettings settings) {
  constexpr float kAny = 0.5F;
  settings.learning_rate = settings.weight_decay = 0;
  if (settings.dropout > 0) settings.dropout = kAny;
  return settings;
}

namespace {

bool fell(const Trial& trial, std::optional<double> early_score) { return early_score && early_score < trial.hurdle; }

}  // namespace

std::vector<Trial> trials_of(const Rules& rules, std::span<const std::uint64_t> seeds) {
  std::vector<Trial> trials;
  for (const std::uint64_t seed : seeds) trials.push_back({seed, rules});
  return trials;
}

ClassifierPopulation::ClassifierPopulation(Device& device, const Task& task, const GraphView& view,
                                           const TrainingSettings& settings)
    : settings_(settings),
      groups_(view.groups),
      population_(device),
      network_(make_network(settings, task, view, parameters_)),
      rules_(population_.reserve<GroupRule>(view.groups)) {
  ensure(!task.train.nodes.empty() && !task.val.nodes.empty(), "a task has training and validation nodes");
}

MemberState ClassifierPopulation::first_state(const Trial& trial) const {
  const TrainingSettings own = trial.settings.value_or(settings_);
  ensure(shape_of(own) == shape_of(settings_), "a trial's settings differ from its trainer's in their rates alone");
  MemberState state = fresh_state(trial.seed, own.learning_rate, own.weight_decay, own.dropout);
  state.knobs = trial.knobs;
  return state;
}

void ClassifierPopulation::for_each_batch(std::span<const Trial> trials,
                                          const std::function<void(std::span<const Trial>)>& run,
                                          const std::function<bool()>& stop) {
  const int count = static_cast<int>(trials.size());
  for (int first = 0; first < count; first += population_.capacity()) {
    const int members = std::min(population_.capacity(), count - first);
    std::vector<MemberState> states;
    Rules rules;
    for (const Trial& trial : trials.subspan(first, members)) {
      ensure(static_cast<int>(trial.rules.size()) == groups_, "a trial has a rule for each group");
      states.push_back(first_state(trial));
      rules.insert(rules.end(), trial.rules.begin(), trial.rules.end());
    }
    population_.upload(kState, states, members);
    population_.upload(rules_, rules, members);
    run(trials.subspan(first, members));
    if (stop && stop()) return;
  }
}

Trainer::Trainer(Device& device, const Task& task, const GraphView& view, const TrainingSettings& settings, int trials,
                 Regime&& regime)
    : ClassifierPopulation(device, task, view, settings), nodes_(view.matrix.rows), classes_(task.classes) {
  ensure(settings.epochs > 0, "a training has an epoch");
  regime.add_parameters(parameters_);
  parameters_.place_in(population_);
  best_weights_ = population_.reserve<float>(parameters_.floats());
  const Course course = regime.plan(workshop(task));
  score_ = course.score;
  losses_ = course.epoch.losses;
  patience_ = course.patience;
  for (const auto& [epoch, epochs, loss_weight] : course.warm_ups) {
    warm_ups_.push_back({population_.compile(Kernels{parameters_.reset_adam()} + epoch.setup),
                         population_.compile(epoch.forward + epoch.backward), epochs, loss_weight});
  }

  Tape inference(population_, parameters_);
  const Value logits = network_.record(inference, {rules_}, node_features(inference, task.features)).logits;
  predictions_ = predict(inference, logits, task.scoring);
  logits_ = keep(inference, logits);
  const Schedule labelling = inference.compile();

  // The last epoch's weights are validated by one more forward pass, which is all that a kept last epoch needs.
  const PerChunk all_weights = flat(parameters_.floats());
  const Kernels track{TrackBest{{}, score_.chunk, patience_, settings.keeps_last_epoch()},
                      Copy{all_weights, parameters_.weights(), best_weights_, true}};
  initialise_ = population_.compile(parameters_.initialise());
  begin_ =
      population_.compile((warm_ups_.empty() ? Kernels{} : Kernels{parameters_.reset_adam()}) + course.epoch.setup);
  epoch_ = population_.compile(course.epoch.forward + (settings.keeps_last_epoch() ? Kernels{} : track) +
                               course.epoch.backward);
  end_ = population_.compile(course.epoch.forward + track +
                             Kernels{Copy{all_weights, best_weights_, parameters_.weights()}} + labelling.setup +
                             labelling.forward);
  population_.allocate(trials);
}

// All members run the batch's longest phase, and each stops learning at its own end.
void Trainer::warm_up(std::span<const Trial> batch) {
  const auto members = static_cast<int>(batch.size());
  std::vector<MemberState> states(members);
  for (std::uint32_t phase = 0; phase < warm_ups_.size(); ++phase) {
    for (int member = 0; member < members; ++member) {
      states[member] = first_state(batch[member]);
      states[member].seed.high += phase + 1;
      if (const auto weight = warm_ups_[phase].loss_weight) states[member].knobs.*weight = 1;
      states[member].last_step = batch[member].knobs.*warm_ups_[phase].epochs;
    }
    population_.upload(kState, states, members);
    const int epochs = std::ranges::max(states, {}, &MemberState::last_step).last_step;
    population_.run({{warm_ups_[phase].begin}, {warm_ups_[phase].epoch, epochs}}, members);
  }
  std::ranges::transform(batch, states.begin(), [&](const Trial& trial) { return first_state(trial); });
  population_.upload(kState, states, members);
}

// A member that has fallen or is out of patience runs on while others have not, but no later epoch of it counts.
std::vector<std::optional<double>> Trainer::run_main_epochs(std::span<const Trial> batch, const EpochCounter& count) {
  const auto members = static_cast<int>(batch.size());
  int done = 0;
  const auto run_until = [&](int epoch) {
    run_epochs(population_, epoch_, epoch - std::exchange(done, epoch), members, count);
  };
  std::vector<std::optional<double>> early(members);
  const bool has_hurdles = std::ranges::any_of(batch, [](const Trial& trial) { return trial.hurdle.has_value(); });
  // The first epoch scores untrained weights.
  if (has_hurdles && hurdle_epoch() > 1 && !settings_.keeps_last_epoch()) {
    run_until(hurdle_epoch());
    const auto states = population_.download(kState, 1, members);
    for (int member = 0; member < members; ++member) {
      if (batch[member].hurdle) early[member] = states[member].best_score / score_.divisor;
    }
    if (std::ranges::equal(batch, early, fell)) return early;
  }
  for (int until = std::min(std::max(patience_, done + 1), settings_.epochs); done < until;) {
    run_until(until);
    if (done == settings_.epochs) break;
    const int latest_best =
        std::ranges::max(population_.download(kState, 1, members), {}, &MemberState::best_step).best_step;
    until = std::min(latest_best + patience_, settings_.epochs);
  }
  if (count && done < settings_.epochs) count((settings_.epochs - done) * members);
  return early;
}

void Trainer::train(std::span<const Trial> trials, const std::function<void(Outcome)>& receive,
                    const EpochCounter& count, const std::function<bool()>& stop) {
  const auto train_batch = [&](std::span<const Trial> batch) {
    const auto members = static_cast<int>(batch.size());
    population_.run({{initialise_}}, members);
    if (!warm_ups_.empty()) warm_up(batch);
    population_.run({{begin_}}, members);
    const auto early = run_main_epochs(batch, count);
    population_.run({{end_}}, members);

    const auto states = population_.download(kState, 1, members);
    const auto losses = read_losses(population_, losses_, members);
    const auto classes = population_.download(predictions_.classes, nodes_, members);
    const auto confidences = population_.download(predictions_.confidences, nodes_, members);
    const int ranked = predictions_.margins ? nodes_ : 0;
    const auto margins =
        ranked > 0 ? population_.download(predictions_.margins, nodes_, members) : std::vector<float>();
    for (int member = 0; member < members; ++member) {
      const auto first = place(member, nodes_);
      const auto last = first + nodes_;
      const bool has_fallen = fell(batch[member], early[member]);
      const double early_val = early[member].value_or(0);
      receive(
          {has_fallen ? early_val : states[member].best_score / score_.divisor,
           states[member].best_step - 1,
           losses[member],
           {classes.begin() + first, classes.begin() + last},
           {confidences.begin() + first, confidences.begin() + last},
           {margins.begin() + place(member, ranked), margins.begin() + place(member + 1, ranked)},
           [&] { return parameters_.unflatten(population_.download(best_weights_, parameters_.floats(), 1, member)); },
           [&] {
             return unpadded(population_.download(logits_, place(nodes_, padded(classes_)), 1, member), nodes_,
                             classes_);
           },
           has_fallen ? hurdle_epoch() : settings_.epochs,
           early_val});
    }
  };
  for_each_batch(trials, train_batch, stop);
}

FineTuner::FineTuner(Device& device, const Task& task, const GraphView& view, const TrainingSettings& settings,
                     const Weights& start, const Csr& pooling, int trials)
    : ClassifierPopulation(device, task, view, settings), pools_(pooling.rows) {
  parameters_.place_in(population_);
  Tape training(population_, parameters_);
  workshop(task).learn(training, node_features(training, task.features));
  const Schedule step = training.compile();
  losses_ = step.losses;

  Tape probing(population_, parameters_);
  const Layers layers = network_.record(probing, {rules_}, node_features(probing, task.features));
  score_ = score(probing, layers.logits, task.val, task.scoring);
  pooled_columns_ = probing.spec(layers.hidden).columns;
  pooled_ = keep(probing, multiply(probing, pooling, layers.hidden));
  const Schedule probe = probing.compile();

  begin_ = population_.compile(parameters_.load({population_.share(parameters_.flatten(start))}) + step.setup);
  epoch_ = population_.compile(step.forward + step.backward);
  end_ = population_.compile(probe.setup + probe.forward);
  population_.allocate(trials);
}

std::vector<Probe> FineTuner::tune(std::span<const Trial> trials, int epochs) {
  std::vector<Probe> probes;
  for_each_batch(trials, [&](std::span<const Trial> batch) {
    const auto members = static_cast<int>(batch.size());
    population_.run({{begin_}, {epoch_, epochs}, {end_}}, members);

    const int width = padded(pooled_columns_);
    const auto scores = population_.download(score_.chunk, kChunk, members);
    const auto losses = read_losses(population_, losses_, members);
    const auto pooled = population_.download(pooled_, place(pools_, width), members);
    for (int member = 0; member < members; ++member) {
      const auto terms = scores.begin() + place(member, kChunk);
      probes.push_back({std::accumulate(terms, terms + kChunk, 0.0) / score_.divisor, losses[member],
                        unpadded(std::span(pooled).subspan(place(member * pools_, width)), pools_, pooled_columns_)});
    }
  });
  return probes;
}

}  // namespace gda
