sample_classes = custom_target('classfiles',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir(), '@OUTDIR@', '@OUTPUT@', '-g'],
  build_by_default: true,
)
