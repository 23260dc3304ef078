libraries += [
  dependency('tomlplusplus', include_type: 'system'),
  dependency('yaml-0.1', include_type: 'system'),
]
sources += files(
  'config.c',
  'keys.c',
  'origin.c',
  'request.c',
  'roles.c',
  'settings.c',
  'toml.cpp',
  'yaml.c',
)
