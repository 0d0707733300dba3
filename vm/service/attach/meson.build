service_sources += files(
  'attach_socket.cpp',
  'attaching.cpp',
  'command_arguments.cpp',
  'command_table.cpp',
  'counter_files.cpp',
  'counter_memory.cpp',
  'diagnostic_commands.cpp',
  'jmx_agent.cpp',
  'launch_texts.cpp',
  'listener.cpp',
  'operations.cpp',
  'processes.cpp',
)
