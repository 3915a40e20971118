#pragma once

#include <filesystem>

namespace gda {

// Refuses a MAT file that matio would misread. matio takes every size on trust, stops inflating before the checksum,
// and reports success with zeros when a file ends early. So this walks the tags first, and inflates each variable
// whole.
void check_mat_file(const std::filesystem::path& file);

}  // namespace gda
