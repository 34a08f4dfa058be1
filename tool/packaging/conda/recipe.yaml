# For rattler-build. It packs the tarball that tool/package makes, which HIPWRIGHT_TARBALL names.
context:
  version: ${{ (env.get("HIPWRIGHT_TARBALL") | split("/") | last | split("-"))[1] }}

package:
  name: hipwright
  version: ${{ version }}

source:
  path: ${{ env.get("HIPWRIGHT_TARBALL") }}

build:
  skip: not (linux and x86_64)
  script: cp -R bin lib share "$PREFIX"
  # The program is static, and finds its files from its own place.
  dynamic_linking:
    binary_relocation: false
  prefix_detection:
    ignore: true

tests:
  - script:
      - hipwright port "$PREFIX/share/doc/hipwright/samples/vector-add/main.cu" --no-compile | grep hipMalloc

about:
  summary: Port CUDA to HIP, and check the port
  license: MIT
  license_file: share/doc/hipwright/LICENSE
