#pragma once

#include <nlohmann/json.hpp>

namespace gda {

// Throws InputError, also for nesting so deep that copying the result would overflow the stack.
nlohmann::ordered_json parse_json(std::string_view text, std::string_view origin);

}  // namespace gda
