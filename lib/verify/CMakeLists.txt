hipwright_library(verify port executor)
hipwright_embed(hipwright_verify gpuHelperFiles gpu/helpers *)
hipwright_embed(hipwright_verify standInFiles build/stand_ins/preload *)
hipwright_embed(hipwright_verify verifyPageFiles report/page *)
