jdk_test_classes = custom_target('jdk test classes',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir() / 'java', '@OUTDIR@', '@OUTPUT@'],
)
jni_tour = shared_module('jni_tour', 'jni_tour.cpp', dependencies: dependency('threads'))
run_jdk_test = ['run', '-cp', meson.current_build_dir()]

test('JNI', vm_command, args: [run_jdk_test, 'JniTour', jni_tour, 'hot'], depends: jdk_test_classes, suite: 'jdk')
test('thread control', vm_command, args: [run_jdk_test, 'ThreadControl'], depends: jdk_test_classes, suite: 'jdk')
if architecture == 'x86_64'
  test('dropped faults', vm_command, args: [run_jdk_test, '-Xbatch', '-Xmx16m', 'DroppedFaults'],
    depends: jdk_test_classes, suite: 'jdk')
else
  test('dropped faults', skip_set, args: ['dropped faults', 'there is no compiler for this machine'], suite: 'jdk')
endif
embedder = executable('embedder', 'embedder.cpp')
test('embedding', embedder, args: libjvm, suite: 'jdk')

jdk_tests = executable('jdk_tests', 'intrinsic_table_test.cpp', kwargs: whole_vm_test)
test('intrinsics', jdk_tests, suite: 'jdk', timeout: 300)
