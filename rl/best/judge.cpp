#include "rl/best/judge.hpp"

namespace gda {
namespace {

using End = JournalEntry::End;

// Policies that win in the end can be slow to start, so the hurdle is low: a third more errors, and some for chance.
double hurdle_for(const Mark& rival) {
  constexpr double kMoreErrors = 0.35;
  return rival.early_val - kMoreErrors * (1 - rival.early_val) -
         0.5 / std::sqrt(static_cast<double>(rival.credits.size()));
}

bool decide_alike(const Policy& one, const Policy& other) {
  return one.settings == other.settings && one.magnitudes == other.magnitudes && one.between == other.between;
}

}  // namespace

std::vector<double> differences(const Mark& of, const Mark& over) {
  std::vector<double> result(of.credits.size());
  std::ranges::transform(of.credits, over.credits, result.begin(), std::minus());
  return result;
}

int best_of(std::span<const Mark> marks) {
  return static_cast<int>(std::ranges::max_element(marks, {}, &Mark::signal) - marks.begin());
}

void Judge::begin_stage(std::string name) {
  stage_ = std::move(name);
  progress_.stage(stage_);
}

double Judge::seconds_per_epoch() const {
  return watch_.seconds() / static_cast<double>(std::max<std::int64_t>(trainer_.epochs_run(), 1));
}

double Judge::time_spent() const {
  if (!limits_.seconds) return 0;
  const double seconds = std::max(*limits_.seconds - later_seconds_, *limits_.seconds / 2);
  return seconds > 0 ? watch_.seconds() / seconds : HUGE_VAL;
}

double Judge::spent() const {
  return std::max(static_cast<double>(trainer_.epochs_run()) / limits_.epochs, time_spent());
}

const Judge::Record* Judge::find(const Policy& policy, std::uint64_t seed, bool may_stop_early) const {
  const auto found = std::ranges::find_if(records_, [&](const Record& record) {
    return record.entry.seed == seed && (may_stop_early || record.entry.end != End::kStoppedEarly) &&
           decide_alike(record.entry.policy, policy);
  });
  return found == records_.end() ? nullptr : &*found;
}

std::vector<Order> Judge::orders_for(std::span<const Policy> policies, std::span<const std::uint64_t> seeds,
                                     bool may_stop_early, bool& all) const {
  std::vector<Order> orders;
  double left = must_stop() ? 0 : share_ * limits_.epochs - static_cast<double>(trainer_.epochs_run());
  for (auto policy = policies.begin(); policy != policies.end(); ++policy) {
    if (std::find(policies.begin(), policy, *policy) != policy) continue;
    std::vector<Order> own;
    for (const std::uint64_t seed : seeds) {
      if (find(*policy, seed, may_stop_early) == nullptr) own.push_back({&*policy, seed});
    }
    if (own.empty()) continue;
    left -= static_cast<double>(own.size()) * plan_of(*policy, trainer_.basis()).training.epochs +
            trainer_.teaching_epochs(*policy);
    all = left >= 0;
    if (!all) break;
    orders.insert(orders.end(), own.begin(), own.end());
  }
  return orders;
}

bool Judge::affords(std::span<const Policy> policies, std::span<const std::uint64_t> seeds) const {
  bool all = true;
  orders_for(policies, seeds, false, all);
  return all;
}

Judge::Record Judge::record_of(const Order& order, const Outcome& outcome) const {
  Record record{{stage_, *order.policy, order.seed, End::kFinished, outcome.val},
                std::vector<double>(task_.val.nodes.size()),
                outcome.early_val};
  record.entry.policy.communities.of_node = std::vector<int>();
  if (outcome.epochs < plan_of(*order.policy, trainer_.basis()).training.epochs) {
    record.entry.end = End::kStoppedEarly;
    std::ranges::fill(record.credits, outcome.val / 2);
  } else {
    const Matrix logits = select_rows(outcome.logits(), task_.val.nodes);
    const bool is_finite = std::isfinite(outcome.last_loss) &&
                           std::ranges::all_of(logits.values, [](float logit) { return std::isfinite(logit); });
    if (is_finite)
      record.credits = credits_of(task_.scoring, task_.val.labels, logits);
    else
      record.entry.end = End::kDiverged;
  }
  record.entry.signal = gain_of(record.credits).mean;
  return record;
}

std::vector<Mark> Judge::mark(std::span<const Policy> policies, std::span<const std::uint64_t> seeds,
                              const Mark* rival) {
  bool all = true;
  std::vector<Order> orders = orders_for(policies, seeds, rival != nullptr, all);
  for (Order& order : orders) order.hurdle = rival != nullptr ? hurdle_for(*rival) : 0;
  std::vector<std::optional<Record>> made(orders.size());
  trainer_.train(
      orders,
      [&](int index, const Outcome& outcome) {
        made[index] = record_of(orders[index], outcome);
        progress_.advance(outcome.epochs);
      },
      [&] { return must_stop(); });
  for (std::optional<Record>& record : made) {
    if (record) records_.push_back(std::move(*record));
  }
  if (!records_.empty()) later_seconds_ = seconds_per_epoch() * static_cast<double>(limits_.later_epochs);

  std::vector<Mark> marks;
  for (const Policy& policy : policies) {
    std::vector<const Record*> own;
    for (const std::uint64_t seed : seeds) own.push_back(find(policy, seed, rival != nullptr));
    if (std::ranges::count(own, nullptr) > 0) break;
    marks.push_back(mean_of(own));
  }
  return marks;
}

Mark Judge::mean_of(const std::vector<const Record*>& records) const {
  const auto count = static_cast<double>(records.size());
  Mark mean{.credits = std::vector<double>(task_.val.nodes.size())};
  for (const Record* record : records) {
    mean.val += record->entry.val / count;
    mean.early_val += record->early_val / count;
    mean.signal += record->entry.signal / count;
    for (std::size_t node = 0; node < mean.credits.size(); ++node) mean.credits[node] += record->credits[node] / count;
  }
  return mean;
}

std::optional<Mark> Judge::recall(const Policy& policy) const {
  std::vector<const Record*> own;
  for (const Record& record : records_) {
    if (record.entry.end != End::kStoppedEarly && decide_alike(record.entry.policy, policy)) own.push_back(&record);
  }
  return own.empty() ? std::nullopt : std::optional(mean_of(own));
}

std::vector<JournalEntry> Judge::journal() const {
  std::vector<JournalEntry> entries;
  for (const Record& record : records_) entries.push_back(record.entry);
  return entries;
}

}  // namespace gda
