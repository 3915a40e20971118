#pragma once

#include "core/tape/tape.hpp"

namespace gda {

// The features that a value stands for, or null if it is any other value.
const Features* features_of(const Tape& tape, Value value);

}  // namespace gda
