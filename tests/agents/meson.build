agent_libraries = ':'.join([asm_jar, '/usr/share/java/asm-tree.jar'])
agents_classes = custom_target('agents_classes',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir() / 'java', '@OUTDIR@', '@OUTPUT@', '-g', '-cp', agent_libraries],
)
agent_jar = custom_target('agent_jar',
  input: 'agent.mf',
  output: 'agent.jar',
  command: [tools_jdk / 'bin/jar', '--create', '--file=@OUTPUT@', '--manifest=@INPUT@'],
)
agents_needs = [agents_classes, agent_jar, shared_module('tour_agent', 'tour_agent.cpp', build_by_default: false), vm_command]
agents_tests = executable('agents_tests', 'java_agents_test.cpp', 'jvmti_test.cpp', 'mistakes_test.cpp', kwargs: command_test)

test('agents', agents_tests, depends: agents_needs, timeout: 900)
foreach release : ['21', '25']
  test('agents on JDK ' + release, agents_tests, args: '[each_release]', depends: agents_needs,
    env: {'TESTED_RELEASE': release}, suite: 'jdk' + release, timeout: 900)
endforeach
