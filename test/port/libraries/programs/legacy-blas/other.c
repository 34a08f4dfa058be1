#include "cublas.h"

int failsInAnotherFile(void) {
  float* data;
  int version = 0;
  void (*product)(char, int, int, float, const float*, int, const float*, int, float, float*, int) =
      cublasSgemv;
  cublasAlloc(3, sizeof(float), (void**)&data);
  product('N', 1, 1, 1, data, 1, data + 1, 0, 0, data + 2, 1);
  cublasFree(data);
  cublasGetVersion(&version);
  return version;
}
