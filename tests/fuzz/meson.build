# These link only in the build that `run` sets up, with clang.
fuzzer = {
  'include_directories': test_includes,
  'dependencies': vm_dependencies,
  'export_dynamic': true,
  'build_by_default': false,
}
fuzzed_vm = static_library('fuzzed_vm', 'fuzzed_vm.cpp',
  include_directories: test_includes,
  link_with: test_support,
  build_by_default: false,
)
fuzzer_link_arguments = ['-fsanitize=fuzzer', '-fuse-ld=bfd', '-Wl,--wrap=stderr']
whole_vm_fuzzer = fuzzer + {
  'link_with': fuzzed_vm,
  'link_whole': vm_objects,
  'link_args': [fuzzer_link_arguments, '-Wl,-soname,libjvm.so'],
}

executable('parser', 'parser_fuzzer.cpp',
  link_with: [vm_layers['classfile'], vm_layers['bytecode'], vm_layers['base']],
  link_args: fuzzer_link_arguments,
  kwargs: fuzzer,
)
executable('recording', 'recording_fuzzer.cpp',
  link_with: [vm_layers['replay_format'], vm_layers['base']],
  link_args: fuzzer_link_arguments,
  kwargs: fuzzer,
)
executable('translator', 'translator_fuzzer.cpp', kwargs: whole_vm_fuzzer)
executable('commands', 'commands_fuzzer.cpp',
  '../../tools/launcher/files.cpp', '../../tools/launcher/jdk_choice.cpp', '../../tools/launcher/launch_plan.cpp',
  '../../tools/launcher/launch_words.cpp', '../../tools/launcher/main_class_file.cpp',
  kwargs: whole_vm_fuzzer,
)

custom_target('fuzz_classes',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir(), '@OUTDIR@', '@OUTPUT@', '-g'],
)
