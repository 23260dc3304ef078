sources += files(
  'catalog.c',
  'entries.c',
  'finished.c',
  'refresh.c',
  'stages.c',
  'statements.c',
)
