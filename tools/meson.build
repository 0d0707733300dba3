# Installed, as in the build, it has the benchmarks in ../classfiles.
vm_command = executable('vm', 'main.cpp',
  link_with: libjvm,
  link_depends: companions,
  install: true,
  install_dir: private_folder / 'bin',
  install_rpath: '$ORIGIN/..',
)
