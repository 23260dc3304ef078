project('cadre', 'c', 'cpp', version: '0.1.0', meson_version: '>=0.61',
        default_options: ['c_std=gnu17', 'cpp_std=c++17', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DCADRE_VERSION="@0@"'.format(meson.project_version()),
                      '-DGETTEXT_PACKAGE="cadre"',
                      '-Wshadow', '-Wformat=2', '-Wno-format-nonliteral', language: ['c', 'cpp'])
add_project_arguments('-Wmissing-prototypes', language: 'c')

# Each folder adds its own sources and the libraries that they need.
sources = []
libraries = [cc.find_library('m')]
subdir('prompts')
subdir('teams')
foreach folder : ['base', 'config', 'journal', 'documents', 'model', 'memory', 'tools', 'agent', 'board', 'server']
  subdir('src' / folder)
endforeach

includes = include_directories('src')
core = declare_dependency(
  link_whole: static_library('cadre-core', sources, include_directories: includes, dependencies: libraries),
  include_directories: includes,
  dependencies: libraries)

subdir('po')
subdir('web')
subdir('src/cli')
cadre = executable('cadre', cli_sources, dependencies: [core, dependency('libedit')], link_whole: panel, install: true)
subdir('data')
# All that is installed, without the tests and benchmarks.
alias_target('product', cadre, manual, translations)

subdir('bench/search')
subdir('bench/tables')
subdir('tests/unit')
subdir('tests/fuzz')
