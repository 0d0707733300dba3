vm_includes = include_directories('.', '../include')

# Linked statically: the JDK is the only need at run time, and each shared library costs start-up time.
vm_dependencies = [
  cpp.find_library('asmjit', static: true),
  cpp.find_library('boost_program_options', static: true),
  cpp.find_library('zstd', static: true),
  dependency('threads'),
]

# From the lowest layer to the highest. Each is a library, whose folder sets NAME_sources.
vm_layer_names = ['base', 'crypto', 'replay_format', 'bytecode', 'classfile', 'codegen', 'arch', 'object', 'heap',
  'runtime', 'loader', 'interp', 'opto', 'back_end', 'jdk', 'trace', 'replay', 'service', 'debug', 'view',
  'command_line', 'launch']
# These are subfolders of replay, of arch and of launch.
inner_layers = ['replay_format', 'back_end', 'command_line']
foreach name : vm_layer_names
  if name not in inner_layers
    subdir(name)
  endif
endforeach

vm_layers = {}
foreach name : vm_layer_names
  vm_layers += {name: static_library(name, get_variable(name + '_sources'),
    include_directories: vm_includes,
    implicit_include_directories: false,
    pic: true,
  )}
endforeach

vm_objects = []
foreach folder, layer : vm_layers
  vm_objects += layer
endforeach

# base/stderr_copy.cpp explains the wrap.
vm_link_arguments = ['-static-libstdc++', '-static-libgcc', '-Wl,--wrap=stderr']
vm_exports = '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map'

libjvm = shared_library('jvm', command_sources,
  include_directories: vm_includes,
  link_whole: vm_objects,
  dependencies: vm_dependencies,
  link_args: [vm_link_arguments, vm_exports],
  link_depends: 'exports.map',
  install: true,
  install_dir: private_folder,
)

# Loaded only by the commands that need them, so that `vm run` depends on neither library.
companions = [
  shared_module('disassembler', disassembler_sources,
    include_directories: vm_includes,
    dependencies: cpp.find_library('capstone'),
    install: true,
    install_dir: private_folder,
  ),
  shared_module('line_editor', 'debug/prompt/line_editor.cpp',
    include_directories: vm_includes,
    dependencies: cpp.find_library('edit'),
    # It calls nothing of the C library's, but Debian's policy wants every library linked with that.
    link_args: '-Wl,--no-as-needed,-lc,--as-needed',
    install: true,
    install_dir: private_folder,
  ),
]

# `vm view` reads it from beside the library, and puts a run's data into it.
companions += custom_target('blank_page',
  input: page_sources,
  output: 'view.html',
  command: [find_program('view/page/make-page'), find_program('esbuild'), '@INPUT0@'],
  capture: true,
  install: true,
  install_dir: private_folder,
)

# The VM copies it into each JDK folder, from beside itself.
companions += executable('jdk-tool', '../tools/jdk_folder/jdk_tool.cpp', 'base/format.cpp', 'base/text/printable.cpp',
  include_directories: vm_includes,
  link_args: ['-static-libstdc++', '-static-libgcc'],
  install: true,
  install_dir: private_folder,
)
