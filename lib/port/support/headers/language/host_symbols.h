// HIPWRIGHT_HOST_SYMBOL follows a static device variable that the host uses. With -fgpu-rdc, Clang
// must know of that before it compiles a kernel that uses it too. Written by hipwright (MIT
// licence).
#ifndef HIPWRIGHT_SUPPORT_HOST_SYMBOLS_H
#define HIPWRIGHT_SUPPORT_HOST_SYMBOLS_H

#if defined(__HIP__) && defined(__CLANG_RDC__)
#define HIPWRIGHT_HOST_SYMBOL(name)                                                                \
  __attribute__((unused)) static const volatile void* hipwrightAddressOf_##name() {                \
    return __builtin_addressof(name);                                                              \
  }
#else
#define HIPWRIGHT_HOST_SYMBOL(name)
#endif

#endif
