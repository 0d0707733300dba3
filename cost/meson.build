cost_classes = custom_target('cost_classes',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir(), '@OUTDIR@', '@OUTPUT@', '--release', '8'],
)

cost_jar = custom_target('cost_jar',
  input: cost_classes,
  output: 'codelet-cost.jar',
  command: [find_program(tools_jdk / 'bin/jar'), '--create', '--file', '@OUTPUT@', '-C', '@OUTDIR@', 'codelet'],
  build_by_default: true,
)
