opto_classes = custom_target('opto_classes',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir(), '@OUTDIR@', '@OUTPUT@', '-XDignore.symbol.file', '-cp', asm_jar],
)

# These need no running VM, so they link only the compiler and the layers below it.
test('opto parts', executable('opto_parts_tests', 'algebra_test.cpp', 'parts_test.cpp', kwargs: unit_test_of['opto']))

# Unlike the tests it is optimised, since the random graphs spend their time in it.
evaluator = static_library('evaluator', 'evaluator/effects.cpp', 'evaluator/evaluator.cpp',
  'evaluator/memory_states.cpp', 'evaluator/observation.cpp', 'evaluator/resumption.cpp', 'evaluator/values.cpp',
  'evaluator/vector_loops.cpp', 'evaluator/virtual_objects.cpp',
  include_directories: test_includes,
  dependencies: vm_dependencies,
  build_by_default: false,
)

test('opto',
  executable('opto_tests', 'allocation_test.cpp', 'commands_test.cpp', 'evaluator_test.cpp', 'graph_test.cpp',
    'graph_text.cpp', 'passes_test.cpp', 'random_graphs_test.cpp', 'sample.cpp', 'test_vm.cpp', 'tiers_test.cpp',
    objects: evaluator.extract_all_objects(recursive: false),
    kwargs: whole_vm_test,
  ),
  depends: [opto_classes, generated_classes, sample_classes, vm_command, companions],
  timeout: 900,
)
