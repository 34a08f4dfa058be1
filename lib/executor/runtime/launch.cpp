#include "executor/runtime/launch.h"

#include "executor/runtime/address_space.h"
#include "executor/runtime/checks/repeats.h"
#include "executor/runtime/checks/report.h"
#include "executor/runtime/device.h"
#include "executor/runtime/hooks.h"
#include "executor/runtime/memory.h"
#include "executor/runtime/streams.h"
#include "executor/runtime/threads/printing.h"
#include "executor/runtime/threads/worker.h"
#include "executor/runtime/work/child_launches.h"

#include <algorithm>
#include <cstring>
#include <unordered_map>

namespace hipwright::runtime {
namespace {

constexpr uint64_t workspaceBytes = 256;
constexpr uint64_t maxParameterBytes = parameterArea.end - parameterArea.begin - workspaceBytes;

struct Registry {
  /// By unit and name. An object that is in two libraries is loaded twice, and the host half that
  /// asks is that of the later image.
  std::unordered_map<std::string, const Kernel*> namedKernels;
  std::unordered_map<std::string, const Variable*> namedVariables;
  const Image* latestImage = nullptr;
  std::unordered_map<const void*, const Kernel*> kernels;
  std::unordered_map<const void*, const Variable*> variables;
  std::unordered_map<const Kernel*, uint64_t> dynamicSharedLimits;
};

/// Set up by the first launch.
struct Launcher {
  Launcher() {
    if (!workspace)
      stopWithFault(FaultKind::unsupported, "a process whose low addresses are taken");
    installFaultHandler();
    std::atexit(flushDeviceOutput);
  }

  char* workspace = mapAt(parameterArea.begin, parameterArea.end - parameterArea.begin);
};

thread_local LaunchShape pushedShapes[16];
thread_local size_t pushedShapeCount = 0;

std::string keyOf(const char* unit, const char* name) {
  return std::string(unit) + ' ' + name;
}

template <typename Map>
Map::mapped_type valueOrNull(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : found->second;
}

bool fitsWithin(const Extent& extent, const uint32_t (&limits)[3]) {
  return extent.count() != 0 && extent.x <= limits[0] && extent.y <= limits[1] &&
         extent.z <= limits[2];
}

Status checkShape(const Kernel& kernel, const LaunchShape& shape) {
  const auto& [grid, block, dynamicSharedBytes, stream, cooperative] = shape;
  const DeviceModel& model = deviceModel();
  // AMD counts a grid in threads, 32 bits to an axis, and not in blocks.
  const bool gridFits =
      isAmd()
          ? grid.count() != 0 && std::max({uint64_t{grid.x} * block.x, uint64_t{grid.y} * block.y,
                                           uint64_t{grid.z} * block.z}) <= UINT32_MAX
          : fitsWithin(grid, model.maxGrid);
  if (!gridFits || !fitsWithin(block, model.maxBlock) || block.count() > maxBlockThreads)
    return launchesAnswerAsDriver() ? Status::invalidValue : Status::invalidConfiguration;
  if (block.count() > kernel.maxThreads)
    return isAmd() ? Status::launchFailure : Status::invalidValue;
  if (dynamicSharedBytes > dynamicSharedLimit(kernel))
    return Status::invalidValue;
  // A real GPU is larger than this one, so a grid of a fixed size gets the benefit of the doubt.
  if (cooperative && (grid.count() > 1024 || grid.count() * block.count() > 128 * 1024))
    return Status::cooperativeLaunchTooLarge;
  return Status::success;
}

ParameterWords wordsOf(const Kernel& kernel, std::span<const char> parameters) {
  ParameterWords words;
  for (uint64_t index = 0; index < kernel.parameterCount; ++index) {
    const auto [start, size] = kernel.parameters[index];
    for (uint64_t offset = start; offset + sizeof(uint64_t) <= start + size; offset += 8)
      std::memcpy(&words.emplace_back(index, 0).second, &parameters[offset], sizeof(uint64_t));
  }
  return words;
}

void execute(const Kernel& kernel, const Submission& submission, const LaunchShape& shape,
             std::span<const char> parameters) {
  const Launcher& launcher = immortal<Launcher>();
  const RunningLaunch launch(submission, shape, wordsOf(kernel, parameters));
  RepeatFinder repeats(kernel, shape, parameters);
  if (const uint64_t earlier = repeats.replay())
    return launch.finishAsRepeatOf(earlier);

  char* buffer = launcher.workspace + workspaceBytes;
  std::memset(launcher.workspace, 0, workspaceBytes);
  std::ranges::copy(parameters, buffer);
  const Hashing forReport = launch.takesSnapshot() ? Hashing::writtenPieces : Hashing::nothing;
  beginTouches(repeats.remembers() ? Hashing::allPieces : forReport);
  Grid grid(kernel, shape, buffer, launch.number());
  grid.run();
  if (grid.status() == Status::success) {
    const std::vector<Piece> pieces = touchedPieces();
    launch.finish(pieces);
    if (repeats.remembers())
      repeats.remember(launch.number(), pieces);
  }
  endTouches();
  if (grid.status() != Status::success)
    noteKernelFailure(grid.status());
}

void executeWithChildren(const Kernel& kernel, const Submission& submission,
                         const LaunchShape& shape, std::span<const char> parameters) {
  execute(kernel, submission, shape, parameters);
  for (const auto& [child, childShape, arguments, copy] : takeChildLaunches())
    if (copy)
      copy();
    else if (checkShape(*child, childShape) == Status::success)
      executeWithChildren(*child, Submission(child->name, child->fromLibrary), childShape,
                          arguments);
}

thread_local bool isWorkUnpaired = false;

} // namespace

void setWorkUnpaired(bool isUnpaired) {
  isWorkUnpaired = isUnpaired;
}

extern "C" void hipwright_add_image(const Image* image) {
  const auto lock = lockRuntime();
  Registry& registry = immortal<Registry>();
  registry.latestImage = image;
  for (const Kernel& kernel : std::span(image->kernels, image->kernelCount)) {
    registry.namedKernels[keyOf(kernel.unit, kernel.name)] = &kernel;
    if (!isWorkUnpaired)
      reportKernel(kernel);
  }
  for (const Variable& variable : std::span(image->variables, image->variableCount)) {
    registry.namedVariables[keyOf(variable.unit, variable.name)] = &variable;
    addVariable(variable);
  }
}

const Image* latestImage() {
  return immortal<Registry>().latestImage;
}

void registerKernel(const void* standIn, const char* unit, const char* name) {
  const auto lock = lockRuntime();
  if (const Kernel* kernel = valueOrNull(immortal<Registry>().namedKernels, keyOf(unit, name)))
    immortal<Registry>().kernels.emplace(standIn, kernel);
}

const Variable* registerVariable(const void* standIn, const char* unit, const char* name) {
  const auto lock = lockRuntime();
  const Variable* variable = valueOrNull(immortal<Registry>().namedVariables, keyOf(unit, name));
  if (variable)
    immortal<Registry>().variables.emplace(standIn, variable);
  return variable;
}

const Kernel* kernelFor(const void* standIn) {
  const auto lock = lockRuntime();
  return valueOrNull(immortal<Registry>().kernels, standIn);
}

const Kernel* kernelOnDevice(const void* address, const Kernel& parent) {
  const Registry& registry = immortal<Registry>();
  if (const Kernel* kernel = valueOrNull(registry.kernels, address))
    return kernel;
  const auto* text = static_cast<const char*>(address);
  if (std::strncmp(text, kernelNamePrefix, std::strlen(kernelNamePrefix)) != 0)
    return nullptr;
  const char* name = text + std::strlen(kernelNamePrefix);
  if (const Kernel* own = valueOrNull(registry.namedKernels, keyOf(parent.unit, name)))
    return own;
  for (const auto& [key, kernel] : registry.namedKernels)
    if (std::strcmp(kernel->name, name) == 0)
      return kernel;
  return nullptr;
}

const Variable* variableFor(const void* standIn) {
  const auto lock = lockRuntime();
  return valueOrNull(immortal<Registry>().variables, standIn);
}

void pushLaunchShape(const LaunchShape& shape) {
  if (pushedShapeCount == std::size(pushedShapes))
    hipwright_unsupported("launches nested this deeply in each other's arguments");
  pushedShapes[pushedShapeCount++] = shape;
}

Status popLaunchShape(LaunchShape& shape) {
  if (pushedShapeCount == 0)
    return Status::missingConfiguration;
  shape = pushedShapes[--pushedShapeCount];
  return Status::success;
}

Status launchKernel(const void* standIn, const LaunchShape& shape, void** arguments) {
  const auto lock = lockRuntime();
  const Kernel* kernel = kernelFor(standIn);
  if (!kernel)
    return launchesAnswerAsDriver() ? Status::invalidHandle : Status::invalidFunction;
  if (const Status status = checkShape(*kernel, shape); status != Status::success)
    return status;

  std::vector<char> parameters;
  for (uint64_t index = 0; index < kernel->parameterCount; ++index) {
    const auto [offset, size] = kernel->parameters[index];
    if (!arguments || offset + size > maxParameterBytes)
      return Status::invalidValue;
    parameters.resize(offset + size);
    std::copy_n(static_cast<const char*>(arguments[index]), size, parameters.data() + offset);
  }
  const Submission submission = isWorkUnpaired ? Submission(unpairedKernel, true)
                                               : Submission(kernel->name, kernel->fromLibrary);
  const Status status =
      submit(shape.stream, [kernel, submission, shape, parameters = std::move(parameters)] {
        executeWithChildren(*kernel, submission, shape, parameters);
      });
  if (status == Status::success)
    describeCapturedLaunch(standIn, shape, arguments);
  return status;
}

uint32_t residentBlocks(const Kernel& kernel, uint64_t threads, uint64_t dynamicSharedBytes) {
  if (threads == 0 || threads > kernel.maxThreads ||
      dynamicSharedBytes > dynamicSharedLimit(kernel))
    return 0;
  // Whole wavefronts of 64 are counted on every target, so that they all give the same answer.
  const uint64_t shared = std::max<uint64_t>(staticSharedBytes(kernel) + dynamicSharedBytes, 1);
  return std::min({uint64_t{blocksPerMultiprocessor},
                   threadsPerMultiprocessor / roundUp(threads, maxWarpSize),
                   deviceModel().sharedBytesPerMultiprocessor / shared});
}

uint64_t staticSharedBytes(const Kernel& kernel) {
  uint64_t bytes = 0;
  for (const SharedVariable& variable :
       std::span(kernel.sharedVariables, kernel.sharedVariableCount))
    bytes += variable.size;
  return bytes;
}

uint64_t dynamicSharedLimit(const Kernel& kernel) {
  const auto lock = lockRuntime();
  const auto& limits = immortal<Registry>().dynamicSharedLimits;
  if (const auto found = limits.find(&kernel); found != limits.end())
    return found->second;
  const uint64_t total = deviceModel().sharedBytesPerBlock;
  return total - std::min(total, staticSharedBytes(kernel));
}

Status setDynamicSharedLimit(const Kernel& kernel, uint64_t bytes) {
  const auto lock = lockRuntime();
  if (bytes > maxSharedBytes || bytes + staticSharedBytes(kernel) > deviceModel().sharedBytesOptIn)
    return Status::invalidValue;
  // On AMD all of it is there without asking.
  if (!isAmd())
    immortal<Registry>().dynamicSharedLimits[&kernel] = bytes;
  return Status::success;
}

extern "C" void* hipwright_grid_workspace() {
  return Worker::current()->grid().shape.cooperative ? immortal<Launcher>().workspace : nullptr;
}

} // namespace hipwright::runtime
