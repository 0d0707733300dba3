if is_emulated
  test('jdk_folder', skip_set, args: ['jdk_folder', 'the tools of a JDK folder cannot start under an emulator'])
  subdir_done()
endif

jdk_folder_classes = custom_target('jdk_folder_classes',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir() / 'java', '@OUTDIR@', '@OUTPUT@'],
)
jdk_folder_needs = [jdk_folder_classes, vm_command, executable('embedder', 'embedder.cpp', kwargs: test_code)]
jdk_folder_tests = executable('jdk_folder_tests', 'children_test.cpp', 'folder_test.cpp', 'variable_test.cpp',
  kwargs: command_test)

test('jdk_folder', jdk_folder_tests, depends: jdk_folder_needs, timeout: 900)
foreach release : ['21', '25']
  test('jdk_folder on JDK ' + release, jdk_folder_tests, args: '[each_release]', depends: jdk_folder_needs,
    env: {'TESTED_RELEASE': release}, suite: 'jdk' + release, timeout: 900)
endforeach
