// A collection's model and policy, as a run folder holds them: see docs/collections.md.
#pragma once

#include "api/collections/commands.hpp"
#include "api/files.hpp"

namespace gda {

Files model_files(const GraphModel& model);
GraphModel read_model(const std::filesystem::path& run);

std::string policy_json(const GraphPolicy& policy);
// `path` is the file, or a run folder.
GraphPolicy read_graph_policy(std::filesystem::path path);

}  // namespace gda
