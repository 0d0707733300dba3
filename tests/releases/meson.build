releases_tests = executable('releases_tests', 'features_test.cpp', 'imports_test.cpp', 'launch_test.cpp',
  'virtual_threads_test.cpp', kwargs: command_test)
native_library = shared_module('native_library', 'native_library.cpp', dependencies: dependency('threads'))

test('imports', releases_tests, args: is_emulated ? '[imports]~[jlink]' : '[imports]', depends: [sample_classes, vm_command], timeout: 900)

# Of the other sets, what leans most on the library.
programs_on_each_release = ','.join('HandlesAndCallSites', 'Intrinsics', 'JavacCallSites', 'LinkageMessages',
  'MethodSelection', 'RandomCallSites', 'ReflectionAndProxies', 'StringInternals', 'VmQueries', '[each_release]')
traces_on_each_release = ['--filenames-as-tags', '[#costs_test],[#fair_costs_test]']

# Each is skipped where its JDK is not found.
foreach release, cases : {'21': ['~[since25]~[jlink]~[.]'], '25': ['~[jlink]~[.]']}
  on_release = {'env': {'TESTED_RELEASE': release}, 'suite': 'jdk' + release, 'timeout': 900}
  test('features on JDK ' + release, releases_tests, args: cases, depends: [native_library, vm_command],
    kwargs: on_release)
  test('programs on JDK ' + release, test_executables['programs'], args: programs_on_each_release,
    depends: [programs_classes, vm_command], kwargs: on_release)
  test('crypto on JDK ' + release, test_executables['crypto'], args: release == '25' ? '*,[since25]' : [],
    depends: [crypto_classes, vm_command], kwargs: on_release)
  test('flags on JDK ' + release, test_executables['command'], args: '[each_release]',
    depends: [command_classes, vm_command], kwargs: on_release)
  test('listings on JDK ' + release, test_executables['listings'], args: '[each_release]',
    depends: [listings_classes, vm_command], kwargs: on_release)
  test('cache on JDK ' + release, test_executables['cache'], args: '[each_release]',
    depends: [cache_classes, sample_classes, vm_command], kwargs: on_release)
  test('repeating on JDK ' + release, test_executables['repeating'], args: '[each_release]',
    depends: [repeating_classes, vm_command], kwargs: on_release)
  test('replay on JDK ' + release, replay_tests, args: '[each_release]', depends: [replay_needs, native_library],
    kwargs: on_release)
  if not is_emulated
    test('explore on JDK ' + release, explore_tests, args: '[each_release]', depends: explore_needs, kwargs: on_release)
  endif
  if not get_option('product')
    # Each benchmark starts a dozen VMs, so only the oldest and the newest release have them.
    if release == '25'
      test('bench on JDK 25', test_executables['bench'], args: '[each_release]', depends: [sample_classes, vm_command],
        kwargs: on_release)
    endif
    test('trace on JDK ' + release, trace_tests, args: traces_on_each_release, depends: [trace_test_classes, vm_command],
      kwargs: on_release)
    test('debug on JDK ' + release, debug_tests, depends: [debug_prompt_classes, trace_test_classes, vm_command, companions],
      kwargs: on_release)
    test('debug_values on JDK ' + release, debug_values_tests, depends: [debug_values_classes, vm_command],
      kwargs: on_release)
    test('debug_travel on JDK ' + release, debug_travel_tests, args: ['--filenames-as-tags', '[#causes_test]'],
      depends: [debug_travel_classes, vm_command], kwargs: on_release)
  endif
endforeach
