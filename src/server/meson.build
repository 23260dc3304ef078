libraries += dependency('libmicrohttpd', version: '>=0.9.74', include_type: 'system')
sources += files(
  'callbacks.c',
  'hooks.c',
  'server.c',
)
