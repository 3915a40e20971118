// The checks that every Dataset passes, whatever its format. `origin` is the file to blame.
#pragma once

#include <string_view>

#include "core/dataset.hpp"

namespace gda {

void validate(const Dataset& dataset, std::string_view origin);
// The part of validate() for a split that has a file of its own.
void validate_split(const Dataset& dataset, std::string_view origin);

}  // namespace gda
