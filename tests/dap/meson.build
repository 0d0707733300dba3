dap_test_classes = custom_target('dap_classes',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir() / 'java', '@OUTDIR@', '@OUTPUT@', '-g'],
)

if is_emulated
  test('dap', skip_set, args: ['dap', 'the protocol is the same on each machine, so only a native build has the client'])
else
  test('dap', find_program('run'),
    args: [meson.project_build_root(), tools_jdk / 'bin/jar'],
    depends: [dap_test_classes, vm_command],
    timeout: 600,
  )
endif
