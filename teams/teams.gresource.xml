<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/cadre/teams">
    <file>en/software.md</file>
    <file>en/writing.md</file>
    <file>zh/software.md</file>
    <file>zh/writing.md</file>
  </gresource>
</gresources>
