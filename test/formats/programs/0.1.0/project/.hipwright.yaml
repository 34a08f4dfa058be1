version: 1
paths: [src]
output: hip
exclude: [src/vendor/]
omit: ["*.log"]
gitignore: true
flags: [-DUSE_GPU]
rocm: "6.4"
warp: 32
mappings: [rows.tsv]
build-files: true
rename: true
rules:
  behaviour-differs: error
baseline: accepted.yaml
fail-on: warning
no-cuda: false
