project(
  'godot-mcp',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2', 'werror=true'],
)

npm_package = 'godot-mcp-native'

cc = meson.get_compiler('c')
system = host_machine.system()
static = get_option('static')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_DARWIN_C_SOURCE',
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
    '-Wno-enum-float-conversion',
    '-Wno-format-nonliteral',
    '-Wno-missing-field-initializers',
    '-ffunction-sections',
    '-fdata-sections',
  ),
  language: 'c',
)

link_arguments = ['-Wl,--gc-sections']
if system == 'darwin'
  link_arguments = ['-Wl,-dead_strip']
elif system == 'windows'
  add_project_arguments('-include', 'platform/windows/prelude.h', language: 'c')
  # The stack that the other systems give every thread, which the limits on nesting assume.
  link_arguments += '-Wl,--stack,8388608'
endif
if static
  link_arguments += {
    'darwin': ['-Wl,-S', '-Wl,-x'],
    'windows': ['-static', '-s'],
  }.get(system, ['-static-pie', '-s'])
endif
add_project_link_arguments(link_arguments, language: 'c')

cc.has_header('jsmn.h', required: true)
libraries = [
  dependency(static ? ['libuv-static', 'libuv'] : ['libuv'], static: static),
  dependency('libmd', static: static),
  dependency('libpng', static: static),
  dependency('threads'),
  cc.find_library('m', required: false),
]
includes = include_directories('.', 'src')

subdir('generated')
subdir('src')

core = static_library(
  'core',
  sources,
  generated_sources,
  include_directories: includes,
  dependencies: libraries,
)
core_dependency = declare_dependency(
  link_with: core,
  sources: generated_headers,
  include_directories: includes,
  dependencies: libraries,
)

godot_mcp = executable(
  'godot-mcp',
  cli_sources,
  dependencies: core_dependency,
  install: true,
)

subdir('tests')
