asm_jar = '/usr/share/java/asm.jar'
test_includes = [vm_includes, include_directories('.')]
emulation_argument = '-DIS_EMULATED=@0@'.format(is_emulated)

# Catch2 compiles much faster unoptimised.
test_code = {'include_directories': test_includes, 'override_options': ['optimization=0'], 'build_by_default': false}
catch2_test = test_code + {
  'dependencies': [vm_dependencies, cpp.find_library('Catch2WithMain', static: true)],
  'link_args': vm_link_arguments,
}

scratch = static_library('scratch', 'support/scratch.cpp', kwargs: test_code)
class_builder = static_library('class_builder', 'classfile/assembler.cpp', 'classfile/class_builder.cpp',
  link_with: [vm_layers['classfile'], vm_layers['bytecode']],
  kwargs: test_code,
)
test_support = static_library('support', 'support/process.cpp',
  cpp_args: [
    '-DBUILD_ROOT="@0@"'.format(meson.project_build_root()),
    '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
    '-DTOOLS_JDK="@0@"'.format(tools_jdk),
    emulation_argument,
  ],
  link_with: scratch,
  kwargs: test_code,
)
skip_set = find_program('support/skip-set')

# The user's JAVA_HOME must not choose the class library, and the user's start-up caches and JDK folders are left alone.
add_test_setup('default', is_default: true, env: {
  'JAVA_HOME': jdk,
  'XDG_CACHE_HOME': meson.current_build_dir() / 'caches',
  'XDG_STATE_HOME': meson.current_build_dir() / 'state',
})

# The JDK's libraries ask for libjvm.so, and a test with this name answers. gold names no executable.
as_libjvm = [vm_link_arguments, '-fuse-ld=bfd', '-Wl,-soname,libjvm.so']

# For a test that starts programs.
command_test = catch2_test + {'link_with': [test_support, class_builder, vm_layers['command_line'], vm_layers['base']]}

# For a test that holds the whole VM.
whole_vm_test = catch2_test + {
  'link_with': [test_support, class_builder],
  'link_whole': vm_objects,
  'link_args': [as_libjvm, vm_exports],
  'export_dynamic': true,
}

# For a layer's unit tests, which link that layer and those below it.
unit_test_of = {}
so_far = [scratch]
foreach name : vm_layer_names
  so_far += name == 'classfile' ? [vm_layers[name], class_builder] : vm_layers[name]
  unit_test_of += {name: catch2_test + {'link_with': so_far, 'link_args': as_libjvm}}
endforeach

# Each folder sets FOLDER_tests, its Catch2 sources.
foreach layer : ['base', 'bytecode', 'classfile', 'codegen', 'arch', 'object', 'heap', 'runtime', 'loader', 'interp']
  subdir(layer)
  tests = executable(layer + '_tests', get_variable(layer + '_tests'),
    cpp_args: emulation_argument,
    kwargs: unit_test_of[layer],
  )
  test(layer, tests, timeout: 300)
endforeach

# The heap's tests again, with that layer compiled for ThreadSanitizer.
if is_emulated or not cpp.links('int main() {}', args: '-fsanitize=thread', name: 'ThreadSanitizer')
  test('heap_races', skip_set, args: ['heap_races', 'ThreadSanitizer is not available'])
else
  heap_races = executable('heap_races_tests', heap_sources, heap_tests,
    cpp_args: [emulation_argument, '-fsanitize=thread'],
    kwargs: unit_test_of['object'] + {'link_args': [as_libjvm, '-fsanitize=thread']},
  )
  # The sanitizer needs some addresses for itself, which a kernel that randomises many bits may have given away.
  test('heap_races', find_program('heap/without-random-addresses'), args: [heap_races, '[workers]'], timeout: 300,
    env: {'TSAN_OPTIONS': 'halt_on_error=1'},
  )
endif

# These also add what they run to test_classes.
test_executables = {}
foreach folder : ['bench', 'cache', 'command', 'crypto', 'generated', 'launch', 'linking', 'listings', 'programs',
  'reliability', 'repeating']
  test_classes = []
  subdir(folder)
  tests = executable(folder + '_tests', get_variable(folder + '_tests'), kwargs: command_test)
  test_executables += {folder: tests}
  test(folder, tests, depends: [test_classes, sample_classes, vm_command], timeout: 900)
endforeach

subdir('layers')
subdir('examples')
subdir('install')
subdir('fuzz')
subdir('jdk')
subdir('replay')
subdir('explore')
foreach folder : ['agents', 'attach', 'heap_dump', 'jdk_folder']
  subdir(folder)
endforeach
if architecture == 'x86_64'
  subdir('opto')
else
  test('opto', skip_set, args: ['opto', 'there is no compiler for this machine'])
endif
foreach folder : ['trace', 'diff', 'debug', 'dap', 'view']
  if get_option('product')
    test(folder, skip_set, args: [folder, 'a product build has no tracer'])
  else
    subdir(folder)
  endif
endforeach
subdir('releases')
