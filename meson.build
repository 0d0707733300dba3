project('codelet-vm', 'cpp',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>= 1.0.1',
  # Sources are short and their headers long, so compiling several as one unit is five times as fast.
  default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'warning_level=2', 'werror=true',
    'unity=on', 'unity_size=12'],
)

cpp = meson.get_compiler('cpp')
fs = import('fs')

architecture = host_machine.cpu_family()
debian_names = {'x86_64': 'amd64', 'aarch64': 'arm64'}
if architecture not in debian_names
  error('There is no back end for @0@, only for x86-64 and AArch64.'.format(architecture))
endif
# What `tools/dev --arch` runs the build with. Such a build is for testing, and cannot be installed.
emulator = meson.get_external_property('emulator', [])
is_emulated = emulator.length() != 0

debian_jdk = '/usr/lib/jvm/java-17-openjdk-@0@'
jdk = get_option('jdk') != '' ? get_option('jdk') : debian_jdk.format(debian_names[architecture])
if not fs.is_file(jdk / 'include/jni.h')
  error('There is no JDK at @0@. Install openjdk-17-jdk-headless, or pass -Djdk=DIR.'.format(jdk))
endif
# The JDK whose programs run here: javac, and the HotSpot that tests compare with.
tools_jdk = jdk
if meson.is_cross_build()
  tools_jdk = meson.get_external_property('tools_root', '') + debian_jdk.format(debian_names[build_machine.cpu_family()])
endif
compile_java = [find_program('tools/compile-java'), find_program(tools_jdk / 'bin/javac')]

add_project_arguments(
  '-g1',
  '-fvisibility=hidden', '-fvisibility-inlines-hidden',
  '-ftls-model=initial-exec', '-fno-strict-aliasing',
  # Math's functions must give the same bits on every machine.
  '-ffp-contract=off',
  '-ffunction-sections', '-fdata-sections',
  '-DCODELET_PRODUCT=@0@'.format(get_option('product').to_int()),
  '-DASMJIT_STATIC',
  '-isystem', jdk / 'include', '-isystem', jdk / 'include/linux',
  language: 'cpp',
)
if architecture == 'aarch64'
  # As on x86-64, so that the same source means the same.
  add_project_arguments('-fsigned-char', language: 'cpp')
  # GCC 12 gives these falsely here, for std::vector::insert.
  add_project_arguments('-Wno-array-bounds', '-Wno-stringop-overflow', '-Wno-stringop-overread', language: 'cpp')
endif
add_project_link_arguments('-fuse-ld=gold', '-Wl,--gc-sections', '-Wl,--build-id', language: 'cpp')

# The subcommands of `vm` are linked into libjvm.so, so they can use all of its code.
command_sources = files(
  'tools/bench.cpp',
  'tools/codelets.cpp',
  'tools/commands.cpp',
  'tools/dap.cpp',
  'tools/debug.cpp',
  'tools/diff.cpp',
  'tools/disasm.cpp',
  'tools/explore.cpp',
  'tools/jdk.cpp',
  'tools/replay.cpp',
  'tools/run.cpp',
  'tools/subcommand_options.cpp',
  'tools/verify.cpp',
  'tools/view.cpp',
)
foreach folder : ['bench', 'diff', 'launcher', 'listings', 'verify']
  subdir('tools' / folder)
endforeach

# Not libdir: no linker should find this libjvm.so, and -XXaltjvm gets the same path everywhere.
private_folder = 'lib' / meson.project_name()

subdir('vm')
subdir('cost')
subdir('tools')
subdir('classfiles')
if not is_emulated
  subdir('editors')
  subdir('packaging')
endif
subdir('tests')
