// A PyTorch extension's build goes through hipwright_torch.py, which gives ROCm's compiler nvcc's
// flags in its own form, and lets a CUDA build of PyTorch compile the ported sources.
#pragma once

#include "port/buildfiles/build_plan.h"
#include "port/plan/plan.h"
#include "port/python/script.h"

namespace hipwright::python {

/// Whether it compiles GPU code through torch.utils.cpp_extension.
bool buildsWithTorch(const Script& script);

void portTorchBuild(Script& script);

/// Adds what such a build needs to the support folder, and guards the port against the renaming
/// that PyTorch does as it builds. The scripts may hold kernels too.
void supportTorchBuilds(const Project& project, const Plan& plan, BuildPlan& build);

/// Keeps PyTorch from renaming what is in the support folder.
void hideFromTorch(BuildPlan& build);

} // namespace hipwright::python
