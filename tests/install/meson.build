foreach name, script : {'install': 'moved-tree', 'package': 'package'}
  if get_option('product') or is_emulated
    test(name, find_program('../support/skip-set'), args: [name, 'only a native build with the tracer is installed'])
  else
    test(name, find_program(script), args: meson.project_build_root(), depends: installable, timeout: 900)
  endif
endforeach
