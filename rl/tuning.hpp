// Chooses the settings of a baseline that its user left open, by validation score.
#pragma once

#include <map>
#include <string>

#include "augment/baselines/baseline.hpp"

namespace gda {

struct TuningTrial {
  std::vector<double> values;
  double val = 0;
};

struct Tuned {
  std::vector<double> values;  // for each dial
  std::vector<TuningTrial> trials;
};

class Tuner {
 public:
  // Throws InputError if `given` names no dial of the method, or a value that it cannot take.
  Tuner(const Method& method, const std::map<std::string, double>& given, std::optional<int> trials);

  // For each dial.
  const std::vector<std::vector<double>>& choices() const { return choices_; }
  int trainings() const { return trials_ * seeds_; }
  // Tries every setting if the trials suffice for that, and otherwise those that TPE proposes.
  Tuned run(Baseline& baseline, std::uint64_t seed) const;

 private:
  std::vector<std::vector<double>> choices_;
  int seeds_;
  int trials_;
  bool tries_all_;
};

}  // namespace gda
