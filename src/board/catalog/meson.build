sources += files(
  'catalog.c',
  'entries.c',
  'finished.c',
  'mail.c',
  'refresh.c',
  'stages.c',
  'statements.c',
  'threads.c',
)
