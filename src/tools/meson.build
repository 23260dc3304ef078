sources += files(
  'builtin.c',
  'edit.c',
  'exec.c',
  'find.c',
  'finish.c',
  'gate.c',
  'grep.c',
  'read.c',
  'registry.c',
  'run_python.c',
  'sandbox.c',
  'sandbox_watch.c',
  'script.c',
  'sql.c',
  'write.c',
)
subdir('forms')
