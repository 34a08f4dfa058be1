// What verify's stand-ins for Python ask of the runtime, in one form for both vendors.
#include "executor/runtime/api/vendor.h"
#include "executor/runtime/checks/output_file.h"
#include "executor/runtime/library_call.h"
#include "executor/runtime/text.h"

#include <cstring>

namespace hipwright::runtime {

extern "C" const void* hipwright_python_properties() {
  static const ApiProperties properties = deviceProperties();
  return &properties;
}

/// By the names that both vendors' structures have.
extern "C" const char* hipwright_python_properties_as_json() {
  static const std::string text = [] {
    const ApiProperties device = deviceProperties();
    std::string members = R"({"name":)" + jsonString(device.name);
#define NUMBER(name) (members += ",\"" #name "\":" + std::to_string(device.name))
#define THREE(name)                                                                                \
  members += formatted(",\"" #name "\":[%d,%d,%d]", device.name[0], device.name[1], device.name[2])
    NUMBER(totalGlobalMem);
    NUMBER(sharedMemPerBlock);
    NUMBER(regsPerBlock);
    NUMBER(warpSize);
    NUMBER(maxThreadsPerBlock);
    NUMBER(maxThreadsPerMultiProcessor);
    NUMBER(totalConstMem);
    NUMBER(major);
    NUMBER(minor);
    NUMBER(multiProcessorCount);
    NUMBER(memoryBusWidth);
    NUMBER(l2CacheSize);
    NUMBER(concurrentKernels);
    NUMBER(canMapHostMemory);
    NUMBER(integrated);
    NUMBER(pciBusID);
#ifdef __HIP_PLATFORM_AMD__
    NUMBER(clockRate);
    NUMBER(memoryClockRate);
#endif
    THREE(maxThreadsDim);
    THREE(maxGridSize);
    return members + "}";
  }();
  return text.c_str();
}

extern "C" void hipwright_python_set_unpaired(bool isUnpaired) {
  setWorkUnpaired(isUnpaired);
}

/// Has an array of the host's compared with the other side's, as if a library had written it.
extern "C" void hipwright_python_compare(const void* array, uint64_t size, Stored what) {
  void* copy = nullptr;
  if (size == 0 || GPU(Malloc)(&copy, size) != GPU(Success))
    return;
  (void)answerWith([&] {
    return submitLibraryCall("GPUArray.get", nullptr, [=] {
      libraryWrites(copy, size, what);
      std::memcpy(copy, array, size);
    });
  });
  static_cast<void>(GPU(Free)(copy));
}

} // namespace hipwright::runtime
