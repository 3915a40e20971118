#pragma once

#include <cstdio>
#include <new>

#include "core/error.hpp"

namespace gda {

// What `run` returns, or after an error is printed, 2 for bad input and 1 for anything else.
int exit_status(const char* program, const auto& run) {
  const auto fail = [&](const char* cause, int status) {
    std::fprintf(stderr, "%s: %s\n", program, cause);
    return status;
  };
  try {
    return run();
  } catch (const InputError& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}

}  // namespace gda
