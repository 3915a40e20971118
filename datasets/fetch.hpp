#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "datasets/catalogue.hpp"

namespace gda {

// Hears a line of text before each download, and one with the credits after the last. May be empty.
using FetchProgress = std::function<void(std::string_view)>;

// Downloads whichever of a data set's files the user's cache lacks or holds damaged, and returns the set's folder.
// Throws InputError.
std::filesystem::path fetch_dataset(const std::string& name, const FetchProgress& progress);
std::filesystem::path fetch_dataset(const CatalogueEntry& entry, const std::filesystem::path& cache,
                                    const FetchProgress& progress);

}  // namespace gda
