# How the contract tests reach the generated validators, and the benchmark the image code.
executable('validate', 'contract/validate.c', dependencies: core_dependency)
executable('round-trip', 'contract/round_trip.c', dependencies: core_dependency)
executable('compare-images', 'bench/compare_images.c', dependencies: core_dependency)

cmocka = dependency('cmocka', required: false)
if cmocka.found()
  foreach name : ['base', 'json', 'diff', 'image', 'document', 'value', 'log', 'project']
    program = executable(
      'test-' + name,
      'unit' / 'test_' + name + '.c',
      dependencies: [core_dependency, cmocka],
    )
    test(name, program)
  endforeach
endif

# For scripts/fuzz, which builds with clang.
foreach name : ['requests', 'documents', 'engine', 'sources']
  executable(
    'fuzz-' + name,
    'fuzz' / name + '.c',
    c_args: '-DSAMPLE_PROJECT="@0@"'.format(meson.current_source_dir() / 'projects' / 'coin_run'),
    link_args: '-fsanitize=fuzzer',
    dependencies: core_dependency,
    build_by_default: false,
  )
endforeach

if system == 'windows'
  # Without a console, as Godot is.
  executable(
    'stand-in',
    'windows/stand_in.c',
    include_directories: includes,
    dependencies: [libraries, cc.find_library('ws2_32')],
    win_subsystem: 'windows',
  )
endif
