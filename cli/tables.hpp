// What each command prints for people.
#pragma once

#include <filesystem>
#include <string>

#include "api/commands.hpp"

namespace gda::cli {

std::string table(const Dataset& dataset);
std::string table(const Dataset& dataset, const TrainReport& report);
std::string table(const Dataset& dataset, const SearchReport& report);
std::string table(const Dataset& dataset, const BestReport& report);
std::string table(const Dataset& dataset, const AttackReport& report);
std::string table(const Diagnosis& diagnosis);
inline std::string table(const std::filesystem::path& fetched_folder) { return fetched_folder.string() + "\n"; }

}  // namespace gda::cli
