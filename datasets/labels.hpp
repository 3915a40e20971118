// Numbers classes by their sorted names, so that the numbering says nothing about which node has which label.
#pragma once

#include <span>
#include <string>

#include "core/dataset.hpp"

namespace gda {

// One name per node; an empty one is unknown. Numbers sort by value, ahead of other names.
void set_labels(Dataset& dataset, std::span<const std::string> names);
// One number per node; -1 is unknown.
void set_labels(Dataset& dataset, std::span<const int> numbers);

}  // namespace gda
