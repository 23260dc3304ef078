<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/cadre/flow">
    <file>template.json5</file>
  </gresource>
</gresources>
