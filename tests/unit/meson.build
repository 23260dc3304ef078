foreach name : [
  'catalogue',
  'cells',
  'chunks',
  'config',
  'documents',
  'forms',
  'http',
  'json5',
  'models',
  'outside',
  'process',
  'queue',
  'sandbox',
  'schema',
  'sse',
  'tables',
  'text',
  'tools',
  'writers',
]
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: core),
       env: {'G_TEST_SRCDIR': meson.current_source_dir()}, protocol: 'tap', timeout: 120)
endforeach
