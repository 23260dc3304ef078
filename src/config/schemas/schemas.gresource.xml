<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/cadre/schemas">
    <file>core.json5</file>
    <file>models.json5</file>
    <file>skills.json5</file>
    <file>policy.json5</file>
    <file>project.json5</file>
    <file>chat.json5</file>
    <file>outside.json5</file>
    <file>serve.json5</file>
    <file>queue.json5</file>
  </gresource>
</gresources>
