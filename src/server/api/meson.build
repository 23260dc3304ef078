# Each resource is NAME.c, with its table routes_NAME, and NAME.yaml. Tables are searched in this order.
resources = [
  'accounts',
  'approvals',
  'digest',
  'documents',
  'hooks',
  'knowledge',
  'mail',
  'messages',
  'openai',
  'projects',
  'session',
  'setup',
  'skills',
  'system',
  'tasks',
  'team',
  'threads',
  'uploads',
  'usage',
  'workers',
  'workflows',
]

listed = {'tables': '', 'files': ''}
foreach name : resources
  sources += files(name + '.c')
  listed = {'tables': listed['tables'] + 'EACH(routes_@0@) '.format(name),
            'files': listed['files'] + '<file>@0@.yaml</file>'.format(name)}
endforeach
sources += configure_file(input: 'tables.c.in', output: 'tables.c', configuration: listed)
sources += import('gnome').compile_resources(
  'api_files', configure_file(input: 'api.gresource.xml.in', output: 'api.gresource.xml', configuration: listed),
  source_dir: '.', c_name: 'api_files')
