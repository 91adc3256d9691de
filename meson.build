project(
  'godot-mcp',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2', 'werror=true'],
)

cc = meson.get_compiler('c')
system = host_machine.system()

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
    '-Wno-format-nonliteral',
    '-Wno-missing-field-initializers',
    '-ffunction-sections',
    '-fdata-sections',
  ),
  language: 'c',
)

cc.has_header('jsmn.h', required: true)
libraries = [
  dependency('libuv'),
  dependency('libmd'),
  dependency('libpng'),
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
  link_args: cc.get_supported_link_arguments('-Wl,--gc-sections'),
  install: true,
)

subdir('tests')
