#pragma once

#include <string>
#include <string_view>

namespace gda {

// The first file with the base name `name` in a tar archive, gzipped or not. `origin` names the archive in errors.
std::string tar_member(std::string_view origin, std::string_view bytes, std::string_view name);

}  // namespace gda
