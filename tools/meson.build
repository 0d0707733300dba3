if is_emulated
  # The tests, like a user, start tools/vm, which here is a script.
  configure_file(input: 'emulated/emulate.in', output: 'emulate',
    configuration: {'emulator': '"' + '" "'.join(emulator) + '"'},
  )
  configure_file(input: 'emulated/vm.in', output: 'vm', configuration: {'program': 'vm.emulated'})
  vm_command = executable('vm.emulated', 'main.cpp', 'emulated/exec.cpp',
    link_with: libjvm,
    link_depends: companions,
    export_dynamic: true,
  )
  subdir_done()
endif

# Installed, as in the build, it has the benchmarks in ../classfiles.
vm_command = executable('vm', 'main.cpp',
  link_with: libjvm,
  link_depends: companions,
  install: true,
  install_dir: private_folder / 'bin',
  install_rpath: '$ORIGIN/..',
)
