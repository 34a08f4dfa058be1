version: 1
sources: [main.cu]
flags: -O2 -DFACTOR=1.5f
hip-flags: -DUNUSED
arguments: 2
expect-kernels: true
lockstep: false
runs-on-cpu: true
limits: {time: 30s, memory: 2GiB, output: 1MiB}
exit-status: 3
outputs:
  - {path: field.bin, type: float}
tolerance: {relative: 1e-4, absolute: 1e-9}
ignore: ['^time:']
unordered: false
compare-memory: true
