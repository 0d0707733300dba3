generated_tests = files('generated_test.cpp', 'mutants_test.cpp', 'source_test.cpp')

generated_classes = custom_target('generated_classes',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir(), '@OUTDIR@', '@OUTPUT@', '-XDstringConcat=inline', '-g',
    '-XDignore.symbol.file', '-cp', asm_jar],
)
test_classes += generated_classes

if get_option('product')
  test('budgets', skip_set, args: ['budgets', 'a product build has no tracer'])
  subdir_done()
endif
budget_tests = executable('budget_tests', 'budgets_test.cpp', kwargs: whole_vm_test)
compiling = '-Xbatch --compile-after=2 --check-graphs'
foreach name, mode : {
  'folded': '-Xint --hot-after=1 --profile=/dev/null',
  'plain': '--no-fold',
  'compiled': compiling,
  'compiled, with a trail': compiling + ' --deopt-stress=23 --profile=/dev/null',
  'compiled, in the scope all': compiling + ' --trace-scope=all',
}
  test('budgets ' + name, budget_tests, env: {'VM_TEST_MODES': mode}, depends: generated_classes, timeout: 600)
endforeach
