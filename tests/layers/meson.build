layer_libraries = []
layer_libraries_upside_down = []
layer_names_upside_down = []
foreach name : vm_layer_names
  layer_libraries += vm_layers[name]
  layer_libraries_upside_down = [vm_layers[name]] + layer_libraries_upside_down
  layer_names_upside_down = [name] + layer_names_upside_down
endforeach

check_symbols = find_program('check-symbols')
check_includes = find_program('check-includes')
vm_folder = meson.project_source_root() / 'vm'
test('symbols', check_symbols, args: layer_libraries, suite: 'layers')
test('includes', check_includes, args: [vm_folder, vm_layer_names], suite: 'layers')

# In the wrong order, each must find fault.
expect_fault = find_program('expect-fault')
test('symbols upside down', expect_fault, args: [check_symbols.full_path(), layer_libraries_upside_down], suite: 'layers')
test('includes upside down', expect_fault, args: [check_includes.full_path(), vm_folder, layer_names_upside_down],
  suite: 'layers')
