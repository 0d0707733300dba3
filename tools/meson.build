vm_command = executable('vm', 'main.cpp', link_with: libjvm, link_depends: companions)
