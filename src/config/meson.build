libraries += [
  dependency('tomlplusplus', include_type: 'system'),
  dependency('yaml-0.1', include_type: 'system'),
]
sources += import('gnome').compile_resources('schema_files', 'schemas/schemas.gresource.xml',
                                             source_dir: 'schemas', c_name: 'schema_files')
sources += files(
  'amend.c',
  'config.c',
  'keys.c',
  'origin.c',
  'parcel.c',
  'policy.c',
  'request.c',
  'roles.c',
  'schemas.c',
  'settings.c',
  'slips.c',
  'toml.cpp',
  'yaml.c',
  'yaml_dump.c',
)
subdir('team')
subdir('import')
