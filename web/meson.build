# The panel's packages are installed in the build folder, so that building leaves the source as it is.
foreach name : ['package.json', 'package-lock.json']
  configure_file(input: name, output: name, copy: true)
endforeach

web_packages = custom_target('panel-packages', input: 'package-lock.json', output: 'installed', capture: true,
  command: [find_program('npm'), 'ci', '--prefix', '@OUTDIR@', '--omit=dev', '--ignore-scripts', '--no-audit',
            '--no-fund', '--prefer-offline', '--loglevel=error'])

web_bundle = custom_target('panel-bundle', input: 'build.mjs', depends: web_packages, depfile: 'app.d',
  output: ['app.js', 'app.css', 'inter.woff2', 'licences.txt'],
  command: [find_program('node'), '@INPUT@', '@OUTDIR@'])

web_resource = import('gnome').compile_resources('panel', 'panel.gresource.xml', c_name: 'panel', source_dir: 'src',
                                                 dependencies: web_bundle)
panel = static_library('panel', web_resource, dependencies: dependency('gio-2.0'))
