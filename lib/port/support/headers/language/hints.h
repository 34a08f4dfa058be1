// What nvcc is told of a kernel, and AMD's compiler does without. NVIDIA's build needs them as they
// were: a tensor map, for one, works only as a __grid_constant__. Written by hipwright (MIT
// licence).
//
// Supplies: __grid_constant__ __inline_hint__ __maxnreg__
#ifndef HIPWRIGHT_SUPPORT_HINTS_H
#define HIPWRIGHT_SUPPORT_HINTS_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#ifndef __grid_constant__
#define __grid_constant__
#endif
#ifndef __inline_hint__
#define __inline_hint__
#endif
#ifndef __maxnreg__
#define __maxnreg__(count)
#endif
#endif

#endif
