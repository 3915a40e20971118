#pragma once

#include <stdexcept>

namespace gda {

// A fault in what the user gave us: a file, an option or a request that cannot be met. Programs exit with 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Guards an internal invariant, in release builds too.
inline void ensure(bool holds, const char* invariant) {
  if (!holds) throw std::logic_error(invariant);
}

}  // namespace gda
