#include <hip/hip_runtime.h>
int start() { return mySmiInit(); }

int stop() { return 0; }

int version(int* number) { return hipDriverGetVersion(number); }

int first() { return 1; }
