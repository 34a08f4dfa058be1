# Builds the GPU code for AMD where there is ROCm, or as HIP_PLATFORM in the environment says: amd or
# nvidia. hipwright wrote this file; it is yours to keep, change and distribute.
hipwright_toolkit = run_command('sh', files('environment.sh'), 'HIPWRIGHT_TOOLKIT', check: true).stdout().strip()
hipwright_amd = hipwright_toolkit != ''
hipwright_flags = []
if hipwright_amd
  hipwright_folders = run_command('sh', files('environment.sh'), 'LIBRARY_PATH', check: true).stdout().strip()
  foreach folder : hipwright_folders.split(':')
    add_project_link_arguments('-L' + folder, language: ['c', 'cpp'])
  endforeach
  add_project_link_arguments('-lcudart', language: ['c', 'cpp'])
  add_project_arguments('-isystem', hipwright_toolkit / 'include', language: ['c', 'cpp'])
  if get_option('b_ndebug') == 'true' or (get_option('b_ndebug') == 'if-release' and not get_option('debug'))
    hipwright_flags += '-DNDEBUG'
  endif
  # Meson has no HIP language. The settings are kept for the compiles that Ninja starts later.
  hipwright_cuda = generator(
    find_program('env'),
    arguments: run_command('sh', '-c', 'env | grep -E "^(PATH|HIPCC|HIP_ARCHITECTURES)="', check: true).stdout().strip().split('\n') + [
      hipwright_toolkit / 'bin/nvcc', '@EXTRA_ARGS@', '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
    ],
    output: '@PLAINNAME@.o',
    depfile: '@PLAINNAME@.d',
  )
else
  add_project_arguments('-I' + meson.current_source_dir() / 'nvidia', language: ['c', 'cpp', 'cuda'])
endif
