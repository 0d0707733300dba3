command_line_sources = files(
  'flags/honoured_flags.cpp',
  'flags/hotspot_flags.cpp',
  'flags/unhonoured_flags.cpp',
  'jdks/installed_jdks.cpp',
  'jdks/jdk_home.cpp',
  'jdks/jdk_release.cpp',
  'options/compiler_option_rows.cpp',
  'options/explore_option_rows.cpp',
  'options/hotspot_option_rows.cpp',
  'options/option_parser.cpp',
  'options/option_sources.cpp',
  'options/option_table.cpp',
  'options/schedule_option_rows.cpp',
  'options/trace_option_rows.cpp',
)
launch_sources = files(
  'create_vm.cpp',
  'flag_reports.cpp',
  'library_boot.cpp',
  'managed_flags.cpp',
  'recording_setup.cpp',
  'virtual_machine.cpp',
)
