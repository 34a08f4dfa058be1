# The findings that hipwright accepts. `hipwright check --write-baseline` rewrites this file.
version: 1
findings:
  "src/monitor.cu":
    - {rule: behaviour-differs, at: "cudaDriverGetVersion", code: "int version(int* number) { return cudaDriverGetVersion(number); }", near: "622f"}
    - {rule: unsupported-name, at: "nvmlShutdown", code: "int stop() { return nvmlShutdown(); }", near: "6283"}
