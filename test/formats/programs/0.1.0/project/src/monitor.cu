int start() { return nvmlInit(); }

int stop() { return nvmlShutdown(); }

int version(int* number) { return cudaDriverGetVersion(number); }

int first() { return 1; }
