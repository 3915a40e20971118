#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace gda {

struct HttpLimits {
  std::chrono::seconds connect{20};
  std::chrono::seconds stall{30};
  std::size_t bytes = 256 << 20;  // the catalogue's largest file has 8 MB
};

// The whole body of a successful response, after redirects. Throws InputError.
std::string http_get(const std::string& url, const HttpLimits& limits = {});

}  // namespace gda
