#pragma once

#include <string>

#include "core/progress.hpp"
#include "core/stopwatch.hpp"

namespace gda::cli {

// On stderr: a bar that redraws itself on a terminal, and elsewhere a line for each stage and every ten seconds.
class ProgressBar final : public Progress {
 public:
  ProgressBar();
  ~ProgressBar() override { erase(); }

  void note(std::string_view text) override;
  void stage(std::string_view name) override;
  void begin(std::int64_t epochs) override;
  void expect(std::int64_t epochs) override { left_ = epochs; }
  void advance(int epochs) override;
  void accept_interrupt() override;
  bool is_interrupted() const override;
  void erase();

 private:
  void draw();

  bool animates_;
  bool drawn_ = false;
  std::string stage_;
  std::int64_t done_ = 0;
  std::int64_t left_ = 0;
  std::int64_t done_in_stage_ = 0;
  double seconds_per_epoch_ = 0;
  Stopwatch in_stage_;
  Stopwatch since_drawn_;
};

}  // namespace gda::cli
