// What the reports on one graph and on a collection share.
#pragma once

#include <nlohmann/json.hpp>

#include "api/commands.hpp"

namespace gda {

using Json = nlohmann::ordered_json;

std::string line(const Json& object);
Json scores_json(const Evaluation& evaluation);
Json interval_json(const std::optional<Interval>& interval);
Json run_json(const char* command, const std::string& data, const RunSummary& run);

}  // namespace gda
