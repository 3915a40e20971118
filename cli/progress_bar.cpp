#include "cli/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>

namespace gda::cli {
namespace {

std::atomic<bool> interrupted = false;

void on_interrupt(int /*signal*/) {
  constexpr std::string_view kNotice = "\nFinishing with the best so far. Press Ctrl-C again to quit without it.\n";
  interrupted = true;
  [[maybe_unused]] const auto written = write(STDERR_FILENO, kNotice.data(), kNotice.size());
}

}  // namespace

ProgressBar::ProgressBar() : animates_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::accept_interrupt() {
  struct sigaction action = {};
  action.sa_handler = on_interrupt;
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
}

bool ProgressBar::is_interrupted() const { return interrupted; }

void ProgressBar::erase() {
  if (drawn_) fmt::print(stderr, "\r\033[K");
  drawn_ = false;
}

void ProgressBar::note(std::string_view text) {
  erase();
  fmt::print(stderr, "{}\n", text);
}

void ProgressBar::begin(std::int64_t epochs) {
  done_ = 0;
  left_ = epochs;
}

void ProgressBar::stage(std::string_view name) {
  stage_ = name;
  done_in_stage_ = 0;
  in_stage_ = {};
  draw();
}

void ProgressBar::advance(int epochs) {
  done_ += epochs;
  done_in_stage_ += epochs;
  left_ = std::max<std::int64_t>(0, left_ - epochs);
  // Stages differ in pace, and the longest comes late, so the current one is the best guide.
  seconds_per_epoch_ = in_stage_.seconds() / static_cast<double>(done_in_stage_);
  if (since_drawn_.seconds() > (animates_ ? 0.1 : 10)) draw();
}

void ProgressBar::draw() {
  constexpr int kWidth = 24;
  since_drawn_ = {};
  const double share = done_ == 0 ? 0 : static_cast<double>(done_) / static_cast<double>(done_ + left_);
  std::string line = fmt::format("{:<20} [{:<{}}] {:3.0f}%", stage_, std::string(static_cast<int>(share * kWidth), '='),
                                 kWidth, 100 * share);
  if (done_in_stage_ > 0) {
    const std::int64_t seconds = std::llround(seconds_per_epoch_ * static_cast<double>(left_));
    line += fmt::format("  {}:{:02} left", seconds / 60, seconds % 60);
  }
  erase();
  fmt::print(stderr, "{}{}", line, animates_ ? "" : "\n");
  drawn_ = animates_;
}

}  // namespace gda::cli
