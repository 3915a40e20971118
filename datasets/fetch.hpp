#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "datasets/catalogue.hpp"

namespace gda {

// Downloads whichever of a data set's files the user's cache lacks or holds damaged, and returns the set's folder.
// `note`, which may be empty, hears of each download before it starts. Throws InputError.
std::filesystem::path fetch_dataset(const std::string& name, const std::function<void(std::string_view)>& note);
std::filesystem::path fetch_dataset(const CatalogueEntry& entry, const std::filesystem::path& cache,
                                    const std::function<void(std::string_view)>& note);

}  // namespace gda
