sources += import('gnome').compile_resources('shipped_examples', 'examples.gresource.xml', c_name: 'shipped_examples',
                                             source_dir: meson.project_source_root() / 'examples')
sources += files(
  'choice.c',
  'download.c',
  'examples.c',
)
