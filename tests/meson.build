asm_jar = '/usr/share/java/asm.jar'
test_includes = [vm_includes, include_directories('.')]
test_dependencies = [vm_dependencies, cpp.find_library('Catch2WithMain', static: true)]
# Catch2 compiles much faster unoptimised.
test_options = ['optimization=0']

test_support = static_library('support', 'support/process.cpp', 'support/scratch.cpp',
  include_directories: test_includes,
  cpp_args: [
    '-DBUILD_ROOT="@0@"'.format(meson.project_build_root()),
    '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
    '-DTOOLS_JDK="@0@"'.format(tools_jdk),
    '-DIS_EMULATED=@0@'.format(is_emulated),
  ],
  override_options: test_options,
  build_by_default: false,
)

# The user's JAVA_HOME must not choose the class library.
add_test_setup('default', env: {'JAVA_HOME': jdk}, is_default: true)

test_executables = {}

# Each folder sets FOLDER_tests, its Catch2 sources, and adds the Java classes that they run to test_classes.
# Its tests link the layers given here, and base.
foreach folder, layers : {
  'arch': [vm_layers['arch'], vm_layers['codegen']],
  'base': [],
  'bench': [],
  'bytecode': [vm_layers['bytecode']],
  'classfile': [vm_layers['classfile'], vm_layers['bytecode']],
  'codegen': [vm_layers['codegen']],
  'command': [],
  'generated': [],
  'launch': [],
  'linking': [],
  'programs': [],
  'reliability': [],
}
  if not fs.is_dir(folder)
    continue
  endif
  test_classes = []
  subdir(folder)
  tests = executable(folder + '_tests', get_variable(folder + '_tests'),
    include_directories: test_includes,
    link_with: [test_support, layers, vm_layers['command_line'], vm_layers['base']],
    dependencies: test_dependencies,
    link_args: vm_link_arguments,
    override_options: test_options,
    build_by_default: false,
  )
  test_executables += {folder: tests}
  test(folder, tests, depends: [test_classes, sample_classes, vm_command], timeout: 900)
endforeach

# For a test that only starts programs.
command_test = {
  'include_directories': test_includes,
  'link_with': [test_support, vm_layers['command_line'], vm_layers['base']],
  'dependencies': test_dependencies,
  'link_args': vm_link_arguments,
  'override_options': test_options,
  'build_by_default': false,
}

# For a test that holds the whole VM, and answers to its name when the JDK's libraries ask for it.
# gold names no executable.
whole_vm_test = {
  'include_directories': test_includes,
  'link_with': test_support,
  'link_whole': vm_objects,
  'dependencies': test_dependencies,
  'link_args': [vm_link_arguments, vm_exports, '-fuse-ld=bfd', '-Wl,-soname,libjvm.so'],
  'export_dynamic': true,
  'override_options': test_options,
  'build_by_default': false,
}

class_builder = static_library('class_builder', 'classfile/assembler.cpp', 'classfile/class_builder.cpp',
  include_directories: test_includes,
  override_options: test_options,
  build_by_default: false,
)
foreach folder : ['object', 'heap', 'runtime', 'loader']
  subdir(folder)
  below = []
  foreach name : vm_layer_names
    below += vm_layers[name]
    if name == folder
      break
    endif
  endforeach
  test(folder, executable(folder + '_tests', get_variable(folder + '_tests'),
    include_directories: test_includes,
    link_with: [class_builder, below],
    dependencies: test_dependencies,
    link_args: [vm_link_arguments, '-fuse-ld=bfd', '-Wl,-soname,libjvm.so'],
    override_options: test_options,
    build_by_default: false,
  ))
endforeach
subdir('layers')

skip_set = find_program('support/skip-set')

subdir('examples')
subdir('install')
subdir('fuzz')
subdir('interp')
subdir('jdk')
if architecture == 'x86_64'
  subdir('opto')
else
  test('opto', skip_set, args: ['opto', 'there is no compiler for this machine'])
endif
if not get_option('product')
  subdir('trace')
else
  test('trace', skip_set, args: ['trace', 'a product build has no tracer'])
endif
subdir('releases')
