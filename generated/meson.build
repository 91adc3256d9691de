# Meson's own Python is the one that a system's packages put jinja2 beside.
python = import('python').find_installation(modules: ['jinja2'], required: false)
if not python.found()
  python = import('python').find_installation('python3', modules: ['jinja2'])
endif

headers = ['types.h', 'errors.h', 'handlers.h', 'messages.h']
code = ['decode.c', 'encode.c', 'dispatch.c', 'contract.c', 'messages.c', 'scripts.c']

outputs = custom_target(
  'schemas',
  output: headers + code + ['tools.json', 'tools.md'],
  depfile: 'schemas.d',
  env: {'PYTHONPATH': meson.project_source_root(), 'PYTHONDONTWRITEBYTECODE': '1'},
  command: [
    python,
    ['-m', 'codegen'],
    ['--schemas', meson.project_source_root() / 'schemas'],
    ['--gdscript', meson.project_source_root() / 'gdscript'],
    ['--out', '@OUTDIR@'],
    ['--depfile', '@DEPFILE@'],
  ],
)

version = configuration_data()
version.set_quoted('GODOT_MCP_VERSION', meson.project_version())
version.set_quoted('GODOT_MCP_NPM_PACKAGE', npm_package)
configure_file(output: 'version.h', configuration: version)

generated_headers = []
generated_sources = []
foreach i : range(headers.length() + code.length())
  generated_sources += outputs[i]
  if i < headers.length()
    generated_headers += outputs[i]
  endif
endforeach
