sources += import('gnome').compile_resources('prompts', 'prompts.gresource.xml', c_name: 'prompts')
