if not get_option('product') and not is_emulated
  foreach name, script : {'install': 'moved-tree', 'package': 'package'}
    test(name, find_program(script), args: meson.project_build_root(), depends: installable, timeout: 900)
  endforeach
endif
