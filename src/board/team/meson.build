sources += files(
  'documents.c',
  'roster.c',
)
