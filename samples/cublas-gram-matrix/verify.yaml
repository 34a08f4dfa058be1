version: 1
# cuBLAS and hipBLAS need a GPU, so on a cpu: target this program is built and not run.
runs-on-cpu: false
