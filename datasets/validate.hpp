// The checks that every Dataset passes, whatever its format. `origin` is the file to blame.
#pragma once

#include <functional>
#include <string_view>

#include "core/dataset.hpp"

namespace gda {

void validate(const Dataset& dataset, std::string_view origin);
// The part of validate() for a split that has a file of its own.
void validate_split(const Dataset& dataset, std::string_view origin);
// Of nodes or graphs, as `noun` says.
void validate_split(const Split& split, std::span<const int> labels, std::string_view noun,
                    const std::function<std::string(int)>& id_of, std::string_view origin);

}  // namespace gda
