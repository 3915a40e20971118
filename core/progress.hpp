#pragma once

#include <cstdint>
#include <string_view>

#include "core/population.hpp"

namespace gda {

// Hears how a job is going. Work is counted in epochs of one model. This one keeps quiet.
class Progress {
 public:
  virtual ~Progress() = default;
  // Something that the user should know: the device taken, or what reading the data changed.
  virtual void note(std::string_view /*text*/) {}
  virtual void stage(std::string_view /*name*/) {}
  // A job begins, with this much work.
  virtual void begin(std::int64_t /*epochs*/) {}
  // The work that is left has changed.
  virtual void expect(std::int64_t /*epochs*/) {}
  virtual void advance(int /*epochs*/) {}
  // A job that can end early with what it has found says so once. From then on it asks, from any thread.
  virtual void accept_interrupt() {}
  virtual bool is_interrupted() const { return false; }

  EpochCounter counter() {
    return [this](int epochs) { advance(epochs); };
  }
};

}  // namespace gda
