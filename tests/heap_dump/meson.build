heap_dump_classes = custom_target('heap_dump_classes',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir() / 'programs', '@OUTDIR@', '@OUTPUT@', '-g'],
)
heap_dump_tests = executable('heap_dump_tests', 'agent_test.cpp', 'dump_test.cpp', kwargs: command_test)
heap_agent = shared_module('heap_agent', 'heap_agent.cpp', build_by_default: false)
heap_dump_needs = [heap_dump_classes, heap_agent, vm_command]

test('heap_dump', heap_dump_tests, depends: heap_dump_needs, timeout: 900)
foreach release : ['21', '25']
  test('heap_dump on JDK ' + release, heap_dump_tests, args: '[each_release]', depends: heap_dump_needs,
    env: {'TESTED_RELEASE': release}, suite: 'jdk' + release, timeout: 900)
endforeach
