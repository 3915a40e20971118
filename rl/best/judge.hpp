// Marks policies on the validation nodes, within a budget, and keeps the journal.
#pragma once

#include "augment/policy_trainer.hpp"
#include "core/progress.hpp"
#include "core/stopwatch.hpp"
#include "rl/best/credits.hpp"

namespace gda {

// Means over the seeds.
struct Mark {
  double val = 0;
  std::vector<double> credits;  // for each validation node
  double signal = 0;            // their mean, which decides
  double early_val = 0;         // at the hurdle
};

std::vector<double> differences(const Mark& of, const Mark& over);
inline Gain gain_of(const Mark& of, const Mark& over) { return gain_of(differences(of, over)); }
// The first with the highest signal.
int best_of(std::span<const Mark> marks);

struct JournalEntry {
  enum class End { kFinished, kStoppedEarly, kDiverged };
  std::string stage;
  Policy policy;  // without its communities' nodes
  std::uint64_t seed = 0;
  End end = End::kFinished;
  double val = 0;
  double signal = 0;
};

struct Limits {
  double epochs = 0;
  std::optional<double> seconds;
  std::int64_t later_epochs = 0;  // which those seconds must leave time for, or half of them if that is less
};

class Judge {
 public:
  Judge(PolicyTrainer& trainer, const Task& task, const Limits& limits, Progress& progress)
      : trainer_(trainer), task_(task), limits_(limits), progress_(progress) {}

  void begin_stage(std::string name);
  // From now on it works until this share of the limits is spent.
  void allow(double share) { share_ = share; }
  // The share of the limits that is spent.
  double spent() const;
  // Whether it can give all of these a mark.
  bool affords(std::span<const Policy> policies, std::span<const std::uint64_t> seeds) const;

  // The marks of as many of the first policies as it can afford. A training that it has seen costs nothing. One that
  // diverges gets no credit, and one that lags far behind the `rival` is stopped early and gets little.
  std::vector<Mark> mark(std::span<const Policy> policies, std::span<const std::uint64_t> seeds,
                         const Mark* rival = nullptr);

  // Over all its trainings that ran to their end, if there are any. It trains nothing.
  std::optional<Mark> recall(const Policy& policy) const;

  std::vector<JournalEntry> journal() const;
  double seconds_per_epoch() const;

 private:
  struct Record {
    JournalEntry entry;
    std::vector<double> credits;
    double early_val = 0;
  };

  const Record* find(const Policy& policy, std::uint64_t seed, bool may_stop_early) const;
  Mark mean_of(const std::vector<const Record*>& records) const;
  Record record_of(const Order& order, const Outcome& outcome) const;
  // What the first policies still need, for as many as it can afford.
  std::vector<Order> orders_for(std::span<const Policy> policies, std::span<const std::uint64_t> seeds,
                                bool may_stop_early, bool& all) const;
  double time_spent() const;
  bool must_stop() const { return progress_.is_interrupted() || time_spent() >= share_; }

  PolicyTrainer& trainer_;
  const Task& task_;
  Limits limits_;
  Progress& progress_;
  Stopwatch watch_;
  std::string stage_;
  double share_ = 1;
  double later_seconds_ = 0;
  std::vector<Record> records_;
};

}  // namespace gda
