# Gives Make's commands what environment.sh gives a script. hipwright wrote this file; it is yours to
# keep, change and distribute.
ifndef HIPWRIGHT_TOOLKIT
hipwright_script := $(dir $(lastword $(MAKEFILE_LIST)))environment.sh
hipwright_choices := $(foreach name,HIP_PLATFORM HIP_ARCHITECTURES ROCM_PATH,$(name)='$($(name))')
$(foreach name,PATH CPATH LIBRARY_PATH HIPWRIGHT_TOOLKIT,$(eval export $(name) := \
  $$(shell $(hipwright_choices) sh '$(hipwright_script)' $(name))))
ifneq ($(HIPWRIGHT_TOOLKIT),)
export CUDA_HOME := $(HIPWRIGHT_TOOLKIT)
export CUDA_PATH := $(HIPWRIGHT_TOOLKIT)
endif
endif
