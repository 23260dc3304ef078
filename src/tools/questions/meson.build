sources += import('gnome').compile_resources('notebook_files', 'notebook.gresource.xml', c_name: 'notebook_files')
sources += files(
  'blanks.c',
  'calculate.c',
  'inquiry.c',
  'notebook.c',
  'slips.c',
  'statistics.c',
  'verdicts.c',
)
