sources += files(
  'detail.c',
  'excerpt.c',
  'plan_file.c',
  'preview.c',
  'tracing.c',
)
