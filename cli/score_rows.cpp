#include "cli/score_rows.hpp"

#include <fmt/core.h>

namespace gda::cli {
namespace {

std::string percent(const Score& score) {
  if (score.runs.empty()) return "-";
  if (score.runs.size() == 1) return fmt::format("{:.1f}", 100 * score.mean());
  return fmt::format("{:.1f} ± {:.1f}", 100 * score.mean(), 100 * score.deviation());
}

std::string columns(std::string_view name, std::string_view val, std::string_view test) {
  return fmt::format("{:<11}{:>14}{:>14}\n", name, val, test);
}

}  // namespace

std::string score_header(const std::string& data, const RunSummary& run, int runs, std::string_view unit) {
  return fmt::format(
             "{} on {}: {} in %, {}\n", kBackboneNames[static_cast<int>(run.training.backbone)], data,
             kMetricNames[static_cast<int>(run.metric)],
             runs == 1 ? fmt::format("one {}", unit) : fmt::format("mean ± standard deviation of {} {}s", runs, unit)) +
         columns("", "validation", "test");
}

std::string score_row(std::string_view name, const Evaluation& evaluation) {
  return columns(name, percent(evaluation.val), percent(evaluation.test));
}

std::string verdict(bool augments, const std::optional<Interval>& gain, std::string_view items) {
  if (!augments) return "No augmentation clearly beat the tuned model on validation, so the model has none.\n";
  if (!gain) {
    return fmt::format(
        "Too few test {} to measure what augmentation gives. Validation chose it, so that column flatters it.\n",
        items);
  }
  const auto [mean, low, high] = *gain;
  return fmt::format("On the test {} augmentation gives {:+.1f} points over tuning (95%: {:+.1f} to {:+.1f}){}.\n",
                     items, 100 * mean, 100 * low, 100 * high,
                     low > 0    ? ""
                     : high < 0 ? ": it does harm there, though validation chose it"
                                : ", which may be chance");
}

std::string training_cost(const Evaluation& evaluation, const RunSummary& run) {
  return fmt::format("\n{:.2f} s, {:.3f} ms per epoch, on {}.\n", run.seconds, evaluation.ms_per_epoch, run.device);
}

std::string search_cost(bool interrupted, double trainings, const RunSummary& run) {
  return fmt::format("The search {} {:.1f} trainings. All took {:.1f} s on {}.\n",
                     interrupted ? "was interrupted after" : "cost", trainings, run.seconds, run.device);
}

}  // namespace gda::cli
