#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "datasets/catalogue.hpp"
#include "datasets/fetch.hpp"

namespace gda {

// The file or folder that DATA stands for: a path, or else a name in $GDA_DATA, in the user's cache, or in `published`,
// which is then downloaded. Throws InputError.
std::filesystem::path locate(const std::string& data, std::span<const CatalogueEntry> published,
                             const FetchProgress& progress);

}  // namespace gda
