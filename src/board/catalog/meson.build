sources += files(
  'catalog.c',
  'entries.c',
  'refresh.c',
  'statements.c',
)
