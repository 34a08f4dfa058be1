// The "cuda" device of a PyTorch for the CPU. Tensors lie in the executor's managed memory, so an
// extension's kernels run there, and PyTorch's own operators run on the host. VENDOR is cuda or
// hip.
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/EmptyTensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/detail/CUDAHooksInterface.h>
#include <ATen/native/CPUFallback.h>
#include <ATen/ops/from_blob.h>
#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <torch/library.h>

#define GPU(name) C10_CONCATENATE(VENDOR, name)

extern "C" {
int GPU(MallocManaged)(void** pointer, size_t size, unsigned flags);
int GPU(Free)(void* pointer);
int GPU(DeviceSynchronize)();
const char* GPU(GetErrorString)(int error);
void* hipwright_python_properties();
}

namespace {

using at::Tensor;

c10::Device theDevice() {
  return {c10::kCUDA, 0};
}

c10::Stream theStream() {
  return c10::Stream(c10::Stream::DEFAULT, theDevice());
}

void check(int error) {
  TORCH_CHECK(error == 0, "CUDA error: ", GPU(GetErrorString)(error));
}

void waitForKernels() {
  check(GPU(DeviceSynchronize)());
}

struct ManagedAllocator : c10::Allocator {
  c10::DataPtr allocate(size_t size) override {
    constexpr unsigned attachGlobal = 1;
    void* pointer = nullptr;
    if (size != 0)
      check(GPU(MallocManaged)(&pointer, size, attachGlobal));
    return {pointer, pointer, raw_deleter(), theDevice()};
  }

  c10::DeleterFnPtr raw_deleter() const override {
    return [](void* pointer) { GPU(Free)(pointer); };
  }

  void copy_data(void* to, const void* from, size_t size) const override {
    waitForKernels();
    default_copy_data(to, from, size);
  }
};

ManagedAllocator allocator;

/// One device with one stream, whose events have always passed.
struct Guard : c10::impl::NoOpDeviceGuardImpl<c10::kCUDA> {
  c10::Device exchangeDevice(c10::Device /*unused*/) const override { return theDevice(); }
  c10::Device getDevice() const override { return theDevice(); }
  c10::Stream getStream(c10::Device /*unused*/) const noexcept override { return theStream(); }
  c10::Stream getDefaultStream(c10::Device /*unused*/) const override { return theStream(); }
  c10::Stream exchangeStream(c10::Stream /*unused*/) const noexcept override { return theStream(); }
  void record(void** /*event*/, const c10::Stream& /*stream*/, c10::DeviceIndex /*device*/,
              c10::EventFlag /*flag*/) const override {}
  void block(void* /*event*/, const c10::Stream& /*stream*/) const override {}
  bool queryEvent(void* /*event*/) const override { return true; }
  void synchronizeStream(const c10::Stream& /*stream*/) const override { waitForKernels(); }
  void synchronizeDevice(c10::DeviceIndex /*device*/) const override { waitForKernels(); }
};

Tensor empty(c10::IntArrayRef size, std::optional<c10::ScalarType> type,
             std::optional<c10::Layout> /*layout*/, std::optional<c10::Device> /*device*/,
             std::optional<bool> /*isPinned*/, std::optional<c10::MemoryFormat> format) {
  return at::detail::empty_generic(size, &allocator, c10::DispatchKeySet(c10::DispatchKey::CUDA),
                                   c10::dtype_or_default(type), format);
}

Tensor emptyStrided(c10::IntArrayRef size, c10::IntArrayRef strides,
                    std::optional<c10::ScalarType> type, std::optional<c10::Layout> /*layout*/,
                    std::optional<c10::Device> /*device*/, std::optional<bool> /*isPinned*/) {
  return at::detail::empty_strided_generic(size, strides, &allocator,
                                           c10::DispatchKeySet(c10::DispatchKey::CUDA),
                                           c10::dtype_or_default(type));
}

Tensor onHost(const Tensor& tensor) {
  if (!tensor.is_cuda())
    return tensor;
  Tensor alias = at::from_blob(tensor.data_ptr(), tensor.sizes(), tensor.strides(),
                               tensor.options().device(c10::kCPU));
  alias._set_conj(tensor.is_conj());
  alias._set_neg(tensor.is_neg());
  return alias;
}

Tensor& copy(Tensor& to, const Tensor& from, bool /*isAsynchronous*/) {
  waitForKernels();
  if (to.numel() != 0)
    onHost(to).copy_(onHost(from));
  return to;
}

Tensor copyAndResize(const Tensor& from, const Tensor& to) {
  return to.resize_(from.sizes()).copy_(from);
}

/// For the operators that only make views or touch sizes, whose code is the same for any device.
void runCpuKernel(const c10::OperatorHandle& operation, torch::jit::Stack* stack) {
  waitForKernels();
  operation.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), stack);
}

void runOnCopies(const c10::OperatorHandle& operation, torch::jit::Stack* stack) {
  // An extension's own CPU code must not stand in for a kernel that it lacks.
  TORCH_CHECK(operation.schema().name().starts_with("aten::"), "Could not run '",
              operation.schema().name(), "' with arguments from the 'CUDA' backend.");
  at::native::cpu_fallback(operation, stack);
}

} // namespace

C10_REGISTER_GUARD_IMPL(CUDA, Guard);
REGISTER_ALLOCATOR(c10::kCUDA, &allocator)

TORCH_LIBRARY_IMPL(aten, CUDA, library) {
  library.impl("empty.memory_format", empty);
  library.impl("empty_strided", emptyStrided);
  library.impl("copy_", copy);
  library.impl("_copy_from_and_resize", copyAndResize);
  for (const char* name :
       {"view", "as_strided", "_reshape_alias", "unfold", "view_as_real", "view_as_complex",
        "resize_", "is_set_to", "set_.source_Tensor", "set_.source_Storage",
        "set_.source_Storage_storage_offset", "_local_scalar_dense"})
    library.impl(name, torch::CppFunction::makeFromBoxedFunction<runCpuKernel>());
}

TORCH_LIBRARY_IMPL(_, CUDA, library) {
  library.fallback(torch::CppFunction::makeFromBoxedFunction<runOnCopies>());
}

namespace at {

struct CUDAHooks : CUDAHooksInterface {
  explicit CUDAHooks(CUDAHooksArgs /*unused*/) {}
  void init() const override {}
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasCUDA() const override { return true; }
  bool hasPrimaryContext(DeviceIndex /*device*/) const override { return true; }
  int getNumGPUs() const override { return 1; }
  DeviceIndex deviceCount() const override { return 1; }
  DeviceIndex current_device() const override { return 0; }
  DeviceIndex getCurrentDevice() const override { return 0; }
  Allocator* getPinnedMemoryAllocator() const override { return c10::GetCPUAllocator(); }
  Allocator* getCUDADeviceAllocator() const override { return &allocator; }
  void deviceSynchronize(DeviceIndex /*device*/) const override { waitForKernels(); }
  const Generator& getDefaultGenerator(DeviceIndex /*device*/) const override {
    return detail::getDefaultCPUGenerator();
  }
};

REGISTER_CUDA_HOOKS(CUDAHooks);

} // namespace at

// What extensions call, declared anew since PyTorch's own headers need a vendor's. A name that
// releases have given several forms has them all.
// NOLINTBEGIN(misc-use-internal-linkage,readability-convert-member-functions-to-static)
namespace at::cuda {

void* getCurrentDeviceProperties() {
  return hipwright_python_properties();
}

void* getDeviceProperties(DeviceIndex /*device*/) {
  return hipwright_python_properties();
}

Allocator* getCUDADeviceAllocator() {
  return &allocator;
}

} // namespace at::cuda

// Up to PyTorch 2.10, those for ROCm have HIP in their names.
#define DEFINE_FUNCTIONS(vendor, Vendor)                                                           \
  namespace c10::vendor {                                                                          \
  struct Vendor##Stream {                                                                          \
    Stream wrapped;                                                                                \
    void* stream() const;                                                                          \
    void synchronize() const;                                                                      \
    bool query() const;                                                                            \
  };                                                                                               \
  struct Vendor##ErrorLogCapture {                                                                 \
    Vendor##ErrorLogCapture() noexcept;                                                            \
  };                                                                                               \
  Vendor##ErrorLogCapture::Vendor##ErrorLogCapture() noexcept = default;                           \
  void* Vendor##Stream::stream() const {                                                           \
    return nullptr;                                                                                \
  }                                                                                                \
  void Vendor##Stream::synchronize() const {                                                       \
    waitForKernels();                                                                              \
  }                                                                                                \
  bool Vendor##Stream::query() const {                                                             \
    return waitForKernels(), true;                                                                 \
  }                                                                                                \
  Vendor##Stream getCurrent##Vendor##Stream(DeviceIndex) {                                         \
    return {Stream(Stream::DEFAULT, Device(k##Vendor, 0))};                                        \
  }                                                                                                \
  Vendor##Stream getDefault##Vendor##Stream(DeviceIndex) {                                         \
    return getCurrent##Vendor##Stream(0);                                                          \
  }                                                                                                \
  Vendor##Stream getStreamFromPool(bool, DeviceIndex) {                                            \
    return getCurrent##Vendor##Stream(0);                                                          \
  }                                                                                                \
  Vendor##Stream getStreamFromPool(int, DeviceIndex) {                                             \
    return getCurrent##Vendor##Stream(0);                                                          \
  }                                                                                                \
  void setCurrent##Vendor##Stream(Vendor##Stream) {}                                               \
  DeviceIndex device_count() noexcept {                                                            \
    return 1;                                                                                      \
  }                                                                                                \
  DeviceIndex current_device() {                                                                   \
    return 0;                                                                                      \
  }                                                                                                \
  DeviceIndex ExchangeDevice(DeviceIndex) {                                                        \
    return 0;                                                                                      \
  }                                                                                                \
  DeviceIndex MaybeExchangeDevice(DeviceIndex) {                                                   \
    return 0;                                                                                      \
  }                                                                                                \
  int GetDevice(DeviceIndex* device) {                                                             \
    return *device = 0;                                                                            \
  }                                                                                                \
  int SetDevice(DeviceIndex) {                                                                     \
    return 0;                                                                                      \
  }                                                                                                \
  int SetDevice(DeviceIndex, bool) {                                                               \
    return 0;                                                                                      \
  }                                                                                                \
  int MaybeSetDevice(DeviceIndex) {                                                                \
    return 0;                                                                                      \
  }                                                                                                \
  void set_device(DeviceIndex) {}                                                                  \
  void set_device(DeviceIndex, bool) {}                                                            \
  void device_synchronize() {                                                                      \
    waitForKernels();                                                                              \
  }                                                                                                \
  void warn_or_error_on_sync() {}                                                                  \
  void c10_##vendor##_check_implementation(int error, const char*, const char*, int, bool) {       \
    check(error);                                                                                  \
  }                                                                                                \
  void c10_##vendor##_check_implementation(int error, const char*, const char*, unsigned, bool) {  \
    check(error);                                                                                  \
  }                                                                                                \
  void c10_##vendor##_check_implementation(int error, const char*, const char*, unsigned, bool,    \
                                           Vendor##ErrorLogCapture*) {                             \
    check(error);                                                                                  \
  }                                                                                                \
  namespace Vendor##CachingAllocator {                                                             \
    std::atomic<void*> allocator;                                                                  \
  }                                                                                                \
  }

DEFINE_FUNCTIONS(cuda, CUDA)
DEFINE_FUNCTIONS(hip, HIP)
// NOLINTEND(misc-use-internal-linkage,readability-convert-member-functions-to-static)
