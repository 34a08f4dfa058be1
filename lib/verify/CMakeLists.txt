hipwright_library(verify port executor EXCEPT python/site)
hipwright_embed(hipwright_verify gpuHelperFiles gpu/helpers *)
hipwright_embed(hipwright_verify standInFiles build/stand_ins/preload *)
hipwright_embed(hipwright_verify verifyPageFiles report/page *)
hipwright_embed(hipwright_verify pythonSiteFiles python/site
  *.py hipwright_verify/*.py hipwright_verify/*.cpp cpu/cupy/*.py cpu/cupy/cuda/*.py)
