// policy.json: see docs/runs.md. It names nodes by their ids, so it does not depend on the order of a file's rows.
#pragma once

#include <filesystem>
#include <string>

#include "augment/policy.hpp"
#include "core/dataset.hpp"

namespace gda {

std::string settings_json(const NamedValues& settings);
std::string policy_json(const Policy& policy, const Dataset& dataset);
// `path` is the file, or a run folder.
Policy read_policy(std::filesystem::path path, const Dataset& dataset);

}  // namespace gda
