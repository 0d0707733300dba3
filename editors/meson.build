editors_folder = get_option('datadir') / meson.project_name()

vscode_extension = custom_target('vscode_extension',
  output: 'codelet-vm.vsix',
  command: [find_program('make-vsix'), find_program(tools_jdk / 'bin/jar'), meson.project_version(),
    meson.current_source_dir() / 'vscode', '@OUTPUT@'],
  depend_files: ['vscode/content-types.xml', 'vscode/extension.js', 'vscode/extension.vsixmanifest', 'vscode/package.json'],
  install: true,
  install_dir: editors_folder,
)
install_data('nvim/nvim-dap.lua', install_dir: editors_folder)
