attach_classes = custom_target('attach_classes',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir() / 'java', '@OUTDIR@', '@OUTPUT@', '-XDignore.symbol.file'],
)
attach_tests = executable('attach_tests', 'jmx_test.cpp', 'listener_test.cpp', 'parts_test.cpp', 'target.cpp', 'tools_test.cpp',
  kwargs: command_test + {'link_with': [command_test['link_with'], vm_layers['service']]},
)
test('attach', attach_tests, depends: [attach_classes, vm_command], timeout: 900)
foreach release : ['21', '25']
  test('attach on JDK ' + release, attach_tests, args: '[each_release]', depends: [attach_classes, vm_command],
    env: {'TESTED_RELEASE': release}, suite: 'jdk' + release, timeout: 900)
endforeach
