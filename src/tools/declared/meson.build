libraries += dependency('libpq', include_type: 'system')
sources += files(
  'breaker.c',
  'call_command.c',
  'call_http.c',
  'call_postgres.c',
  'call_sql.c',
  'call_sqlite.c',
  'declared.c',
  'expression.c',
  'mapping.c',
  'notify.c',
)
