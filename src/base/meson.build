libraries += [
  dependency('gio-unix-2.0', version: '>=2.72', include_type: 'system'),
  dependency('jansson', include_type: 'system'),
  dependency('libsodium', include_type: 'system'),
]
sources += files(
  'channel.c',
  'error.c',
  'files.c',
  'hash.c',
  'json.c',
  'json5.c',
  'mounts.c',
  'phrases.c',
  'process.c',
  'schema.c',
  'schema_members.c',
  'schema_normalise.c',
  'schema_simplify.c',
  'schema_values.c',
  'secrets.c',
  'text.c',
)
