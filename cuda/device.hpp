// The entry point of the CUDA module, which programs load on demand: cuBLAS costs time and memory at every start.
#pragma once

#include "core/device.hpp"

// The first visible GPU, which the caller then owns. Throws InputError, with the cause, if there is none.
extern "C" gda::Device* gda_open_cuda();
