#pragma once

#include <filesystem>
#include <string>

namespace gda {

// The unpacked bytes of a gzip file, checked against its CRC. A file that is not compressed is read as it is.
std::string read_gzip(const std::filesystem::path& file);

}  // namespace gda
